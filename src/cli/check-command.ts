import { appendFileSync } from 'node:fs';
import { assumptionLines } from '../formats/check-assumptions.js';
import { annotations, jobSummary, withoutCommands } from '../formats/check-github.js';
import {
  bulkLines,
  closingCount,
  nothingComparedText,
  outcomeText,
  toldOutcomes,
  upgradeLines,
} from '../formats/check-text.js';
import { diagnostic, palette } from '../formats/diagnostics.js';
import { type CheckOptions, check } from '../golden/check.js';
import { type CheckRun, comparedNothing, exitStatus, isOutOfDate } from '../golden/outcome.js';
import { CONFIG_NAME } from '../project/config-file.js';
import { messageOf } from '../session/failure.js';
import { oneLine, shellWord } from '../support/text.js';
import { documentFormat } from './documents.js';
import { type Options, projectSpec } from './options.js';
import type { Status, Terminal } from './terminal.js';
import { pair, usageError } from './values.js';

type Streams = Pick<Terminal, 'out' | 'err' | 'colour'>;

/** What the config file states may be about files that are not being checked. */
function statedTables({ flags, givenPaths, sizes, partitionedBy }: Options): string[] {
  const inFlags = [...(flags.size ?? []), ...(flags.partitionedBy ?? [])].map((text) => pair('', text));
  return (givenPaths.length > 0 ? inFlags : [...sizes, ...partitionedBy]).map(([table]) => table);
}

async function runCheck(options: Options, terminal: Terminal, onChanged: CheckOptions['onChanged']): Promise<CheckRun> {
  const { flags, givenPaths, golden, root, failOn } = options;
  const paths = givenPaths.length > 0 ? givenPaths : options.paths;
  if (paths.length === 0)
    throw usageError(`Name the SQL files or folders to check, or list "paths" in ${CONFIG_NAME}.`);
  if (paths.includes('-')) throw usageError('Standard input has no golden file. Name SQL files or folders to check.');
  const { update = false, regressionsOnly = false } = flags;
  const place = { folder: golden, isFolderGiven: flags.golden !== undefined, root };
  const settings = { ...place, update, regressionsOnly, failOn, statedTables: statedTables(options), onChanged };
  const run = await check(projectSpec(options, paths), settings, terminal.progress);
  if (run.outcomes.length === 0) throw usageError(`There is no query to check in ${paths.join(', ')}.`);
  return run;
}

/** The same run with --update. */
function acceptCommand({ flags, givenPaths }: Options): string {
  const valued = {
    '--golden': flags.golden,
    '--select': flags.select,
    '--schema': flags.schema,
    '--size': flags.size,
    '--partitioned-by': flags.partitionedBy,
    '--spark': flags.spark,
    '--conf': flags.conf,
    '--var': flags.var,
    '--now': flags.now,
    '--extension': flags.extension,
  };
  const words = [
    ...Object.entries(valued).flatMap(([flag, values]) => [values ?? []].flat().flatMap((value) => [flag, value])),
    ...(flags.infer ? ['--infer'] : []),
    ...(flags.config ? [] : ['--no-config']),
    ...givenPaths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
  ];
  return oneLine(['cte-explain', 'check', '--update', ...words].map(shellWord).join(' '));
}

function print(run: CheckRun, command: string | undefined, isJson: boolean, terminal: Streams): void {
  const paint = palette(terminal.colour.out);
  const text = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');
  for (const outcome of isJson ? run.outcomes : toldOutcomes(run)) {
    terminal.out(isJson ? `${JSON.stringify(outcome)}\n` : outcomeText(outcome, run, paint));
    for (const error of outcome.excuse ? [] : (outcome.errors ?? []))
      terminal.err(diagnostic(error, outcome.file, terminal.colour.err));
  }
  terminal.err(text(assumptionLines(run)));
  if (comparedNothing(run))
    terminal.err(
      diagnostic({ condition: 'NOTHING_COMPARED', message: nothingComparedText(run) }, undefined, terminal.colour.err),
    );
  (isJson ? terminal.err : terminal.out)(
    text([...bulkLines(run), ...upgradeLines(run), ...(command ? [`To accept: ${command}`] : []), closingCount(run)]),
  );
}

function printForGitHub(run: CheckRun, command: string | undefined, isJson: boolean, terminal: Streams): void {
  const out = (text: string): void => terminal.out(withoutCommands(text));
  const err = (text: string): void => terminal.err(withoutCommands(text));
  print(run, command, isJson, { colour: terminal.colour, out, err });
  const { GITHUB_WORKSPACE = '.', GITHUB_STEP_SUMMARY } = process.env;
  // The runner reads both streams, so JSON can stay clean.
  (isJson ? terminal.err : terminal.out)(annotations(run, GITHUB_WORKSPACE));
  try {
    if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, jobSummary(run, command));
  } catch (error) {
    err(`warning: The job summary was not written: ${oneLine(messageOf(error))}\n`);
  }
}

export async function checkCommand(options: Options, terminal: Terminal): Promise<Status> {
  const document = await documentFormat(options.flags.format);
  const run = await runCheck(options, terminal, document?.addChanged);
  const command = run.outcomes.some(isOutOfDate) ? acceptCommand(options) : undefined;
  const show = process.env.GITHUB_ACTIONS === 'true' ? printForGitHub : print;
  // The document has standard output to itself, and the log still says what failed.
  const { colour, err } = terminal;
  const log: Streams = { colour: { out: colour.err, err: colour.err }, out: err, err };
  show(run, command, options.flags.format === 'json', document ? log : terminal);
  if (document) terminal.out(await document.check(run, command));
  return exitStatus(run);
}
