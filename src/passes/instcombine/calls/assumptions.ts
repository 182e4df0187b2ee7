/** `llvm.assume`: each says one thing, in the form that analyses read best, or goes if it says nothing. */
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { isInForce } from '../../../core/analysis/values/assumptions';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { queryAnywhere } from '../../../core/analysis/values/query';
import { bundlesOf, type BundleValues } from '../../../core/ir/bundles';
import {
  FALSE,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  TRUE,
} from '../../../core/ir/constants';
import { erase, move, setMetadata, setOperand } from '../../../core/ir/edit';
import { is, type CallLike, type Instruction, type Load } from '../../../core/ir/instruction';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { complementedValue, logicalOperands } from '../../../core/pattern/match';
import { assume, callWith } from '../../../core/transform/calls';
import { why, type Reason } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { markUnreachable } from '../control/unreachable';
import { knownAlignment } from '../../../core/transform/alignment';
import { withBundles } from './callees';

function dropCondition(call: CallLike, reason: Reason, cx: Combiner, instead?: () => void): true {
  return cx.change(call, reason, () => {
    instead?.();
    setOperand(call, 0, TRUE);
  });
}

function splitCondition(call: CallLike, cx: Combiner): boolean {
  const condition = call.operand(0);
  const inverse = complementedValue(condition);
  const parts = inverse ? logicalOperands(inverse, 'or') : logicalOperands(condition, 'and');
  if (!parts) return false;
  return cx.erase(call, why`${call} says two things, which are now assumed one by one`, (b) => {
    const [first, second] = parts;
    b.add(callWith(call, { args: [inverse ? b.not(first) : first] }));
    assume(b, inverse ? b.not(second) : second);
  });
}

function markNonNull(load: Load): void {
  const empty = load.fn.module.metadata.tuple([]);
  for (const kind of ['nonnull', 'noundef']) setMetadata(load, kind, empty);
}

function simplifyCondition(call: CallLike, cx: Combiner): boolean {
  const condition = call.operand(0);
  if (condition === TRUE) return false;
  if (condition === FALSE || isUndefOrPoison(condition)) {
    return cx.erase(call, why`${call} assumes what is false, so it never runs`, markUnreachable);
  }
  const { next } = call;
  if (is(next, 'call') && next.intrinsic === 'llvm.assume' && next.operand(0) === condition) {
    return dropCondition(call, why`The next instruction assumes ${condition} too`, cx);
  }
  if (splitCondition(call, cx)) return true;
  const test = comparisonOf(condition);
  const pointer = test?.predicate === 'ne' && isNullValue(test.right) ? test.left : undefined;
  if (is(pointer, 'load') && pointer.type.kind === 'pointer' && isInForce(call, pointer)) {
    return dropCondition(call, why`${pointer} can say itself that it is not null`, cx, () =>
      markNonNull(pointer),
    );
  }
  const isKnown = knownBits(condition, cx.query).onlyValue === 1n;
  return isKnown && dropCondition(call, why`${condition} is known to be true already`, cx);
}

function isKnownAlignment({ tag, values }: BundleValues, { layout }: Combiner): boolean {
  const align = tag === 'align' && values.length === 2 ? integerValue(values[1]) : undefined;
  // What is known of an argument is lost when its function is inlined.
  if (!align || !isPowerOfTwo(align) || underlyingObject(values[0]).kind === 'argument')
    return false;
  return knownAlignment(values[0], queryAnywhere(layout)) >= align;
}

function simplifyBundles(call: CallLike, cx: Combiner): boolean {
  const bundles = bundlesOf(call);
  for (const [at, bundle] of bundles.entries()) {
    const { tag, values } = bundle;
    if (isKnownAlignment(bundle, cx)) {
      return cx.erase(call, why`${values[0]} is known to be so aligned without ${call}`, (b) =>
        withBundles(b, call, bundles.toSpliced(at, 1)),
      );
    }
    const objects = tag === 'separate_storage' ? values.map(underlyingObject) : values;
    if (objects.every((object, side) => object === values[side])) continue;
    return cx.erase(call, why`${call} speaks of the whole objects ${objects}`, (b) =>
      withBundles(b, call, bundles.with(at, { tag, values: objects })),
    );
  }
  return false;
}

export const ASSUMPTIONS = combine(
  ['assume'],
  (call, cx) => simplifyCondition(call, cx) || simplifyBundles(call, cx),
);

const MAX_BETWEEN_GUARDS = 3;

/** A guard may fail early, so it can test the condition of the next one too. */
export const GUARD = combine(['experimental.guard'], (guard, cx) => {
  const between: Instruction[] = [];
  let next = guard.next;
  for (; next && between.length < MAX_BETWEEN_GUARDS && isSafeToSpeculate(next); next = next.next) {
    between.push(next);
  }
  if (!is(next, 'call') || next.intrinsic !== 'llvm.experimental.guard') return false;
  const second = next;
  return cx.change(guard, why`${guard} also tests the condition of ${second}`, (b) => {
    const conditions = [guard.operand(0), second.operand(0)] as const;
    if (conditions[0] !== conditions[1]) {
      for (const inst of between) move(inst, guard);
      setOperand(guard, 0, b.binary('and', ...conditions));
    }
    erase(second);
  });
});
