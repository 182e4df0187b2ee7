/**
 * The operands of an associative operator can be regrouped, which pays where two of them then
 * simplify. Mostly they are constants.
 *
 *   (x + 1) + 2 = x + 3        (x & 12) & (y & 6) = (x & y) & 4
 */
import { simplifyBinary } from '../../../core/analysis/simplify';
import { impliesFlag } from '../../../core/analysis/values/implied-flags';
import { createBinary } from '../../../core/ir/create';
import { clearFlags, setOperand, takeName } from '../../../core/ir/edit';
import { FAST_MATH, Flag, NO_WRAP } from '../../../core/ir/flags';
import { foldBinary, foldCast } from '../../../core/ir/fold';
import { is, isBinary, type BinaryInstruction } from '../../../core/ir/instruction';
import { applyTo, isAssociative } from '../../../core/ir/operation';
import { isConstant, type Value } from '../../../core/ir/values';
import { uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import type { Combiner } from '../combiner';

type Associative = 'add' | 'mul' | 'and' | 'or' | 'xor' | 'fadd' | 'fmul';

/** A float operation needs `reassoc` and `nsz`. */
export function reassociate(opcodes: readonly Associative[]): Combines {
  return opcodes.map((opcode) =>
    needing(
      [opcode, 'zext'],
      combine([opcode], (inst, cx) => {
        if (!isAssociative(inst)) return false;
        return joinPair(inst, cx) || joinAcrossExtension(inst, cx) || gatherConstants(inst, cx);
      }),
    ),
  );
}

function alike(inst: BinaryInstruction, operand: Value): BinaryInstruction | undefined {
  return isBinary(operand) && operand.opcode === inst.opcode && operand !== inst
    ? operand
    : undefined;
}

/** Within a rewrite. Of the flags that promise something, only `kept` stay. */
function setOperands(inst: BinaryInstruction, left: Value, right: Value, kept = 0): void {
  setOperand(inst, 0, left);
  setOperand(inst, 1, right);
  clearFlags(inst, (NO_WRAP | Flag.disjoint) & ~kept);
}

/** Of three operands, finds two that simplify. */
function joinPair(inst: BinaryInstruction, cx: Combiner): boolean {
  const { opcode, left, right } = inst;
  const [first, second] = [alike(inst, left), alike(inst, right)];
  const join = (a: Value, b: Value, edit: (joined: Value) => void): boolean => {
    const joined = simplifyBinary(opcode, a, b, cx.query);
    if (!joined) return false;
    const reason = why`Regrouped ${inst}: ${opcode} is associative, and ${a} with ${b} makes ${joined}`;
    return cx.change(inst, reason, () => edit(joined));
  };
  return Boolean(
    (first &&
      join(first.right, right, (it) =>
        setOperands(inst, first.left, it, keptFlags(inst, first, cx)),
      )) ||
    (second && join(left, second.left, (it) => setOperands(inst, it, second.right))) ||
    (first && join(right, first.left, (it) => setOperands(inst, it, first.right))) ||
    (second && join(second.right, left, (it) => setOperands(inst, second.left, it))),
  );
}

/** For `(a op b) op c` as `a op (b op c)`. With signs, `b op c` may overflow where neither step did. */
function keptFlags(outer: BinaryInstruction, inner: BinaryInstruction, cx: Combiner): number {
  const common = outer.flags & inner.flags & NO_WRAP;
  const pair = [inner.right, outer.right];
  const keepsSigned =
    (common & Flag.nsw) !== 0 &&
    pair.every((operand) => uniformInteger(operand) !== undefined) &&
    impliesFlag(applyTo(outer, pair), Flag.nsw, cx.query);
  return keepsSigned ? common : common & Flag.nuw;
}

/** `zext(x | 1) | 256 = zext(x) | 257`, and likewise for `and` and `xor`. */
function joinAcrossExtension(inst: BinaryInstruction, cx: Combiner): boolean {
  const { opcode, left, right, type } = inst;
  if (opcode === 'add' || opcode === 'mul' || !is(left, 'zext') || !left.hasOneUse) return false;
  const inner = alike(inst, left.value);
  if (!inner?.hasOneUse || !isConstant(inner.right) || !isConstant(right)) return false;
  const widened = foldCast('zext', inner.right, type);
  const joined = widened && foldBinary(opcode, right, widened);
  if (!joined) return false;
  return cx.change(
    inst,
    why`Joined the constants of ${inner} and ${inst}, as ${left} leaves each bit where it is`,
    () => {
      setOperand(left, 0, inner.left);
      clearFlags(left, Flag.nneg);
      setOperands(inst, left, joined);
    },
  );
}

/** `(x op C1) op (y op C2) = (x op y) op (C1 op C2)` */
function gatherConstants(inst: BinaryInstruction, cx: Combiner): boolean {
  const { opcode } = inst;
  const [first, second] = [alike(inst, inst.left), alike(inst, inst.right)];
  if (!first?.hasOneUse || !second?.hasOneUse) return false;
  if (!isConstant(first.right) || !isConstant(second.right)) return false;
  const joined = foldBinary(opcode, first.right, second.right);
  if (!joined) return false;
  const common = inst.flags & first.flags & second.flags;
  const reason = why`Regrouped ${inst} to join the constants of ${first} and ${second}`;
  return cx.change(inst, reason, (builder) => {
    // A product of the variables may overflow if a constant is zero.
    const flags = common & (opcode === 'add' ? Flag.nuw : FAST_MATH);
    const variables = builder.add(createBinary(opcode, first.left, second.left, flags));
    takeName(variables, second);
    setOperands(inst, variables, joined, common & Flag.nuw);
  });
}
