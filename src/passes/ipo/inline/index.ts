/**
 * Replaces a call by a copy of its callee, where that costs less than a threshold.
 *
 *   define i32 @twice(i32 %n) {
 *     %sum = add i32 %n, %n
 *     ret i32 %sum
 *   }
 *   %r = call i32 @twice(i32 %x)   =>   %sum.i = add i32 %x, %x
 *
 * Callees have had their turn before their callers, so what is copied is already simplified. The
 * calls in a copy join the end of the queue, since the new arguments may make them cheap.
 *
 * `vetoes.ts` has what attributes decide, `threshold.ts` what a call may cost, and `estimate.ts`
 * what it does cost. The copying is in `core/transform/inline/`.
 */
import { estimatedFrequencies } from '../../../core/analysis/branch-probability';
import type { Scc, SccWalk } from '../../../core/analysis/call-graph/walk';
import { stringAttribute, type Attribute } from '../../../core/ir/attributes';
import type { BasicBlock } from '../../../core/ir/block';
import { setDetails, setOperand } from '../../../core/ir/edit';
import { callHas } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { isCallLike, type CallLike } from '../../../core/ir/instruction';
import { inlineCall } from '../../../core/transform/inline';
import { gapInInlining, obstacleAtCall } from '../../../core/transform/inline/obstacles';
import { defineSccPass, type SccContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { numberOn } from './calls';
import { isDeadCallee, removeFunctions, withWholeComdats } from './dead-callees';
import { virtualCallee } from './devirtualize';
import { COST_MULTIPLIER, estimate } from './estimate';
import { explained, explainUnknownCallees, OVERRUN } from './explain';
import { OPTIONS, type InlineOptions } from './options';
import { frequenciesIn, Profile } from './profile';
import type { Site } from './threshold';
import { vetoOf } from './vetoes';

export const inline = defineSccPass<InlineOptions>({
  name: 'inline',
  summary: 'Replace calls by the body of the callee, where that is cheap enough',
  whenIdle: 'no function with a body is called',
  className: 'InlinerPass',
  options: OPTIONS,
  run(functions, cx) {
    new Inliner(functions, cx).run();
    for (const fn of cx.isQuiet ? [] : functions) explainUnknownCallees(fn, cx);
  },
});

/** The callees through whose inlining a call came to be where it is, the latest first. */
interface History {
  readonly callee: IRFunction;
  readonly earlier: History | undefined;
}

interface Candidate {
  readonly call: CallLike;
  readonly caller: IRFunction;
  readonly history?: History;
}

/**
 * For each SCC, the functions that split it by inlining one of its members. The parts are visited
 * again, and could otherwise be joined and split for ever.
 */
const splitters = new WeakMap<Scc, Set<IRFunction>>();

class Inliner {
  private readonly queue: Candidate[];
  private readonly walk: SccWalk;
  private readonly profile: Profile | undefined;
  private readonly deadInComdats = new Set<IRFunction>();
  private frequencies: Map<BasicBlock, number> | undefined;

  constructor(
    functions: readonly IRFunction[],
    private readonly cx: SccContext<InlineOptions>,
  ) {
    this.walk = cx.walk;
    this.profile = cx.options.readsProfile ? Profile.of(functions[0].module) : undefined;
    this.queue = functions.flatMap((caller) => {
      const calls = caller.instructions.filter(isCallLike);
      return calls.filter(hasBodyToInline).map((call) => ({ call, caller }));
    });
  }

  run(): void {
    const { queue, walk } = this;
    for (let next = 0; next < queue.length;) {
      const { caller } = queue[next];
      const scc = walk.current;
      const inlined: IRFunction[] = [];
      this.frequencies = undefined;
      for (; queue.at(next)?.caller === caller; next++) {
        // A caller that has been split off gets its turn later.
        const callee = walk.sccOf(caller) === scc && this.consider(queue[next]);
        if (callee) inlined.push(callee);
      }
      if (inlined.length === 0) continue;
      walk.update(caller);
      if (walk.willRevisit(scc) && inlined.some((callee) => walk.sccOf(callee) === scc)) {
        splitters.set(scc, (splitters.get(scc) ?? new Set<IRFunction>()).add(caller));
      }
    }
    for (const fn of withWholeComdats(this.deadInComdats, this.cx)) this.remove(fn);
  }

  /** Gives the callee, if it was inlined. */
  private consider(candidate: Candidate): IRFunction | undefined {
    const { cx } = this;
    const { call } = candidate;
    const callee = call.parent && call.calledFunction;
    if (!callee || this.wouldGoRound(candidate, callee)) return undefined;
    const reason = this.reasonToInline(call, callee);
    if (!reason) return undefined;
    const gap = gapInInlining(callee);
    if (gap) {
      cx.note(why`Did not inline ${call}, though LLVM may do so: irlab cannot inline ${gap}`);
      return undefined;
    }
    this.inline(candidate, callee, reason);
    if (!isDeadCallee(callee)) return callee;
    if (callee.properties.comdat && !callee.hasLocalLinkage) this.deadInComdats.add(callee);
    else this.remove(callee);
    return callee;
  }

  private wouldGoRound({ call, caller, history }: Candidate, callee: IRFunction): boolean {
    const { cx, walk } = this;
    for (let step = history; step; step = step.earlier) {
      if (step.callee !== callee) continue;
      const reason = why`Marked ${call} noinline: it came from inlining ${callee}, which it calls again`;
      cx.rewrite(reason, () => addAttribute(call, { name: 'noinline' }));
      return true;
    }
    if (walk.sccOf(callee) !== walk.current) return false;
    if (!splitters.get(walk.current)?.has(caller)) return false;
    cx.missed(why`Did not inline ${call}: ${caller} has taken in a part of this cycle already`);
    return true;
  }

  /** Nothing if the call is to stay, and then it says why. */
  private reasonToInline(call: CallLike, callee: IRFunction): Reason | undefined {
    const { cx } = this;
    const { options, given, isQuiet } = cx;
    const refusal = why`Did not inline ${call}`;
    const decline = (reason: Reason | string): undefined => {
      cx.missed(why`${refusal}: ${reason}`);
    };
    const done = why`Replaced ${call} by the body of ${callee}`;
    const veto = vetoOf(call, callee) ?? obstacleAtCall(call, callee);
    if (veto) return decline(veto);
    if (callHas(call, 'alwaysinline')) {
      return callee === call.fn ? decline('it calls itself') : why`${done}, which is alwaysinline`;
    }
    if (options.onlyMandatory) return decline(why`${callee} is not alwaysinline`);

    const frequency = this.frequencyOf(call);
    const site: Site = { call, callee, options, given, frequency, profile: this.profile };
    const account = estimate(site, { overrun: isQuiet ? 0 : OVERRUN });
    if (account.obstacle) return decline(account.obstacle);
    if (account.isAffordable) return isQuiet ? done : explained(done, site, account);
    if (!isQuiet) cx.missed(explained(refusal, site, account));
    return undefined;
  }

  private frequencyOf({ fn, block }: CallLike): number {
    return (this.frequencies ??= frequenciesIn(fn)).get(block) ?? 0;
  }

  private inline(
    { call, caller, history: earlier }: Candidate,
    callee: IRFunction,
    reason: Reason,
  ): void {
    const { walk } = this;
    const history = { callee, earlier };
    const multiplier = String(2 * (numberOn(call, COST_MULTIPLIER) ?? 1));
    const frequency = this.frequencyOf(call);
    const count = this.profile?.countOf(call, frequency);
    const frequencies = this.frequencies && {
      ofCaller: this.frequencies,
      ofCallee: estimatedFrequencies(callee),
    };
    this.cx.rewrite(reason, () => {
      const added = inlineCall(call, callee, { marksLifetimes: true, frequencies, count });
      for (const inner of added.toReversed()) {
        const method = virtualCallee(inner);
        if (method) setOperand(inner, inner.operandCount - 1, method);
        const target = inner.calledFunction;
        if (!target || target.isDeclaration) continue;
        this.queue.push({ call: inner, caller, history });
        // To follow a cycle of other functions round and round would take exponential time.
        if (walk.sccOf(callee) !== walk.current && walk.areInOneScc(callee, target)) {
          addAttribute(inner, stringAttribute(COST_MULTIPLIER, multiplier));
        }
      }
    });
  }

  private remove(fn: IRFunction): void {
    removeFunctions([fn], this.cx);
    this.walk.update(fn);
  }
}

function hasBodyToInline({ calledFunction }: CallLike): boolean {
  return calledFunction?.isDeclaration === false;
}

function addAttribute(call: CallLike, attribute: Attribute): void {
  const { attributes } = call.details;
  setDetails(call, { attributes: attributes.withFunction(attributes.fn.with(attribute)) });
}
