/** One real `opt` or `llc`. Every tool runs it through this class, on the command line and in the tab. */
import type { Module } from '../../core/ir/module';
import { readModule } from '../../fuzz/examine';
import { isBitcode } from '../../paste/foreign';
import { ToolError, Unsupported, type Host } from '../tool';
import type { ProgramResult, Programs, RunProgram } from './protocol';
import { OWN_RELEASE, printForRelease } from './releases';

/** The usual limit on a run. It allows for a debug build, which is some twenty times slower. */
const BASE_SECONDS = 10;
const SECONDS_PER_MEGABYTE = 60;
const SECONDS_TO_START = 60;
const SHOWN_OUTPUT = 2000;

interface Setup {
  readonly tool: 'opt' | 'llc';
  readonly command: readonly string[];
  /** For every run of passes. */
  readonly flags: readonly string[];
  readonly seconds: number | undefined;
  readonly runProgram: RunProgram;
}

export class Build {
  /** The number of the major release. */
  readonly release: number;

  private constructor(
    private readonly setup: Setup,
    /** `Debian LLVM version 22.1.8, optimized build`. */
    readonly version: string,
  ) {
    this.release = Number(/version (\d+)/.exec(version)?.[1]);
  }

  /** Asks the program for its version. Throws {@link ToolError} if it is no LLVM. */
  static async open(
    tool: Setup['tool'],
    programs: Programs,
    { runProgram }: Pick<Host, 'runProgram'>,
    flags: readonly string[] = [],
  ): Promise<Build> {
    const command = programs[tool];
    if (!command) throw new ToolError(`this needs a real ${tool}: name one with -${tool}=PROGRAM`);
    if (!runProgram) throw new Unsupported(`only irlab's command line can run '${command[0]}'`);
    const job = { command: [...command, '--version'], input: '', seconds: SECONDS_TO_START };
    const answer = await runProgram(job);
    const version = /^ *(.*LLVM version \d+\S*)\s+(.* build\b[^.\n]*)?/m.exec(answer.stdout);
    if (!version) {
      throw new ToolError(
        `'${command[0]}' does not answer --version as LLVM's ${tool} does${quoted(answer)}`,
      );
    }
    const words = [version[1], version[2]?.toLowerCase()].filter(Boolean).join(', ');
    return new Build({ tool, command, flags, seconds: programs.seconds, runProgram }, words);
  }

  get tool(): Setup['tool'] {
    return this.setup.tool;
  }

  /** What it is always given, and the flags. */
  get arguments(): string[] {
    return [...this.setup.command.slice(1), ...this.setup.flags];
  }

  /** The same program, with another limit on each run. */
  within(seconds: number): Build {
    return new Build({ ...this.setup, seconds }, this.version);
  }

  secondsFor(input: string): number {
    return (
      this.setup.seconds ?? Math.round(BASE_SECONDS + (SECONDS_PER_MEGABYTE * input.length) / 1e6)
    );
  }

  /** `input` goes to its standard input. */
  run(
    words: readonly string[],
    input: string,
    seconds = this.secondsFor(input),
  ): Promise<ProgramResult> {
    const { command, flags, runProgram } = this.setup;
    return runProgram({ command: [...command, ...flags, ...words], input, seconds });
  }

  readonly print = (module: Module): string => printForRelease(module, this.release);

  /** The text of bitcode. Anything else comes back as it is. */
  async disassemble(input: string): Promise<string> {
    if (!isBitcode(input)) return input;
    const result = await this.run(['-S'], input);
    if (result.status !== 0) throw new ToolError(`opt cannot read the bitcode${quoted(result)}`);
    return result.stdout;
  }

  /** The user's own text, unless that is too new for this release and irlab can reword it. */
  async readable(input: string): Promise<string> {
    if (this.release >= OWN_RELEASE || this.tool !== 'opt') return input;
    if ((await this.run(['-disable-output'], input)).status === 0) return input;
    const module = readModule(input);
    return module ? this.print(module) : input;
  }
}

/** Each of the programs that is named. */
export function openBuilds(
  programs: Programs | undefined,
  host: Pick<Host, 'runProgram'>,
): Promise<Build[]> {
  const named = (['opt', 'llc'] as const).filter((tool) => programs?.[tool]);
  return Promise.all(named.map((tool) => Build.open(tool, programs ?? {}, host)));
}

/** The end of a sentence, with the last that a program printed. */
export function quoted({ stdout, stderr }: ProgramResult): string {
  const said = (stderr.trim() || stdout.trim()).slice(-SHOWN_OUTPUT);
  return said && `, and said:\n${said}`;
}
