/**
 * Proves that a target refines its source, or finds a counterexample that the interpreter confirms.
 *
 * `execution/` runs each side on terms in place of values, with `values/`, `memory/` and `calls/`
 * for the meaning of each instruction. `terms/` simplifies those as they are built. `refinement/`
 * compares what the two sides can be seen to do, and asks Z3 whatever that leaves open.
 */
import type { IRFunction } from '../../core/ir/function';
import { isCallLike } from '../../core/ir/instruction';
import { counted } from '../../core/support/words';
import { isSameType } from '../comparable';
import type { Pair } from '../judge';
import type { Solver } from '../solver';
import type { Verdict } from '../verdict';
import { Keys } from './execution/keys';
import { narrowerWidths } from './execution/narrowing';
import { Setting, type Plan } from './execution/setting';
import { USUAL_LIMITS, type ProofLimits } from './limits';
import { NoProof, RanOut } from './no-proof';
import { Query } from './refinement/query';
import { confirm } from './refinement/replay';
import { Session } from './refinement/session';
import { executeBoth } from './refinement/sides';
import { and } from './terms/logic';
import { TRUE } from './terms/term';

/** What one attempt may take with a budget of 1: Z3's units of work, the building of terms, and instructions. */
const WORK = 4_000_000;
const FUEL = 6_000_000;
const STEPS = 60_000;
/** More than this would not fit in a browser's memory. */
const MAX_GROWTH = 8;

/** Gives `proved`, `bounded`, `counterexample`, or `unknown` with what stood in the way. */
export async function prove(pair: Pair, solve: Solver, limits = USUAL_LIMITS): Promise<Verdict> {
  const { source, target } = pair;
  if (!isSameType(source.functionType, target.functionType)) {
    return { kind: 'unknown', detail: 'the source and the target have different types' };
  }
  const prover = new Prover(pair, solve, limits);
  if (prover.keys.areAlike(source, target))
    return { kind: 'proved', detail: 'the two are the same' };
  return prover.prove();
}

/** Why an attempt gave no verdict, and what might do better. */
interface Failure {
  readonly kind: 'failure';
  readonly cause: NoProof;
  readonly couldFollowMore: boolean;
  readonly hasLoops: boolean;
  readonly holdsWithoutUndef: boolean;
}

class Prover {
  readonly keys = new Keys();

  constructor(
    private readonly pair: Pair,
    private readonly solve: Solver,
    private readonly limits: ProofLimits,
  ) {}

  async prove(): Promise<Verdict> {
    const { unroll, budget } = this.limits;
    let plan: Plan = {
      turns: unroll,
      steps: STEPS * Math.min(budget, MAX_GROWTH),
      hasUndefInputs: false,
      follows: this.differingCalls(),
    };
    let result = await this.attempt(plan, 1);
    if (result.kind === 'failure' && result.couldFollowMore && !(result.cause instanceof RanOut)) {
      result = await this.attempt((plan = { ...plan, follows: () => true }), 1);
    }
    if (result.kind !== 'failure') return result;
    const { cause, holdsWithoutUndef, hasLoops } = result;
    const detail =
      cause.message + (holdsWithoutUndef ? ' (it holds for inputs that are not undef)' : '');
    if (!(cause instanceof RanOut)) return { kind: 'unknown', detail };

    for (let turns = hasLoops ? unroll >> 1 : 0; turns > 0; turns >>= 1) {
      const fewer = await this.attempt({ ...plan, turns }, 0.5);
      if (fewer.kind !== 'failure') return fewer;
    }
    for (const narrowedTo of holdsWithoutUndef ? [] : [8, 16]) {
      const widths = narrowerWidths(this.pair, narrowedTo);
      const narrow = widths && (await this.attempt({ ...plan, widths }, 0.25));
      if (narrow?.kind !== 'proved') continue;
      return {
        kind: 'unknown',
        detail: `${detail}; it was proved only with the integers narrowed to at most ${narrowedTo} bits`,
        ranOut: true,
        narrowedTo,
      };
    }
    return { kind: 'unknown', detail, ranOut: true };
  }

  /** A callee is followed if the two do not call it equally often, or if it has changed. */
  private differingCalls(): Plan['follows'] {
    const { pair, keys } = this;
    const surplus = new Map<string, number>();
    for (const [fn, step] of [
      [pair.source, 1],
      [pair.target, -1],
    ] as const) {
      for (const call of fn.instructions.filter(isCallLike)) {
        const name = call.calledFunction && keys.nameOf(call.calledFunction);
        if (name) surplus.set(name, (surplus.get(name) ?? 0) + step);
      }
    }
    const answers = new Map<IRFunction, boolean>();
    const differs = (callee: IRFunction): boolean => {
      if (surplus.get(keys.nameOf(callee)) !== 0) return true;
      const [a, b] = [pair.source, pair.target].map(({ module }) => keys.namesake(callee, module));
      return !callee.isDeclaration && !(a && b && keys.areAlike(a, b));
    };
    return (callee) =>
      answers.get(callee) ?? answers.set(callee, differs(callee)).get(callee) ?? true;
  }

  /** Undef inputs make the question harder, and most faults show without them, so they come second. */
  private async attempt(plan: Plan, share: number): Promise<Verdict | Failure> {
    const { budget } = this.limits;
    const session = new Session(
      this.solve,
      FUEL * share * Math.min(budget, MAX_GROWTH),
      WORK * budget * share,
    );
    const setting = new Setting(this.pair, this.keys, plan);
    let holdsWithoutUndef = false;
    try {
      const query = new Query(executeBoth(setting), session);
      const fault = await findFault(query, session);
      if (fault) return fault;
      const verdict = await coverageOf(query, session);
      if (!setting.couldBeUndef || verdict.kind === 'counterexample') return verdict;
      holdsWithoutUndef = true;
      const withUndef = new Setting(this.pair, this.keys, { ...plan, hasUndefInputs: true });
      return (
        (await findFault(new Query(executeBoth(withUndef), session), session)) ??
        described(verdict, session)
      );
    } catch (cause) {
      if (!(cause instanceof NoProof)) throw cause;
      return {
        kind: 'failure',
        cause,
        couldFollowMore: setting.couldFollowMore,
        hasLoops: setting.hasLoops,
        holdsWithoutUndef,
      };
    }
  }
}

/** A counterexample, or nothing if there is none. Throws {@link NoProof} if neither is known. */
async function findFault(query: Query, session: Session): Promise<Verdict | undefined> {
  const { plan } = query.sides.source.cx.setting;
  for await (const suspect of query.suspects()) {
    const verdict = plan.widths ? undefined : await confirm(query, session, suspect);
    if (verdict) return verdict;
    if (suspect.isLast)
      throw new NoProof(`Z3 suspects ${suspect.topic}, which the interpreter does not confirm`);
  }
  return undefined;
}

/** How much a proof with no fault covers: every run, or those that fit in the bound. */
async function coverageOf(query: Query, session: Session): Promise<Verdict> {
  const { source, target } = query.sides;
  const { turns } = source.cx.setting.plan;
  if (!(await query.mayPassBound())) return described({ kind: 'proved', detail: '' }, session);
  const canReturn = source.cx.fn.instructions.some(({ opcode }) => opcode === 'ret');
  const returns = and(source.returned.state.reached, target.returned.state.reached);
  if (!(await query.canHappen(canReturn ? returns : TRUE))) {
    throw new RanOut(`no run is known to end within ${counted(turns, 'turn')} of each loop`);
  }
  return {
    kind: 'bounded',
    detail: `it holds for all inputs on which no loop or recursion goes on for more than ${counted(turns, 'turn')}`,
    turns,
  };
}

function described(verdict: Verdict, { hasAsked }: Session): Verdict {
  if (verdict.kind !== 'proved') return verdict;
  return {
    ...verdict,
    detail: hasAsked ? 'Z3 shows it for all inputs' : 'simplification shows it for all inputs',
  };
}
