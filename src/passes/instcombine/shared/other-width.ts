/**
 * Computes a whole tree in another width. The low bits of a sum, a product or a mask depend only on
 * the low bits of the operands, so a cast of the result can move to the leaves, where it may cancel.
 *
 *   trunc((zext(a) + zext(b)) * 3) = (a + b) * 3
 */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { withoutBranches, type Query } from '../../../core/analysis/values/query';
import { signBitCount } from '../../../core/analysis/values/sign-bits';
import type { Builder } from '../../../core/ir/builder';
import { createSelect, createShuffle } from '../../../core/ir/create';
import { takeName } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import {
  intrinsicOf,
  is,
  isBinary,
  type BinaryInstruction,
  isResize,
} from '../../../core/ir/instruction';
import { scalarType, scalarWidth, withScalarType, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { uniformInteger } from '../../../core/pattern/match';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { hasPlainLanes, leaf, phiRecipe, planRebuild, type Rebuild, type Recipe } from './rebuild';

type Resize = 'trunc' | 'zext' | 'sext';

export interface Evaluation {
  /** How many of the old width's highest bits should be zero, and may now be anything. */
  readonly spoiledBits: number;
  readonly build: (builder: Builder) => Value;
}

/**
 * How to compute `root` in `type`, with no instruction left behind. In a wider type, the bits that
 * are added may be anything. `root` is to have no other user than the instruction of `query`.
 */
export function evaluationIn(
  root: Value,
  resize: Resize,
  type: Type,
  query: Query,
): Evaluation | undefined {
  const scalar = scalarType(type);
  const isFree = (value: Value): boolean =>
    isConstant(value) || (isResize(value) && scalarType(value.operand(0).type) === scalar);
  const mayStand = (value: Value): boolean =>
    value.hasOneUse || isFree(value) || (resize !== 'zext' && value !== root);
  const plan = planRebuild(root, (value) => {
    const recipe =
      mayStand(value) && recipeFor(value, resize, withScalarType(value.type, scalar), query);
    return recipe ? [recipe] : [];
  });
  if (!plan) return undefined;
  const inner = new Set(plan.values.filter((value) => plan.partsOf(value).length > 0));
  const isUsedOutside = (value: Value): boolean =>
    value !== root && !isFree(value) && value.uses.some(({ user }) => !inner.has(user));
  if (plan.values.some(isUsedOutside)) return undefined;
  const spoiledBits = resize === 'zext' ? spoiledBitsOf(plan, query) : 0;
  if (spoiledBits === undefined) return undefined;
  return { spoiledBits, build: (builder) => plan.build(builder, takeName) };
}

function recipeFor(value: Value, resize: Resize, type: Type, query: Query): Recipe | undefined {
  if (value.kind !== 'instruction') {
    const extension = resize === 'sext' ? resize : 'zext';
    return hasPlainLanes(value)
      ? leaf((builder) => builder.resize(extension, value, type))
      : undefined;
  }
  const [first, second, third] = value.operands;
  if (isBinary(value)) {
    if (!keepsLowBits(value, resize, scalarWidth(type), query)) return undefined;
    const flags = value.opcode.endsWith('shr') ? value.flags & Flag.exact : 0;
    return {
      parts: [first, second],
      make: (builder, [left, right]) => builder.binary(value.opcode, left, right, '', flags),
    };
  }
  switch (value.opcode) {
    case 'trunc':
    case 'zext':
    case 'sext':
      return leaf((builder) => builder.resize(is(value, 'sext') ? 'sext' : 'zext', first, type));
    case 'fptoui':
    case 'fptosi': {
      const source = scalarType(first.type);
      const needed = source.kind === 'float' ? 2 ** (source.format.exponentBits - 1) : Infinity;
      const holdsAll = scalarWidth(type) >= needed + Number(is(value, 'fptosi'));
      if (resize !== 'trunc' || !holdsAll) return undefined;
      return leaf((builder) => builder.cast(value.opcode, first, type));
    }
    case 'select':
      return {
        parts: [second, third],
        make: (builder, [ifTrue, ifFalse]) => builder.add(createSelect(first, ifTrue, ifFalse)),
      };
    case 'phi':
      return phiRecipe(value);
    case 'shufflevector':
      if (resize !== 'trunc') return undefined;
      return {
        parts: [first, second],
        make: (builder, [a, b]) => builder.add(createShuffle(a, b, value.details.positions)),
      };
    default:
      if (resize !== 'zext' || intrinsicOf(value) !== 'llvm.vscale') return undefined;
      return leaf((builder) =>
        builder.call(declareIntrinsic(builder.fn.module, 'llvm.vscale', [type]), []),
      );
  }
}

const MODULAR = new Set(['add', 'sub', 'mul', 'and', 'or', 'xor']);

/** Shifts and division look at high bits, so those must be of no account. */
function keepsLowBits(
  inst: BinaryInstruction,
  resize: Resize,
  width: number,
  query: Query,
): boolean {
  const { opcode, left, right } = inst;
  if (MODULAR.has(opcode)) return true;
  if (resize === 'sext') return false;
  if (resize === 'zext')
    return (opcode === 'shl' || opcode === 'lshr') && uniformInteger(right) !== undefined;
  const lost = scalarWidth(inst.type) - width;
  if (opcode === 'udiv' || opcode === 'urem') {
    // What is known further down would come too late to keep the divisor from zero.
    return inst.operands.every(
      (operand) => knownBits(operand, { ...query, at: inst }).leadingZeros >= lost,
    );
  }
  if (opcode === 'sdiv' || opcode === 'srem') return false;
  const longest = knownBits(
    right,
    opcode === 'lshr' ? query : { ...query, at: undefined },
  ).possibleOnes;
  if (longest >= width) return false;
  if (opcode === 'shl') return true;
  if (opcode === 'ashr') return signBitCount(left, withoutBranches(query)) > lost;
  const user = inst.hasOneUse ? inst.firstUse?.user : undefined;
  if (is(user, 'trunc') && Number(longest) + scalarWidth(user.type) <= width) return true;
  return knownBits(left, query).leadingZeros >= lost;
}

/** A wider `lshr` brings in rubbish where the narrow one brought in zeros. A mask can mend that. */
function spoiledBitsOf(plan: Rebuild, query: Query): number | undefined {
  const spoiled = new Map<Value, number>();
  let count = 0;
  for (const value of plan.values) {
    const counts = plan.partsOf(value).map((part) => spoiled.get(part) ?? 0);
    const [first = 0, second = 0] = counts;
    const width = scalarWidth(value.type);
    count = first;
    if (is(value, 'shl')) count = Math.max(0, first - Number(uniformInteger(value.right)));
    else if (is(value, 'lshr'))
      count = Math.min(width, first + Number(uniformInteger(value.right)));
    else if (!isBinary(value)) {
      if (counts.some((other) => other !== first)) return undefined;
    } else if (first + second > 0) {
      const isBitwise = is(value, 'and') || is(value, 'or') || is(value, 'xor');
      if (second > 0 || !isBitwise || knownBits(value.right, query).leadingZeros < first)
        return undefined;
      if (is(value, 'and')) count = 0;
    }
    spoiled.set(value, count);
  }
  return count;
}
