/** Checks refinement by running both functions on many inputs. It can refute, but never prove. */
import { counted } from '../core/support/words';
import type { Scenario } from '../interpreter/scenario';
import { Stop } from '../interpreter/stop';
import { obstacleTo, redeclaredCallee } from './comparable';
import { counterexampleOf, simplified } from './counterexample';
import { makeScenario } from './inputs';
import { Judge, type Pair } from './judge';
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

export const THOROUGH: TestBudget = { inputs: 1000, steps: 4_000_000 };
/** For the background, and for a reducer's many candidates. */
export const QUICK: TestBudget = { inputs: 100, steps: 200_000 };

export const NEVER_DEFINED = 'the source has undefined behaviour on every input tried';

const ATTEMPTS_PER_INPUT = 3;
/** The first input gets a large share of the steps, because it may be the only one there is. */
const FIRST_SHARE = 1 / 4;
const LATER_SHARE = 1 / 200;

/** Deterministic: the same functions and budget always give the same verdict. */
export function testRefinement(pair: Pair, budget = THOROUGH): Verdict {
  const obstacle = obstacleTo(pair);
  if (obstacle) return { kind: 'unknown', detail: obstacle };
  const found = survey([pair.source, pair.target]);
  const judge = new Judge(pair);
  const seen = new Set<string>();
  const reasons = { undefined: new Tally(), unfinished: new Tally(), doubtful: new Tally() };
  let inputs = 0;

  const { first = 0 } = budget;
  for (let number = first; number < first + ATTEMPTS_PER_INPUT * budget.inputs; number++) {
    if (inputs === budget.inputs || judge.effort > budget.steps) break;
    let scenario: Scenario;
    try {
      scenario = makeScenario(pair.source, found, number);
    } catch (thrown) {
      if (!(thrown instanceof Stop && 'message' in thrown.outcome)) throw thrown;
      return { kind: 'unknown', detail: thrown.outcome.message };
    }
    const key = keyOf(scenario);
    judge.effort += key.length >> 2;
    if (seen.has(key)) continue;
    seen.add(key);

    const steps = Math.ceil(budget.steps * (number === first ? FIRST_SHARE : LATER_SHARE));
    const judgement = judge.judge(scenario, steps);
    if (judgement.kind === 'same') inputs++;
    else if (judgement.kind !== 'different') reasons[judgement.kind].add(judgement.reason);
    else {
      const redeclared = redeclaredCallee(pair);
      const doubt = judgement.doubt ?? (redeclared && `the new attributes of ${redeclared}`);
      if (!doubt) return counterexampleOf(simplified(judge, judgement, steps));
      reasons.doubtful.add(doubt);
    }
  }
  return summary(inputs, reasons);
}

/** A replacer is slow, so the bytes of objects, which are most of a scenario, go round it. */
function keyOf({ objects = [], ...rest }: Scenario): string {
  const outlines = objects.map((object) => ({ ...object, bytes: object.bytes?.join() }));
  return JSON.stringify([rest, outlines], (_, v: unknown) => (typeof v === 'bigint' ? `${v}` : v));
}

/** Counts inputs, and remembers the first one's reason. */
class Tally {
  count = 0;
  reason = '';

  add(reason: string): void {
    if (this.count++ === 0) this.reason = reason;
  }
}

function summary(
  inputs: number,
  reasons: Record<'undefined' | 'unfinished' | 'doubtful', Tally>,
): Verdict {
  const { doubtful, unfinished } = reasons;
  const doubt =
    `on ${counted(doubtful.count, 'input')} the runs differ in a way that may come from ` +
    `${doubtful.reason}, which testing cannot settle`;
  if (doubtful.count > inputs) return { kind: 'unknown', detail: doubt };
  if (inputs === 0) {
    const always = `${NEVER_DEFINED}: ${reasons.undefined.reason}`;
    return { kind: 'unknown', detail: unfinished.reason || always };
  }
  const parts = [`no difference on ${counted(inputs, 'input')}`];
  if (doubtful.count > 0) parts.push(doubt);
  if (unfinished.count > 0) {
    parts.push(`on ${counted(unfinished.count, 'other')} ${unfinished.reason}`);
  }
  return { kind: 'tested', detail: parts.join('; '), inputs };
}
