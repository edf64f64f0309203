import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { diagnostic } from '../formats/diagnostics.js';
import { EXPLAIN_MODES } from '../session/environment.js';
import { errorResult } from '../session/failure.js';
import { DOCUMENT_FORMATS } from './documents.js';
import { explainCommand } from './explain-command.js';
import { type Flags, type Options, resolveOptions } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { usageError } from './values.js';

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

function withSessionOptions(command: Command): Command {
  return (
    command
      .option('--select <selector>', 'dbt models, by name, path, tag: and +; repeatable', repeated)
      .option('-s, --schema <path>', 'where tables come from: DDL, dbt, Parquet, Delta, Iceberg; repeatable', repeated)
      .option('--infer', 'infer what --schema lacks')
      .option('--size <table=size>', "state a table's size, as in orders=40GB; repeatable", repeated)
      .option('--partitioned-by <table=columns>', "state a table's partition columns; repeatable", repeated)
      .option('--spark <version>', 'the Spark to plan as, from 3.5 to 4.4 (default: 4.1)')
      .option('-c, --conf <key=value>', 'a Spark setting; repeatable', repeated)
      // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
      .option('--var <name=value>', 'fill ${name} and :name; repeatable', repeated)
      .option('--now <timestamp>', 'the clock that current_date() sees (default: the real time)')
      .option('--extension <file>', 'load a module of extensions; repeatable', repeated)
      .option('-j, --jobs <count>', 'threads that plan files (default: as many as pay)')
      .option('--no-config', 'ignore cte-explain.config.json')
  );
}

const failOn = (): Option => new Option('--fail-on <rules>', 'exit 1 on these findings, or on all').argParser(repeated);
const joined = (sql: string, earlier: string | undefined): string =>
  earlier === undefined ? sql : `${earlier}\n;${sql}`;
const execute = (): Option =>
  new Option('-e, --execute <sql>', 'explain this text; several run as one file').argParser(joined);
const format = (...choices: string[]): Option =>
  new Option('--format <format>', 'how to print results').choices(choices);

const checkOptions = (): Option[] => [
  new Option('--golden <folder>', 'where golden files are kept (default: golden)'),
  new Option('-u, --update', 'write the golden files, and remove obsolete ones'),
  new Option('--regressions-only', 'fail only where work grows'),
];

type Action = (options: Options, terminal: Terminal) => Promise<Status>;

async function dispatch(argv: readonly string[], terminal: Terminal): Promise<Status> {
  let status: Status = 0;
  const runs =
    (action: Action) =>
    async (paths: string[], flags: Flags): Promise<void> => {
      // Options may also stand before the name of a subcommand.
      const earlier = program.opts<Flags>();
      status = await action(
        resolveOptions(paths, { ...earlier, ...flags, config: earlier.config && flags.config }),
        terminal,
      );
    };
  const program: Command = new Command('cte-explain')
    .description("Prints Spark's physical plan for SQL files, and says what happens to each CTE.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.err })
    .argument('[path...]', 'SQL files, notebooks, programs, folders of them, a dbt project, or - for standard input')
    .addOption(execute());
  withSessionOptions(program)
    .addOption(new Option('--mode <mode>', "Spark's EXPLAIN mode").choices(EXPLAIN_MODES))
    .addOption(format('text', 'json', 'dot', 'mermaid', ...DOCUMENT_FORMATS))
    .addOption(
      new Option('--only <part>', 'print just the plans, the reports or the summary').choices([
        'plan',
        'report',
        'summary',
      ]),
    )
    .option('--trace', 'print the plan after each rule that changed it')
    .addOption(failOn())
    .action(runs(explainCommand));
  // Known here too, so that they may stand before `check`, and get a clear message without it.
  for (const option of checkOptions()) program.addOption(option.hideHelp());
  const check = program
    .command('check')
    .description('compare the plans of SQL files with their golden files')
    .argument('[path...]', 'SQL files or folders (default: "paths" in the config file)');
  for (const option of checkOptions()) check.addOption(option);
  withSessionOptions(check)
    .addOption(format('text', 'json', ...DOCUMENT_FORMATS))
    .addOption(failOn())
    .hook('preAction', () => {
      if (program.opts<Flags>().execute !== undefined) throw usageError('`check` compares files, so it takes no -e.');
    })
    .action(runs(async (...given) => (await import('./check-command.js')).checkCommand(...given)));
  const fix = program
    .command('fix')
    .description('print the edits that end repeated work as a diff, or apply them')
    .argument('[path...]', 'SQL files, notebooks, programs, folders of them, or a dbt project')
    .option('-w, --write', 'change the files')
    .addOption(execute());
  withSessionOptions(fix).action(runs(async (...given) => (await import('./fix-command.js')).fixCommand(...given)));
  const schema = program
    .command('schema')
    .description('print the catalog, loaded or guessed from SQL files, as DDL')
    .argument('[path...]', 'SQL files or folders')
    .addOption(execute());
  withSessionOptions(schema).action(
    runs(async (...given) => (await import('./schema-command.js')).schemaCommand(...given)),
  );
  await program.parseAsync(argv, { from: 'user' });
  return status;
}

export async function runProgram(argv: readonly string[], terminal: Terminal): Promise<Status> {
  try {
    return await dispatch(argv, terminal);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    terminal.err(diagnostic(errorResult(error), undefined, terminal.colour.err));
    return 2;
  }
}
