/**
 * Copies a call into the two predecessors of its block, if each knows more of an argument.
 *
 *   a:  br label %join                          a.split:  call void @f(i32 0)
 *   b:  br label %join                    =>    b.split:  call void @f(i32 1)
 *   join:
 *     %x = phi i32 [ 0, %a ], [ 1, %b ]
 *     call void @f(i32 %x)
 *
 * That gains nothing by itself. But a call with a constant argument is cheaper to inline.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import { costOf } from '../../../core/facts/target/costs';
import type { BasicBlock } from '../../../core/ir/block';
import { argumentAttribute } from '../../../core/ir/effects';
import { is, type CallLike } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { isConstant } from '../../../core/ir/values';
import { mayBeCopied } from '../../../core/transform/copying';
import { canSplitEdge } from '../../../core/transform/critical-edges';
import { isTriviallyDead } from '../../../core/transform/dead-code';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { mayStandFor } from '../../shared/equal-pointers';
import { splitCall, type Arrival, type Equality } from './split';

interface Options {
  readonly maxCost: number;
}

export const callsiteSplitting = definePass<Options>({
  name: 'callsite-splitting',
  summary: 'Copy a call into the paths that lead to it, where they know more of its arguments',
  whenIdle: 'no call stands where two paths meet that know different things of an argument',
  className: 'CallSiteSplittingPass',
  options: {
    maxCost: {
      default: 5,
      summary: 'The code above the call, which is copied too, must cost less than this',
      flag: 'callsite-splitting-duplication-threshold',
    },
  },
  run(fn, cx) {
    for (const block of fn.blocks) {
      const sources = block.predecessors;
      if (sources.length !== 2 || sources[0] === sources[1]) continue;
      if (!sources.every((source) => canSplitEdge(source, block))) continue;
      for (const inst of block.instructions) {
        const hasBody = is(inst, 'call') && inst.calledFunction?.isDeclaration === false;
        if (hasBody && !isTriviallyDead(inst)) trySplitting(inst, cx);
      }
    }
  },
});

function trySplitting(call: CallLike, cx: PassContext<Options>): void {
  let cost = 0;
  for (let inst = call.previous; inst && cost < cx.options.maxCost; inst = inst.previous) {
    if (!mayBeCopied(inst) || inst.type.kind === 'token') return;
    cost += costOf(inst, 'code-size');
  }
  if (!mayBeCopied(call) || !dominatorTree(call.fn).isReachable(call.block)) return;
  const tested = call.block.predecessors.toReversed().map((source): Arrival => {
    return { source, equalities: equalitiesOnTheWay(call, source) };
  });
  const subjects = new Set(
    tested.flatMap(({ equalities }) => equalities.map(({ value }) => value)),
  );
  const phi =
    call.block.firstNonPhi === call &&
    call.block.phis.find((each) => {
      const [a, b] = each.operands;
      return a !== b && isConstant(a) && isConstant(b) && call.args.includes(each);
    });
  if (subjects.size === 0 && !phi) return;
  if (cost >= cx.options.maxCost) {
    return cx.missed(why`Did not split ${call}: too much code above it would have to be copied`);
  }

  const { block } = call;
  const arrivals = subjects.size > 0 ? tested : tested.toReversed();
  const usable = arrivals.map(({ source, equalities }) => {
    const isUsable = ({ value, constant, holds }: Equality): boolean =>
      !holds || mayStandFor(constant, value, cx);
    return { source, equalities: equalities.filter(isUsable) };
  });
  const known = subjects.size > 0 || !phi ? [...subjects] : [phi];
  const reason = why`Copied ${call} into both paths to ${block}, where more is known of ${known}`;
  return cx.rewrite(reason, () => splitCall(call, usable));
}

/** The tests of arguments on the one path that comes through `last`, from where the paths part. */
function equalitiesOnTheWay(call: CallLike, last: BasicBlock): Equality[] {
  const fork = dominatorTree(call.fn).parent(call.block);
  const equalities: Equality[] = [];
  let [from, to]: (BasicBlock | undefined)[] = [last, call.block];
  for (; from && to !== fork; [from, to] = [from.singlePredecessor, from]) {
    const { terminator } = from;
    const test = isConditional(terminator) ? terminator.condition : undefined;
    if (!is(test, 'icmp') || !isEqualityPredicate(test.details.predicate)) continue;
    const { left: value, right: constant } = test;
    const isOpen = (argument: typeof value, index: number): boolean =>
      argument === value && !argumentAttribute(call, index, 'nonnull');
    if (!isConstant(constant) || isConstant(value) || !call.args.some(isOpen)) continue;
    const holds = (test.details.predicate === 'eq') === (terminator.successors[0] === to);
    equalities.push({ value, constant, holds });
  }
  return equalities;
}
