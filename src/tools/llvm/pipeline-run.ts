/** Runs a pipeline in a real `opt`: which invocations it makes, how it ends, and the IR on the way. */
import { dumpsIn } from '../../paste/dumps';
import { partsOf } from '../../trace/log/dump-text';
import { passNamed, unitOf } from '../../trace/log/units';
import { ToolError } from '../tool';
import { quoted, type Build } from './build';
import { faultOf, isRefusal } from './failure';
import type { Dumps, Fault } from './protocol';

/** Before these releases, `opt` cannot number its invocations, or print a loop with its function. */
const NUMBERS_SINCE = 18;
const LOOP_SCOPE_SINCE = 21;

/**
 * To dump whole modules, `opt` prints one twice for each invocation, changed or not. This much of
 * their product, in characters, takes it a few seconds.
 */
const MAX_PRINTING = 100_000_000;
/** Dumping takes this many times as long as the passes may. */
const COST_OF_DUMPS = 6;

const RUNNING = /^ *Running pass(?: \d+|:) (.+?) on (.*?)(?: \(\d+ (?:instruction|node)s?\))?\n/gm;
const ANALYSES =
  /^ *(?:Running analysis|Invalidating analysis|Clearing all analysis|Skipping pass).*\n/gm;

/** The program would not start on the input: it cannot read that, or the pipeline, or a flag. */
export class Refused extends ToolError {}

export type Invocation = Pick<Fault, 'pass' | 'name'> & {
  readonly number: number;
  readonly unit: string;
};

export class OutsideRun {
  private constructor(
    readonly build: Build,
    readonly input: string,
    readonly pipeline: string,
    readonly invocations: readonly Invocation[],
    readonly output: string,
    /** What it printed besides. */
    readonly messages: string,
    /** A crash, a hang or invalid IR. */
    readonly fault: Fault | undefined,
  ) {}

  /** One run, with the verifier after each pass. Throws {@link Refused}. */
  static async of(build: Build, input: string, pipeline: string): Promise<OutsideRun> {
    const listing = build.release >= NUMBERS_SINCE ? '-print-pass-numbers' : '-debug-pass-manager';
    const result = await build.run(['-S', `-passes=${pipeline}`, '-verify-each', listing], input);
    const listed = [...result.stderr.matchAll(RUNNING)].filter(
      ([, pass]) => !/^(Verifier|PrintModule)Pass$/.test(pass),
    );
    const invocations = listed.map(([, pass, unit], index) => {
      return { number: index + 1, pass: passNamed(pass), unit, name: unitOf(unit).names.at(0) };
    });
    const tidy = (text: string): string => text.replace(RUNNING, '').replace(ANALYSES, '');
    if (result.status === 'flood') throw new ToolError('opt printed more than irlab can take');
    if (invocations.length === 0 && isRefusal(result)) {
      throw new Refused(`opt refused to run${quoted(result)}`);
    }
    const lastWords = { ...result, stderr: tidy(result.stderr.slice(listed.at(-1)?.index)) };
    const { pass = '', name, number } = invocations.at(-1) ?? {};
    const fault =
      result.status === 0
        ? undefined
        : faultOf(lastWords, build.secondsFor(input), { pass, name, number });
    const { stdout, stderr } = result;
    return new OutsideRun(build, input, pipeline, invocations, stdout, tidy(stderr), fault);
  }

  /** Whether the two ends show each invocation: there is one pass, and no unit meets it twice. */
  get isOneStep(): boolean {
    const { invocations: all } = this;
    const units = new Set(all.map(({ unit }) => unit));
    return units.size === all.length && all.every(({ pass }) => pass === all[0].pass);
  }

  /** Whether a log with the whole module after each change is the only way, or can be had in good time. */
  get canDumpModules(): boolean {
    const printing = this.invocations.length * this.input.length;
    return printing <= MAX_PRINTING || this.build.release < NUMBERS_SINCE;
  }

  /** Runs it again, for a dump after each change: of the module if that can be had, else of the function. */
  async dumps(): Promise<Dumps> {
    const { build, fault } = this;
    const narrow = build.release >= LOOP_SCOPE_SINCE ? ['-print-loop-func-scope'] : [];
    const scope = this.canDumpModules ? ['-print-module-scope'] : narrow;
    const { stderr, status } = await this.again(['-print-changed', '-verify-each', ...scope]);
    if (!fault && status !== 0) {
      const cause = status === 'flood' ? 'are more than irlab can take' : `ended with ${status}`;
      throw new ToolError(`the dumps of this pipeline ${cause}: cut the module or the pipeline`);
    }
    const [firstWords = ''] = fault?.kind === 'hang' ? [] : (fault?.details ?? []);
    const end = firstWords ? stderr.lastIndexOf(firstWords) : -1;
    return { log: (end < 0 ? stderr : stderr.slice(0, end)).split(/^PLEASE submit/m)[0], fault };
  }

  /** The module as an invocation found it. One past the last gives the output. */
  async moduleBefore(number: number): Promise<string | undefined> {
    if (number > this.invocations.length) return this.output;
    if (number === 1) return this.input;
    const isNumbered = this.build.release >= NUMBERS_SINCE;
    if (!isNumbered && number !== this.fault?.number) return undefined;
    const log = isNumbered
      ? (await this.again([`-print-before-pass-number=${number}`, '-print-module-scope'])).stderr
      : (await this.dumps()).log;
    const dump = dumpsIn(log).at(this.fault?.kind === 'invalid' && !isNumbered ? -2 : -1);
    return dump && partsOf(dump.text.split(/^PLEASE submit/m)[0]).text;
  }

  private again(words: readonly string[]): ReturnType<Build['run']> {
    const { build, input, pipeline, fault } = this;
    const seconds = build.secondsFor(input) * (fault?.kind === 'hang' ? 1 : COST_OF_DUMPS);
    return build.run(['-disable-output', `-passes=${pipeline}`, ...words], input, seconds);
  }
}
