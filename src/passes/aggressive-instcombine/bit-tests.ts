/** Long chains of `and` or `or` that only ask about some bits. */
import { Builder } from '../../core/ir/builder';
import { NO_WRAP } from '../../core/ir/flags';
import { is, type BinaryInstruction } from '../../core/ir/instruction';
import { isEqualityPredicate } from '../../core/ir/predicates';
import { scalarWidth } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { match, uniformInteger } from '../../core/pattern/match';
import { buildFormula } from '../../core/rules/formula';
import { spendFuel } from '../../core/support/fuel';
import { why } from '../reason';
import { replaceIdiom, type Idiom } from './idiom';
import { joinLoads } from './join-loads';

/** The value and the places of the bits that a chain of one operator brings down to bit 0. */
function gatheredBits(chain: Value, opcode: 'and' | 'or'): [Value, bigint] | undefined {
  let subject: Value | undefined;
  let [mask, isMasked] = [0n, opcode === 'or'];
  const links = new Set([chain]);
  for (const link of links) {
    spendFuel();
    if (is(link, opcode)) {
      const isMask = opcode === 'and' && uniformInteger(link.right) === 1n;
      isMasked ||= isMask;
      for (const operand of isMask ? [link.left] : link.operands) links.add(operand);
      continue;
    }
    const { x, C } = match(link, 'x >>u C') ?? { x: link, C: 0n };
    if (x !== (subject ??= x) || C >= scalarWidth(x.type)) return undefined;
    mask |= 1n << C;
  }
  return subject && isMasked ? [subject, mask] : undefined;
}

/** `((x >>u 3) | (x >>u 5)) & 1` is `(x & 40) != 0`, and with `&` it is `(x & 40) == 40`. */
export const testBitsAtOnce: Idiom = (inst, cx) => {
  if (!is(inst, 'and')) return false;
  const isOwn = (value: Value, opcode: 'and' | 'or'): boolean =>
    is(value, opcode) && value.hasOneUse;
  const needsAll = inst.operands.some((operand) => isOwn(operand, 'and'));
  if (!needsAll && !(isOwn(inst.left, 'or') && uniformInteger(inst.right) === 1n)) return false;
  const [x, C] = (needsAll ? gatheredBits(inst, 'and') : gatheredBits(inst.left, 'or')) ?? [];
  if (!x) return false;
  const reason = why`${inst} asks whether ${needsAll ? 'all' : 'any'} of some bits of ${x} are set`;
  return replaceIdiom(inst, cx, reason, (builder) => {
    const test = buildFormula(builder, needsAll ? '(x & C) == C' : '(x & C) != 0', { x, C });
    return builder.cast('zext', test, inst.type);
  });
};

const MAX_CHAIN_DEPTH = 64;

function isLosslessShift(value: Value): value is BinaryInstruction {
  return is(value, 'shl') && (value.flags & NO_WRAP) !== 0;
}

/** How to build the chain without its shifts, if it has any. */
function unshifted(chain: Value, depth = 0): ((builder: Builder) => Value) | undefined {
  if (!is(chain, 'or') || !chain.hasOneUse || depth === MAX_CHAIN_DEPTH) return undefined;
  const [left, right] = chain.operands.map((operand) =>
    isLosslessShift(operand) ? (): Value => operand.left : unshifted(operand, depth + 1),
  );
  if (!left && !right) return undefined;
  return (builder) =>
    builder.binary('or', left?.(builder) ?? chain.left, right?.(builder) ?? chain.right);
}

/** Whether an `or` is zero does not depend on where its bits lie. */
export const dropShiftsInZeroTest: Idiom = (inst, cx) => {
  if (!is(inst, 'icmp') || !isEqualityPredicate(inst.details.predicate)) return false;
  const { left, right, details } = inst;
  if (!is(left, 'or') || uniformInteger(right) !== 0n) return false;
  // The shifts may be those that put loaded bytes in their places.
  if (joinLoads(left, cx)) return true;
  const make = unshifted(left);
  if (!make) return false;
  const reason = why`The shifts in ${left} lose no bit, so ${inst} can do without them`;
  return replaceIdiom(inst, cx, reason, (b) => b.compare(details.predicate, make(b), right));
};
