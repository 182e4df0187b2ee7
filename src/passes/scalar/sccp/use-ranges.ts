/** What the ranges allow, for an instruction that is not a constant. */
import { rangeOf as rangeOfState, type LatticeValue } from '../../../core/analysis/lattice/value';
import { constantRange } from '../../../core/analysis/values/value-range';
import { Builder } from '../../../core/ir/builder';
import { createBinary, createCast } from '../../../core/ir/create';
import { setFlags, takeName } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { isBinary, isCast, type Instruction } from '../../../core/ir/instruction';
import { match } from '../../../core/pattern/match';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, type Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { canWrap, rangesOverflow, resizeRange } from '../../../core/numeric/range-arithmetic';
import { replaceAndErase } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

type Ranges = (value: Value) => IntegerRange;

export function mayUseRanges(inst: Instruction): boolean {
  return isBinary(inst) || isCast(inst) || (inst.opcode === 'getelementptr' && !inst.has(Flag.nuw));
}

export function useRanges(
  inst: Instruction,
  stateAt: (use: Use) => LatticeValue,
  cx: PassContext<unknown>,
): void {
  const rangeOf: Ranges = (operand) => {
    const use = inst.operandUses.find(({ value }) => value === operand);
    if (isConstant(operand) || !use) return constantRange(operand);
    return rangeOfState(stateAt(use), operand.type);
  };
  if (!makeUnsigned(inst, rangeOf, cx) && !addFlags(inst, rangeOf, cx)) {
    dropMask(inst, rangeOf, cx);
  }
}

const UNSIGNED_CASTS = { sext: 'zext', sitofp: 'uitofp' } as const;
const UNSIGNED_OPERATIONS = { ashr: 'lshr', sdiv: 'udiv', srem: 'urem' } as const;

/** Where signs cannot matter, the unsigned operation is cheaper and easier to reason about. */
function makeUnsigned(inst: Instruction, rangeOf: Ranges, cx: PassContext<unknown>): boolean {
  let create: () => Instruction;
  const signed = inst.operands.slice(0, inst.opcode === 'ashr' ? 1 : 2);
  if (inst.opcode === 'sext' || inst.opcode === 'sitofp') {
    create = () => createCast(UNSIGNED_CASTS[inst.opcode], inst.value, inst.type, Flag.nneg);
  } else if (inst.opcode === 'ashr' || inst.opcode === 'sdiv' || inst.opcode === 'srem') {
    create = () =>
      createBinary(UNSIGNED_OPERATIONS[inst.opcode], inst.left, inst.right, inst.flags);
  } else {
    return false;
  }
  if (!signed.every((operand) => rangeOf(operand).isNonNegative)) return false;
  const verb = signed.length === 1 ? 'is' : 'are';
  cx.rewrite(
    why`Made the ${inst.opcode} ${inst} unsigned, because ${signed} ${verb} never negative`,
    () => {
      const unsigned = new Builder(inst).add(create());
      takeName(unsigned, inst);
      replaceAndErase(inst, unsigned);
    },
  );
  return true;
}

/** The flags that the ranges justify. */
function provenFlags(inst: Instruction, rangeOf: Ranges): number {
  const when = (flag: number, holds: boolean): number => (holds ? flag : 0);
  if (isBinary(inst) && canWrap(inst.opcode)) {
    const { opcode } = inst;
    const [a, whole] = inst.operands.map(rangeOf);
    // A shift by the width or more is poison with any flags.
    const amounts = IntegerRange.halfOpen(a.width, 0n, BigInt(a.width));
    const b = opcode === 'shl' ? whole.intersect(amounts) : whole;
    if (opcode === 'shl' && b.isEmpty) return Flag.nuw | Flag.nsw;
    const fits = (reading: 'signed' | 'unsigned'): boolean =>
      rangesOverflow(opcode, a, b, reading) === false;
    return when(Flag.nuw, fits('unsigned')) | when(Flag.nsw, fits('signed'));
  }
  if (inst.opcode === 'trunc') {
    const range = rangeOf(inst.value);
    const fits = (cast: 'zext' | 'sext'): boolean =>
      resizeRange(cast, IntegerRange.full(scalarWidth(inst.type)), range.width).contains(range);
    return when(Flag.nuw, fits('zext')) | when(Flag.nsw, fits('sext'));
  }
  if (isCast(inst) && inst.info.flags & Flag.nneg) {
    return when(Flag.nneg, rangeOf(inst.value).isNonNegative);
  }
  if (inst.opcode !== 'getelementptr' || !inst.has(Flag.nusw)) return 0;
  const goesUp = inst.indices.every((index) => rangeOf(index).isNonNegative);
  return when(Flag.nuw, goesUp);
}

function addFlags(inst: Instruction, rangeOf: Ranges, cx: PassContext<unknown>): boolean {
  const added = provenFlags(inst, rangeOf) & ~inst.flags;
  if (added === 0) return false;
  const words = (['nuw', 'nsw', 'nneg'] as const).filter((word) => added & Flag[word]).join(' ');
  const subject = inst.operands.find(
    (operand) => operand.kind !== 'int' && scalarType(operand.type).kind === 'integer',
  );
  const evidence: Reason = subject
    ? why`${subject} is ${rangeOf(subject).toString()}`
    : why`no index is negative`;
  cx.rewrite(why`Marked ${inst} ${words}, because ${evidence}`, () =>
    setFlags(inst, inst.flags | added),
  );
  return true;
}

function dropMask(inst: Instruction, rangeOf: Ranges, cx: PassContext<unknown>): void {
  const masked = inst.opcode === 'and' && match(inst, 'x & C', { x: inst.left });
  if (!masked || !isPowerOfTwo(masked.C + 1n)) return;
  const range = rangeOf(masked.x);
  if (range.bounds('unsigned')[1] > masked.C) return;
  const reason = why`${inst} is ${masked.x}, which is ${range.toString()} and so fits in the mask`;
  cx.rewrite(reason, () => replaceAndErase(inst, masked.x));
}
