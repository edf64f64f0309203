// Installs the wheel of `npm run package` into a new Python environment, and uses it there with no Node on the PATH.
// The executable must answer as the command does under Node.
import assert from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'wheel-'));
const [scripts, cwd] = [join(scratch, 'venv/bin'), join(scratch, 'project')];

function run([program, ...args], { env, input = '' } = {}) {
  const options = { cwd, input, env: { PATH: scripts, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  if (error) throw error;
  return { status, stdout, stderr };
}

/** `shown` proves that the run got as far as the part that it is there for. */
function agrees(args, shown, options) {
  const answer = run(['cte-explain', ...args], options);
  assert.match(answer.stdout + answer.stderr, shown);
  assert.deepStrictEqual(answer, run([process.execPath, join(root, 'bin/cte-explain'), ...args], options));
}

function install() {
  const wheel = readdirSync(join(root, 'out')).find((name) => name.endsWith('.whl'));
  execFileSync('python3', ['-m', 'venv', join(scratch, 'venv')]);
  execFileSync(join(scripts, 'pip'), ['install', '--quiet', '--no-index', join(root, 'out', wheel)]);
  cpSync(join(root, 'fixtures'), join(cwd, 'sql'), { recursive: true });
  cpSync(join(root, 'test/sources/data/lakehouse'), join(cwd, 'lake'), { recursive: true });
}

function checkParts() {
  agrees(['sql'], /computed 2 times/);
  agrees(['-'], /OneRowRelation/, { input: 'SELECT 1' });
  agrees(['--version'], /^\d+\.\d+/);
  agrees(['-e', 'SELECT (1'], /PARSE_SYNTAX_ERROR/);
  agrees(['-e', "SELECT xpath_string('<a>b</a>', 'a'), md5('a'), regexp_extract('ab', '(b)')"], /0cc175b9/);
  for (const table of ['iceberg_python', 'delta_mapped', 'parquet_parts'])
    agrees(['schema', '--schema', `lake/${table}`], /CREATE TABLE/);

  writeFileSync(join(cwd, 'job.py'), 'spark.sql("SELECT a FROM python_table")\n');
  writeFileSync(join(cwd, 'Job.scala'), 'object Job { spark.sql("SELECT a FROM scala_table") }\n');
  writeFileSync(join(cwd, 'wide.sql'), '\ufeffSELECT a FROM wide_table', 'utf16le');
  agrees(['job.py', 'Job.scala', 'wide.sql'], /python_table.*scala_table.*wide_table/s);

  const formats = /--format.*?choices:(.*?)\)/s.exec(run(['cte-explain', '--help']).stdout)[1].match(/\w+/g);
  for (const format of formats) agrees(['--format', format, 'sql/recomputed-cte.sql'], /spend/);
}

function checkThreads() {
  writeFileSync(join(cwd, 'deep.sql'), `SELECT ${'abs('.repeat(1900)}a${')'.repeat(1900)} AS b FROM t`);
  agrees(['--only', 'plan', 'deep.sql'], /Physical Plan/);
  mkdirSync(join(cwd, 'many'));
  for (let index = 0; index < 400; index++) cpSync(join(cwd, 'sql/recomputed-cte.sql'), join(cwd, `many/${index}.sql`));
  agrees(['many'], /400 files, 400 statements: 400 planned/);
}

function checkWrites() {
  assert.strictEqual(run(['cte-explain', 'check', '--update', 'sql']).status, 0);
  agrees(['check', 'sql'], /matching/);
  agrees(['fix', 'sql/recomputed-cte.sql'], /^\+\+\+ b/m);
  assert.strictEqual(run(['cte-explain', 'fix', '--write', 'sql/recomputed-cte.sql']).status, 0);
  assert.notStrictEqual(
    ...[join(cwd, 'sql'), join(root, 'fixtures')].map((folder) =>
      readFileSync(join(folder, 'recomputed-cte.sql'), 'utf8'),
    ),
  );
}

function checkSnapshot() {
  const before = Date.now();
  const { stdout } = run(['cte-explain', '--only', 'plan', '-e', 'SELECT unix_millis(current_timestamp()) AS a']);
  assert(Number(/\[(\d+) AS a/.exec(stdout)[1]) >= before, 'The clock is that of the build.');
  agrees(['check', '--golden', 'none', 'sql'], /^::error file=sql\//m, { env: { GITHUB_ACTIONS: 'true' } });
  writeFileSync(join(cwd, 'cte-explain.config.json'), '{ "sizes": { "t": "7GB" } }');
  agrees(['-e', 'SELECT a FROM t'], /7 GiB/);
}

function checkPackaging() {
  assert.deepStrictEqual(run(['python', '-m', 'cte_explain', '--version']), run(['cte-explain', '--version']));
  const refusal = run(['cte-explain', '--extension', 'mine.mjs', '-e', 'SELECT 1']);
  assert.deepStrictEqual([refusal.status, /standalone executable/.test(refusal.stderr)], [2, true]);
  const installed = run(['pip', 'show', '--files', 'cte-explain']).stdout;
  assert.match(installed, /licenses\/NODE-LICENSE.txt.*licenses\/THIRD-PARTY-NOTICES.txt/s);
  run(['pip', 'uninstall', '--yes', 'cte-explain']);
  assert(!existsSync(join(scripts, 'cte-explain')));
}

try {
  for (const step of [install, checkParts, checkThreads, checkWrites, checkSnapshot, checkPackaging]) step();
  console.log('Installed from the wheel: the executable answers as the command does, with no Node.');
} finally {
  rmSync(scratch, { recursive: true });
}
