/** What an expression becomes when one value in it is known to equal another. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { allOnesValue, isUndefOrPoison, nullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { isRightIdentity } from '../../ir/fold';
import { isBinary, type Instruction } from '../../ir/instruction';
import { isFloatOpcode } from '../../ir/opcodes';
import { applyTo, operatorOf } from '../../ir/operation';
import { isConstant, type Value } from '../../ir/values';
import { foldOperation } from '../fold';
import { canCreatePoison, hasPoisonAnnotations, impliesPoison, isNeverPoison } from '../poison';
import type { Context } from './context';

export interface Substitution {
  readonly replacements: ReadonlyMap<Value, Value>;
  /** Whether the result must be poison exactly when the expression is, and not merely less so. */
  readonly exact: boolean;
  /** If given, it collects the instructions that must lose their flags for the result to be exact. */
  readonly flagged?: Instruction[];
}

const MAX_SUBSTITUTION_DEPTH = 3;
const MIXES_LANES = ['shufflevector', 'bitcast', 'extractelement', 'insertelement', 'call'];

export function substitute(
  value: Value,
  substitution: Substitution,
  cx: Context,
  depth = 0,
): Value | undefined {
  const { replacements, exact } = substitution;
  const direct = isConstant(value) ? undefined : replacements.get(value);
  if (direct || value.kind !== 'instruction' || depth === MAX_SUBSTITUTION_DEPTH) return direct;
  const operator = operatorOf(value);
  // A phi may hold the value of an earlier round of a loop, of which nothing is known.
  if (operator === 'phi' || operator === 'freeze' || operator === 'is.constant') return undefined;
  // With `nsz` it may be either zero, and its other users must see the same one.
  if (value.has(Flag.nsz) && (exact || !value.hasOneUse)) return undefined;
  const isByLane = [...replacements.keys()].some(({ type }) => type.kind === 'vector');
  if (isByLane && MIXES_LANES.includes(value.opcode) && !callsIntrinsic(value, 'laneWise')) {
    return undefined;
  }

  const original = value.operands;
  const operands = original.map(
    (operand) => substitute(operand, substitution, cx, depth + 1) ?? operand,
  );
  if (operands.every((operand, at) => operand === original[at])) return undefined;
  if (!cx.mayChooseUndef && operands.some(isUndefOrPoison)) return undefined;
  const result = exact
    ? simplifyExactly(value, operands, substitution, cx)
    : cx.simplify(applyTo(value, operands));
  return result === value ? undefined : result;
}

/** The few rules that never turn poison into something else. */
function simplifyExactly(
  inst: Instruction,
  operands: readonly Value[],
  { replacements, flagged }: Substitution,
  cx: Context,
): Value | undefined {
  const [a, b] = operands;
  if (isBinary(inst) && !isFloatOpcode(inst.opcode)) {
    const { opcode, type } = inst;
    if (isConstant(b) && isRightIdentity(opcode, b)) return a;
    if (isConstant(a) && inst.info.commutative && isRightIdentity(opcode, a)) return b;
    if (a === b && (opcode === 'and' || opcode === 'or')) {
      if (inst.has(Flag.disjoint)) flagged?.push(inst);
      return inst.has(Flag.disjoint) && !flagged ? undefined : a;
    }
    // The values that were compared are not poison, or the comparison would have been.
    const isCompared = [...replacements.values()].includes(a);
    if (a === b && isCompared && (opcode === 'sub' || opcode === 'xor')) return nullValue(type);
    const absorbing = opcode === 'or' ? allOnesValue(type) : nullValue(type);
    if (['and', 'or', 'mul'].includes(opcode) && operands.includes(absorbing)) {
      if ([...replacements.keys()].some((from) => impliesPoison(inst, from))) return absorbing;
    }
  }
  if (inst.opcode === 'getelementptr' && operands.length === 2 && b === nullValue(b.type)) {
    return a.type === inst.type ? a : undefined;
  }
  // Folding ignores flags, and so may give a value where the instruction gives poison.
  if (hasPoisonAnnotations(inst) && !flagged) return undefined;
  const folded = foldOperation(applyTo(inst, operands), cx.layout, cx.fn);
  if (folded && hasPoisonAnnotations(inst)) flagged?.push(inst);
  if (!folded || !canCreatePoison(inst)) return folded;
  return operatorOf(inst) === 'abs' && isNeverPoison(folded) ? folded : undefined;
}
