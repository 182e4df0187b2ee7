/** Runs RUN lines over irlab's own tools. No process starts, and no real file is written. */
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../../core/support/limits';
import { dispatch } from '../dispatch';
import { NOWHERE } from '../input';
import { Status, ToolError, Unsupported, type CheckRun, type Host, type ToolTable } from '../tool';
import { BUILTINS } from './builtins';
import type { Command, Pipeline } from './command-line';

/** Where a stream's text collects. */
class Sink {
  constructor(public text = '') {}

  readonly write = (more: string): void => {
    if (this.text.length + more.length > MAX_TEXT_LENGTH) {
      throw new Unsupported(`a command wrote more than ${MAX_TEXT_MEGABYTES} MB`);
    }
    this.text += more;
  };
}

/** What a command line leaves behind, apart from files. */
export class Transcript {
  readonly output = new Sink();
  readonly checkRuns: CheckRun[] = [];
}

export class Shell {
  private readonly tools: ToolTable;
  private readonly files = new Map<string, Sink>();

  /** A file that no command has written is read from `outside`. */
  constructor(
    tools: ToolTable,
    private readonly outside: Pick<Host, 'readFile' | 'loadPlugins'>,
  ) {
    // A test that ran lit on itself would never end.
    const others = Object.entries(tools).filter(([name]) => name !== 'lit');
    const builtins = BUILTINS.map((tool) => [tool.name, async () => tool] as const);
    this.tools = Object.fromEntries([...others, ...builtins]);
  }

  /** Gives the exit status. Throws {@link Unsupported} if the line needs what irlab lacks. */
  async run(pipelines: readonly Pipeline[], transcript: Transcript): Promise<number> {
    for (const command of pipelines.flatMap(({ commands }) => commands)) this.checkKnown(command);
    let status: number = Status.success;
    for (const { joiner, commands } of pipelines) {
      if (status === Status.bugInIrlab) break;
      if (joiner === (status === Status.success ? '||' : '&&')) continue;
      status = await this.runPipeline(commands, transcript);
    }
    return status;
  }

  private checkKnown({ words }: Command): void {
    const name = words.find((word) => word !== 'not') ?? 'not';
    if (name === 'rm' || Object.hasOwn(this.tools, name)) return;
    throw new Unsupported(`irlab does not have '${name.startsWith('-') ? `not ${name}` : name}'`);
  }

  /** As under lit, a pipeline fails if any of its commands does. */
  private async runPipeline(commands: readonly Command[], transcript: Transcript): Promise<number> {
    let piped = '';
    let worst: number = Status.success;
    for (const command of commands) {
      const pipe = new Sink();
      const stdout = command === commands.at(-1) ? transcript.output : pipe;
      const host = await this.hostFor(command, piped, stdout, transcript);
      worst = Math.max(worst, await this.runCommand(command.words, host));
      piped = pipe.text;
    }
    return worst;
  }

  private async runCommand(words: readonly string[], host: Host): Promise<number> {
    const negations = words.findIndex((word) => word !== 'not');
    const argv = words.slice(negations);
    let lack: Unsupported | undefined;
    const status =
      argv[0] === 'rm'
        ? this.remove(argv.slice(1))
        : await dispatch(this.tools, argv, { ...host, lacks: (error) => (lack = error) });
    if (lack) throw lack;
    // A crash is not the failure that `not` asks for.
    if (negations === 0 || status === Status.bugInIrlab) return status;
    return (status === Status.success) === (negations % 2 === 0) ? Status.success : Status.badInput;
  }

  private remove(paths: readonly string[]): number {
    for (const path of paths) this.files.delete(path);
    return Status.success;
  }

  private async hostFor(
    { redirections }: Command,
    piped: string,
    usualOutput: Sink,
    transcript: Transcript,
  ): Promise<Host> {
    let [stdin, stdout, stderr] = [piped, usualOutput, transcript.output];
    for (const { operator, path } of redirections) {
      if (operator === '<') stdin = await this.read(path);
      else if (operator === '2>&1') stderr = stdout;
      else if (operator === '>&2') stdout = stderr;
      else {
        const file = (operator.endsWith('>>') && this.files.get(path)) || this.create(path);
        if (!operator.startsWith('2')) stdout = file;
        if (!operator.startsWith('>')) stderr = file;
      }
    }
    return {
      readStdin: () => Promise.resolve(stdin),
      readFile: (path) => this.read(path),
      writeFile: (path, text) => Promise.resolve(this.create(path).write(text)),
      filesIn: (path) => Promise.reject(new ToolError(`cannot list '${path}' in a RUN line`)),
      stdout: stdout.write,
      stderr: stderr.write,
      loadPlugins: this.outside.loadPlugins,
      checked: (run) => transcript.checkRuns.push(run),
    };
  }

  private async read(path: string): Promise<string> {
    if (path === NOWHERE) return '';
    return this.files.get(path)?.text ?? (await this.outside.readFile(path));
  }

  private create(path: string): Sink {
    const file = new Sink();
    this.files.set(path, file);
    return file;
  }
}
