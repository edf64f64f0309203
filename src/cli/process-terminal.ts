// The terminal of this process.
import { isTerminal, writeAll } from './descriptors.js';
import type { InputDemand, Terminal } from './terminal.js';

const QUIET_MS = 500;
/** How long a pipe may be silent before it counts as left open by whatever started the command. */
const IDLE_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

const takesColour = (): boolean => !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export class ProcessTerminal implements Terminal {
  private readonly isTerminal = { out: isTerminal(1), err: isTerminal(2) };
  readonly colour = { out: this.isTerminal.out && takesColour(), err: this.isTerminal.err && takesColour() };
  readonly isInteractive = this.isTerminal.out;
  /** The first failure to write, after which nothing more is written. */
  failure: NodeJS.ErrnoException | undefined;
  private written = Promise.resolve();
  private showsProgress = false;
  private interrupted = false;

  readonly out = (text: string | Uint8Array): void => this.write('out', text);
  readonly err = (text: string): void => this.write('err', text);
  readonly columns = (): number | undefined => (this.isInteractive && process.stdout.columns) || undefined;

  readonly progress = (text: string): void => {
    if (!this.isTerminal.err || process.uptime() * 1000 < QUIET_MS) return;
    this.enqueue('err', `\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.showsProgress = true;
  };

  readonly input = async (demand: InputDemand): Promise<Uint8Array | undefined> => {
    if (demand !== 'always' && isTerminal(0)) return undefined;
    const { stdin } = process;
    const whole = (await import('node:stream/consumers')).buffer(stdin);
    if (demand !== 'ifFlowing') return whole;
    const flows = await new Promise<boolean>((settle) => {
      stdin.once('readable', () => settle(true));
      setTimeout(settle, IDLE_MS, false).unref();
    });
    if (flows) return whole;
    whole.catch(() => {});
    stdin.destroy();
    this.err('note: Standard input is idle, so the paths of the config file are read. Pass - to wait for it.\n');
    return undefined;
  };

  readonly catchInterrupt = (): void => {
    // Only once, so that a second Ctrl-C ends the process as usual.
    process.once('SIGINT', () => {
      this.interrupted = true;
    });
  };

  readonly pause = async (): Promise<'open' | 'closed' | 'interrupted'> => {
    await this.written;
    // Signals are delivered only between turns of the event loop.
    await new Promise((resume) => setImmediate(resume));
    return this.failure ? 'closed' : this.interrupted ? 'interrupted' : 'open';
  };

  /** Settles once a slow pipe has taken all the output. */
  finish(): Promise<void> {
    this.clearProgress();
    return this.written;
  }

  private clearProgress(): void {
    if (this.showsProgress) this.enqueue('err', CLEAR_LINE);
    this.showsProgress = false;
  }

  private write(name: 'out' | 'err', text: string | Uint8Array): void {
    if (text === '') return;
    if (name === 'err' || this.isInteractive) this.clearProgress();
    this.enqueue(name, text);
  }

  /** Each write waits for the one before, so that the two streams never mix within a line, even in one slow pipe. */
  private enqueue(name: 'out' | 'err', text: string | Uint8Array): void {
    const write = (): Promise<void> =>
      writeAll(name === 'out' ? 1 : 2, text, this.isTerminal[name]).catch((error) => {
        this.failure ??= error;
      });
    this.written = this.written.then(() => (this.failure ? undefined : write()));
  }
}
