/**
 * The distributive laws, read both ways. Factoring saves an operation, and multiplying out pays
 * where the products simplify.
 *
 *   (a * b) + (a * c) = a * (b + c)        (a | b) & ~a = b & ~a
 */
import { simplifyBinary } from '../../../core/analysis/simplify';
import type { Builder } from '../../../core/ir/builder';
import { allOnesValue, integerOfType } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import { foldBinary } from '../../../core/ir/fold';
import { is, isBinary, type BinaryInstruction } from '../../../core/ir/instruction';
import { opcodeInfo, type BinaryOpcode } from '../../../core/ir/opcodes';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { signedMin } from '../../../core/numeric/integer';
import { isImmediate, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, type Combine } from '../combine';
import type { Combiner } from '../combiner';

type Distributive = 'add' | 'sub' | 'mul' | 'and' | 'or' | 'xor';

const LOGIC: readonly BinaryOpcode[] = ['and', 'or', 'xor'];

/** A shift distributes only from the right: `(a | b) << c = (a << c) | (b << c)`. */
const DISTRIBUTES_OVER: Partial<Record<BinaryOpcode, readonly BinaryOpcode[]>> = {
  mul: ['add', 'sub'],
  and: ['or', 'xor'],
  or: ['and'],
  shl: LOGIC,
  lshr: LOGIC,
  ashr: LOGIC,
};

function distributes(product: BinaryOpcode, sum: BinaryOpcode): boolean {
  return DISTRIBUTES_OVER[product]?.includes(sum) ?? false;
}

export function distribute(opcodes: readonly Distributive[]): Combine {
  return needing(
    ['add', 'sub', 'mul', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr'],
    combine(
      opcodes,
      (inst, cx) => factor(inst, cx) || multiplyOut(inst, 0, cx) || multiplyOut(inst, 1, cx),
    ),
  );
}

/** An operand, read as a product in the wide sense: whatever may distribute over its user. */
interface Product {
  readonly opcode: BinaryOpcode;
  readonly left: Value;
  readonly right: Value;
}

function asProduct(sum: BinaryInstruction, term: Value, other: Value): Product | undefined {
  if (!isBinary(term)) return undefined;
  const { opcode, left, right, type } = term;
  if (opcode === 'shl' && !LOGIC.includes(sum.opcode) && isImmediate(right)) {
    const power = foldBinary('shl', integerOfType(type, 1), right);
    return power && { opcode: 'mul', left, right: power };
  }
  const shifted = opcode === 'lshr' && is(other, 'ashr') ? uniformInteger(left) : undefined;
  const isEitherShift = shifted !== undefined && shifted < signedMin(scalarWidth(type));
  return isEitherShift ? { opcode: 'ashr', left, right } : term;
}

function unitOf(opcode: BinaryOpcode, { type }: Value): Value {
  return opcode === 'and' ? allOnesValue(type) : integerOfType(type, opcode === 'mul');
}

/** `x` is `x * 1`, so `(x * 3) + x` has a common factor too. */
function timesOne({ opcode }: Product, term: Value): Product | undefined {
  if (isConstant(term) || !opcodeInfo(opcode).commutative) return undefined;
  return { opcode, left: term, right: unitOf(opcode, term) };
}

function factor(sum: BinaryInstruction, cx: Combiner): boolean {
  const { left, right } = sum;
  const [first, second] = [asProduct(sum, left, right), asProduct(sum, right, left)];
  return (
    factorPair(sum, first, second, cx) ||
    factorPair(sum, first, first && timesOne(first, right), cx) ||
    factorPair(sum, second && timesOne(second, left), second, cx)
  );
}

function factorPair(
  sum: BinaryInstruction,
  first: Product | undefined,
  second: Product | undefined,
  cx: Combiner,
): boolean {
  if (!first || first.opcode !== second?.opcode || !distributes(first.opcode, sum.opcode))
    return false;
  const { opcode } = first;
  const { commutative } = opcodeInfo(opcode);
  for (const isOnLeft of commutative ? [true, false] : [false]) {
    const [common, a] = isOnLeft ? [first.left, first.right] : [first.right, first.left];
    const [same, other] = isOnLeft ? [second.left, second.right] : [second.right, second.left];
    const b = same === common ? other : commutative && other === common ? same : undefined;
    if (!b) continue;
    const simplified = simplifyBinary(sum.opcode, a, b, cx.query);
    if (!simplified && !sum.left.hasOneUse && !sum.right.hasOneUse) continue;
    const reason = why`Took the common ${common} out of ${sum}, as ${opcode} distributes over ${sum.opcode}`;
    return cx.replace(sum, reason, (builder) => {
      const { name } = isOnLeft ? sum.right : sum.left;
      const rest = simplified ?? builder.binary(sum.opcode, a, b, name);
      const [x, y] = isOnLeft ? [common, rest] : [rest, common];
      return builder.binary(opcode, x, y, '', factoredFlags(sum, rest));
    });
  }
  return false;
}

/** The factored product has the sum's value, but `rest` may have wrapped round to the least number. */
function factoredFlags(sum: BinaryInstruction, rest: Value): number {
  if (sum.opcode !== 'add') return 0;
  let { flags } = sum;
  for (const term of sum.operands)
    if (isBinary(term) && term.info.flags & Flag.nuw) flags &= term.flags;
  const constant = uniformInteger(rest);
  const isSafe = constant !== undefined && constant !== signedMin(scalarWidth(rest.type));
  return isSafe ? flags : flags & Flag.nuw;
}

/** Pays if both products simplify, or one of them drops out of the sum. */
function multiplyOut(product: BinaryInstruction, side: number, cx: Combiner): boolean {
  const [sum, common] = [product.operand(side), product.operand(1 - side)];
  if (!isBinary(sum) || !distributes(product.opcode, sum.opcode)) return false;
  const operandsWith = (term: Value): [Value, Value] =>
    side === 0 ? [term, common] : [common, term];
  const [left, right] = sum.operands.map((term) =>
    simplifyBinary(product.opcode, ...operandsWith(term), cx.query, { mayChooseUndef: false }),
  );
  const unit = sum.info.commutative && unitOf(sum.opcode, sum);
  const kept = left === unit ? sum.right : right === unit ? sum.left : undefined;
  const make =
    left && right
      ? (builder: Builder): Value => builder.binary(sum.opcode, left, right)
      : kept &&
        ((builder: Builder): Value => builder.binary(product.opcode, ...operandsWith(kept)));
  if (!make) return false;
  const reason = why`Applied ${common} to each operand of ${sum}, as ${product.opcode} distributes over ${sum.opcode} and ${product} then simplifies`;
  return cx.replace(product, reason, make);
}
