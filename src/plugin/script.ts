/** A compiled plugin, and all that it is given when it runs. */
import { Use, ValueBase } from '../core/ir/use';
import { OutOfFuel, spendFuel } from '../core/support/fuel';
import type { LogLine } from '../passes/pass';
import { objectionTo } from './argument-kinds';
import { checkedApi } from './checked-api';
import { compilePlugin } from './compile';
import { consoleOf } from './console';
import { API_MODULE, type PluginFile } from './protocol';

type Exports = Record<string, unknown>;
type Body = (exports: Exports, ...given: unknown[]) => void;

/** Fuel does not see how long a turn of a loop takes, so slow turns are stopped by the clock. */
const MAX_TURN_MS = 10_000;
const TICKS_PER_LOOK_AT_CLOCK = 256;

function importModule(name: string): Exports {
  if (name === API_MODULE) return checkedApi;
  throw new Error(`a pass is one file, and can import only '${API_MODULE}', not '${name}'`);
}

function own<T>(target: T): T {
  if (!(target instanceof ValueBase || target instanceof Use)) return target;
  throw new TypeError('the IR cannot be assigned to: call an edit such as setFlags or setOperand');
}

/** `target.opcode` or `target.predicate` is about to be compared with each of these words. */
function compared<T>(target: T, field: 'opcode' | 'predicate', words: readonly string[]): T {
  if (!(target instanceof ValueBase)) return target;
  const objection = words.map((word) => objectionTo(word, field)).find(Boolean);
  if (objection) throw new Error(`what .${field} is compared with ${objection}`);
  return target;
}

let scriptCount = 0;

export class Script {
  /** Its name in stack traces, which is how its own lines are told from irlab's. */
  private readonly label = `irlab-plugin-${++scriptCount}`;
  private readonly frame = new RegExp(`${this.label}:(\\d+)`, 'g');
  private readonly body: Body;
  private ticks = 0;
  private deadline = Infinity;
  /** Of the loop or function that was last entered. */
  private lastLine: number | undefined;

  /** Runs none of it yet. Throws `PluginError`. */
  constructor(readonly file: PluginFile) {
    const head = '(function (exports, require, console, __tick, __own, __compared) {';
    const text = `${head}${compilePlugin(file)}\n})\n//# sourceURL=${this.label}`;
    // oxlint-disable-next-line no-eval -- Running the user's code is this class's job.
    this.body = globalThis.eval(text) as Body;
  }

  /** Runs the file from its top, with fresh variables, and gives what it exports. */
  evaluate(log: (line: LogLine) => void): unknown[] {
    const exports: Exports = {};
    const where = (): number | undefined => this.linesOf(new Error())[0];
    this.startClock();
    this.body(exports, importModule, consoleOf(log, where), this.tick, own, compared);
    return [...new Set(Object.values(exports))];
  }

  startClock(): void {
    this.deadline = Date.now() + MAX_TURN_MS;
  }

  /** Where in the file something was thrown, from the innermost call outwards. */
  linesOf(thrown: unknown): number[] {
    const stack = (thrown instanceof Error && thrown.stack) || '';
    const lines = new Set(Array.from(stack.matchAll(this.frame), ([, line]) => Number(line)));
    return lines.size > 0 || this.lastLine === undefined ? [...lines] : [this.lastLine];
  }

  private readonly tick = (line: number): void => {
    this.lastLine = line;
    spendFuel();
    if (++this.ticks < TICKS_PER_LOOK_AT_CLOCK) return;
    // The count stays high, so a pass that catches this meets it again at once.
    if (Date.now() > this.deadline) throw new OutOfFuel('out of time');
    this.ticks = 0;
  };
}
