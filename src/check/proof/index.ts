/**
 * Proves refinement with an SMT solver, or finds a counterexample that the interpreter confirms.
 */
import { invariant } from '../../core/support/invariant';
import type { Scenario } from '../../interpreter/scenario';
import { Stop } from '../../interpreter/stop';
import { replayed } from '../counterexample';
import { makeScenario } from '../inputs';
import type { Pair } from '../judge';
import type { Solver } from '../solver';
import { survey } from '../survey';
import type { Verdict } from '../verdict';
import { USUAL_LIMITS, type ProofLimits } from './limits';
import { ModelReader } from './model';
import { Query, requireSameSetting } from './query';
import { NoProof } from './terms';

/** In Z3's own units of work, so that the verdict does not depend on the machine's speed. */
const RESOURCE_LIMIT = 1_500_000;
/** With quantifiers each unit takes much longer. */
const QUANTIFIED_LIMIT = 400_000;
const MEMORY_LIMIT_MEGABYTES = 1024;

/** Gives `proved`, `counterexample`, or `unknown` with what stood in the way. */
export async function prove(pair: Pair, solve: Solver, limits = USUAL_LIMITS): Promise<Verdict> {
  // Undef inputs make the question much harder, and most faults show without them.
  let isProvedWithoutUndef = false;
  try {
    requireSameSetting(pair);
    const plain = new Query(pair, false);
    let fault = await findFault(pair, plain, solve, limits);
    if (!fault && plain.script.hasUndefInputs) {
      isProvedWithoutUndef = true;
      fault = await findFault(pair, new Query(pair, true), solve, limits);
    }
    return fault ?? { kind: 'proved', detail: 'Z3 shows it for all inputs' };
  } catch (thrown) {
    const cause = thrown instanceof Stop ? thrown.outcome : thrown;
    if (!(thrown instanceof NoProof || thrown instanceof Stop)) throw thrown;
    const { message } = cause as { message: string };
    const partly = isProvedWithoutUndef ? ' (it is proved for inputs that are not undef)' : '';
    return { kind: 'unknown', detail: message + partly, ranOut: message.includes('limit') };
  }
}

/** A counterexample, or nothing if there is none. Throws {@link NoProof} if neither is known. */
async function findFault(
  pair: Pair,
  query: Query,
  solve: Solver,
  { budget }: ProofLimits,
): Promise<Verdict | undefined> {
  const { isExact } = query.script;
  const reader = new ModelReader(query);
  const ask = async (question: string, limit: number): Promise<Scenario | 'unsat' | 'unknown'> => {
    const limits = `(set-option :rlimit ${limit * budget})
      (set-option :memory_max_size ${MEMORY_LIMIT_MEGABYTES})`;
    const output = await solve(`${limits}\n${question}\n(check-sat)\n${reader.commands}`);
    const [answer] = output.split('\n');
    if (answer === 'unavailable') {
      throw new NoProof('Z3 could not be loaded, or stopped responding');
    }
    if (answer === 'unsat') return answer;
    if (answer === 'unknown' || /limit|memory|canceled/.test(output)) return 'unknown';
    invariant(answer === 'sat', `Z3 understands the query, but it says ${answer}`);
    return reader.scenario(output);
  };

  if (query.sourceChooses) {
    const guess = await ask(query.guessed(), RESOURCE_LIMIT);
    if (guess === 'unsat') return undefined;
    const fault = guess === 'unknown' ? undefined : replay(pair, guess, false);
    if (fault) return fault;
  }
  const answer = await ask(query.exact(), query.sourceChooses ? QUANTIFIED_LIMIT : RESOURCE_LIMIT);
  if (answer === 'unsat') return undefined;
  if (answer === 'unknown') throw new NoProof('Z3 reached its resource limit');
  const fault = replay(pair, answer, isExact);
  if (fault) return fault;
  throw new NoProof(
    isExact
      ? 'Z3 suspects an input that the interpreter does not confirm'
      : 'it depends on more about memory, calls or fast-math than proofs know',
  );
}

/** `isCertain` says that the solver has already been through every choice of the source. */
function replay(pair: Pair, model: Scenario, isCertain: boolean): Verdict | undefined {
  const { objects } = makeScenario(pair.source, survey([pair.source, pair.target]), 0);
  return replayed(pair, { ...model, objects }, isCertain);
}
