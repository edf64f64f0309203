import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runProgram } from '../../src/cli/program.js';
import { folderWith } from '../support/folder.js';
import { jsonLines } from '../support/program.js';

delete process.env.GITHUB_ACTIONS;

/** A folder in which `check` runs without a process of its own, which makes hundreds of runs quick. */
export function checkout(files, root = folderWith(files)) {
  const at = (name) => join(root, name);
  const checkIn = async (folder, ...args) => {
    const [home, streams] = [process.cwd(), { stdout: '', stderr: '' }];
    const terminal = {
      colour: {},
      out: (text) => (streams.stdout += text),
      err: (text) => (streams.stderr += text),
      progress: () => {},
    };
    process.chdir(at(folder));
    try {
      return { status: await runProgram(['check', '--jobs', '1', ...args], terminal), ...streams };
    } finally {
      process.chdir(home);
    }
  };
  const into = (name) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    return at(name);
  };
  const read = (name) => readFileSync(at(name), 'utf8');
  const write = (name, text) => writeFileSync(into(name), typeof text === 'string' ? text : JSON.stringify(text));
  return {
    root,
    checkIn,
    check: (...args) => checkIn('.', ...args),
    outcomes: async (...args) => jsonLines((await checkIn('.', '--format', 'json', ...args)).stdout),
    read,
    write,
    edit: (name, from, to) => {
      expect(read(name)).toMatch(from);
      write(name, read(name).replace(from, to));
    },
    has: (name) => existsSync(at(name)),
    move: (from, to) => renameSync(at(from), into(to)),
    remove: (name) => rmSync(at(name), { recursive: true, force: true }),
    goldens: () =>
      readdirSync(root, { recursive: true })
        .filter((name) => name.endsWith('.plan'))
        .sort(),
  };
}

/** The files of a dbt project in `folder`. `models` maps paths below `models` to SQL, and `compiled` lists some of them. */
export function dbtFiles(
  folder,
  models,
  { compiled = Object.keys(models), render = (sql) => sql, metadata = {} } = {},
) {
  const nodes = Object.entries(models).map(([path, sql]) => [
    `model.tides.${/(\w+)\.sql$/.exec(path)[1]}`,
    {
      resource_type: 'model',
      package_name: 'tides',
      original_file_path: `models/${path}`,
      raw_code: sql,
      compiled: compiled.includes(path),
    },
  ]);
  const files = [
    ['dbt_project.yml', 'name: tides'],
    ['target/manifest.json', { metadata: { project_name: 'tides', ...metadata }, nodes: Object.fromEntries(nodes) }],
    ...Object.entries(models).map(([path, sql]) => [`models/${path}`, sql]),
    ...compiled.map((path) => [`target/compiled/tides/models/${path}`, render(models[path])]),
  ];
  return Object.fromEntries(files.map(([name, content]) => [join(folder, name), content]));
}
