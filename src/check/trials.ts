/** Runs two functions on many inputs. It can refute, but never prove. */
import type { IRFunction } from '../core/ir/function';
import { counted } from '../core/support/words';
import type { InputValue, Scenario } from '../interpreter/scenario';
import { Stop } from '../interpreter/stop';
import { UNDEF_ARITHMETIC } from '../interpreter/undef';
import { obstacleToRunning } from './comparable';
import { counterexampleOf, exampleOf, simplified } from './counterexample';
import { makeScenario } from './inputs';
import { Judge, type Mismatch, type Pair } from './judge';
import type { Run } from './run';
import { survey } from './survey';
import type { Verdict } from './verdict';

export interface TestBudget {
  /** How many inputs that the source is defined on are enough. */
  readonly inputs: number;
  /** How many instructions all the runs together may take. */
  readonly steps: number;
  /** The number of the input to start from, if not 0. */
  readonly first?: number;
}

export interface TestResult {
  readonly budget: TestBudget;
  readonly verdict: Verdict;
  /** For each function of either side, on how many of the inputs that agreed it has run. */
  readonly agreed: ReadonlyMap<IRFunction, number>;
  /** The functions that have run on the input that the verdict shows. */
  readonly involved: ReadonlySet<IRFunction>;
}

export const NEVER_DEFINED = 'the source has undefined behaviour on every input tried';

const ATTEMPTS_PER_INPUT = 3;
/** The first input gets a large share of the steps, because it may be the only one there is. */
const FIRST_SHARE = 1 / 2;
const LATER_SHARE = 1 / 200;
/** What making a scenario is worth in steps, for each of its objects. */
const OBJECT_COST = 100;

/** Counts inputs, and remembers the first one's reason. */
class Tally {
  count = 0;
  reason = '';

  add(reason: string): void {
    if (this.count++ === 0) this.reason = reason;
  }
}

const functionsRunIn = (runs: readonly Run[]): Set<IRFunction> =>
  new Set(runs.flatMap(({ machine }) => Array.from(machine.counts.keys(), ({ fn }) => fn)));

export function runTrials(pair: Pair, budget: TestBudget): TestResult {
  const trials = new Trials(pair, budget);
  const verdict = trials.verdict();
  const { shown, agreed } = trials;
  const involved = functionsRunIn(shown ? [shown.source, shown.target] : []);
  return { budget, verdict, agreed, involved };
}

class Trials {
  readonly agreed = new Map<IRFunction, number>();
  shown: Mismatch | undefined = undefined;
  private readonly judge: Judge;
  private inputs = 0;
  private doubtful = 0;
  private readonly reasons = { undefined: new Tally(), unfinished: new Tally() };
  /** The arguments on which neither side has looked at memory or the world. */
  private readonly settled = new Set<string>();

  constructor(
    private readonly pair: Pair,
    private readonly budget: TestBudget,
  ) {
    this.judge = new Judge(pair);
  }

  verdict(): Verdict {
    const { pair, budget, judge } = this;
    const obstacle = obstacleToRunning(pair);
    if (obstacle) return { kind: 'unknown', detail: obstacle };
    const found = survey([pair.source, pair.target]);
    const { first = 0 } = budget;
    for (let number = first; number < first + ATTEMPTS_PER_INPUT * budget.inputs; number++) {
      if (this.inputs + this.doubtful === budget.inputs || judge.effort > budget.steps) break;
      let scenario: Scenario;
      try {
        scenario = makeScenario(pair.source, found, number, pair.ignoresCallers);
      } catch (thrown) {
        if (!(thrown instanceof Stop && 'message' in thrown.outcome)) throw thrown;
        return { kind: 'unknown', detail: thrown.outcome.message };
      }
      judge.effort += OBJECT_COST * (scenario.objects?.length ?? 0);
      const steps = Math.ceil(budget.steps * (number === first ? FIRST_SHARE : LATER_SHARE));
      const mismatch = this.attempt(scenario, steps);
      if (!mismatch) continue;
      this.shown = simplified(judge, mismatch, steps);
      return counterexampleOf(this.shown);
    }
    return this.summary();
  }

  /** Gives a difference only if it is beyond doubt. */
  private attempt(scenario: Scenario, steps: number): Mismatch | undefined {
    const key = keyOf(scenario);
    if (this.settled.has(key)) return undefined;
    const judgement = this.judge.judge(scenario, steps);
    if (!this.judge.hasUsedSurroundings) this.settled.add(key);
    if (judgement.kind === 'same') {
      this.inputs++;
      for (const fn of functionsRunIn([judgement.source, judgement.target])) {
        this.agreed.set(fn, (this.agreed.get(fn) ?? 0) + 1);
      }
    } else if (judgement.kind !== 'different') {
      this.reasons[judgement.kind].add(judgement.reason);
    } else if (judgement.doubt === UNDEF_ARITHMETIC && isGivenUndef(judgement.source)) {
      // Each side has followed a sample of the values, and samples say nothing.
      this.reasons.unfinished.add('an undef input has too many values to follow');
    } else if (judgement.doubt) {
      this.doubtful++;
      this.shown ??= judgement;
    } else return judgement;
    return undefined;
  }

  private summary(): Verdict {
    const { inputs, doubtful, shown, reasons } = this;
    const { unfinished } = reasons;
    if (shown) {
      const detail =
        `on ${doubtful.toLocaleString('en-US')} of ${counted(inputs + doubtful, 'input')} the runs differ in a way that ` +
        `may come from ${shown.doubt}, which testing cannot settle: ${shown.reason}`;
      return { kind: 'unknown', detail, example: exampleOf(shown) };
    }
    if (inputs === 0) {
      const always = `${NEVER_DEFINED}: ${reasons.undefined.reason}`;
      return { kind: 'unknown', detail: unfinished.reason || always };
    }
    const others =
      unfinished.count > 0 ? `; on ${counted(unfinished.count, 'other')} ${unfinished.reason}` : '';
    return {
      kind: 'tested',
      detail: `no difference on ${counted(inputs, 'input')}${others}`,
      inputs,
    };
  }
}

function isGivenUndef({ machine: { scenario, outside } }: Run): boolean {
  return (
    [scenario.args, scenario.objects?.map(({ bytes }) => bytes ?? [])].flat(3).includes('undef') ||
    outside.hasGivenUndef
  );
}

/** The arguments, with the places of all that they or the functions can name. */
function keyOf({ args, objects = [], world }: Scenario): string {
  const named = objects.filter(({ name }) => name.startsWith('@') || name.startsWith('*'));
  const places = named.map(({ address, size }) => `${address} ${size}`);
  const text = (value: InputValue): string => {
    if (typeof value !== 'object') return `${value}`;
    if ('object' in value) return `${value.object}+${value.offset}`;
    return 'bits' in value ? `${value.bits}/${value.undefBits}` : value.map(text).join();
  };
  return `${text(args)} ${places.join()} ${world?.mayRunOutOfMemory === true}`;
}
