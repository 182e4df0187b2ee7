/** Arithmetic that reports overflow, and arithmetic that saturates. */
import { isInForce } from '../../../core/analysis/values/assumptions';
import { overflows } from '../../../core/analysis/values/implied-flags';
import { valueRange } from '../../../core/analysis/values/value-range';
import { callsIntrinsic, operatorsWith } from '../../../core/facts/intrinsics';
import { constantAggregate, integerOfType, poison } from '../../../core/ir/constants';
import { takeName } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { identityOf } from '../../../core/ir/fold';
import { intrinsicOf, is, type Instruction } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { I1, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { limitsOf, type Signedness } from '../../../core/numeric/range';
import { match, uniformConstant, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import { buildRangeTest } from '../shared/range-test';
import { rangeWithoutOverflow } from '../../../core/numeric/range-arithmetic';

interface Arithmetic {
  readonly opcode: 'add' | 'sub' | 'mul';
  readonly signedness: Signedness;
  /** The flag that promises that there is no overflow. */
  readonly flag: number;
}

/** The name tells it all: `sadd.with.overflow`, `usub.sat`. */
function arithmeticOf(call: Instruction): Arithmetic {
  const name = operatorOf(call);
  const opcode = name.slice(1, 4) as Arithmetic['opcode'];
  return name.startsWith('s')
    ? { opcode, signedness: 'signed', flag: Flag.nsw }
    : { opcode, signedness: 'unsigned', flag: Flag.nuw };
}

function isAssumedToFit(call: Instruction): boolean {
  const assumes = (user: Value): boolean =>
    is(user, 'call') && intrinsicOf(user) === 'llvm.assume' && isInForce(user, call);
  return call.users.some(
    (bit) =>
      match(bit, 'overflow(t)') &&
      bit.users.some((not) => match(not, '~x') && not.users.some(assumes)),
  );
}

const KNOWN_OVERFLOW = combine(operatorsWith('withOverflow'), (inst, cx) => {
  const { opcode, signedness, flag } = arithmeticOf(inst);
  const [x, y] = inst.operands;
  // Read as signed, a boolean 1 is -1.
  const isNeutral =
    uniformConstant(y) === uniformConstant(identityOf(opcode, y.type)) &&
    !(opcode === 'mul' && signedness === 'signed' && scalarWidth(y.type) === 1);
  const wraps =
    !isNeutral &&
    (overflows(opcode, signedness, x, y, cx.query) ?? (isAssumedToFit(inst) ? false : undefined));
  if (wraps === undefined) return false;
  return cx.replace(inst, why`${inst} ${wraps ? 'always' : 'never'} overflows`, (builder) => {
    const result = isNeutral ? x : builder.binary(opcode, x, y, '', wraps ? 0 : flag);
    if (!isNeutral) takeName(result, inst);
    const bit = integerOfType(withScalarType(x.type, I1), wraps);
    return builder.insertValue(constantAggregate(inst.type, [poison(x.type), bit]), result, [0]);
  });
});

export const WITH_OVERFLOW: Combines = [
  KNOWN_OVERFLOW,
  rules(`
    for ($f $flag) in (uadd.with.overflow nuw) (sadd.with.overflow nsw):
      $f(x +[$flag] C, D) = $f(x, C + D)    if C + D is $flag
      $f(x |[disjoint] C, D) = $f(x, C + D)    if C + D is $flag
    ssub.with.overflow(x, K) = sadd.with.overflow(x, -K)    if K != MIN`),
];

const OVERFLOW_BY_CONSTANT = combine(['extractvalue'], (inst, cx) => {
  const call = inst.operand(0);
  if (!is(call, 'call') || !call.hasOneUse || !callsIntrinsic(call, 'withOverflow')) return false;
  const [x, y] = call.operands;
  const constant = uniformInteger(y);
  if (inst.details.positions[0] !== 1 || constant === undefined) return false;
  const { opcode, signedness } = arithmeticOf(call);
  const range = rangeWithoutOverflow(opcode, signedness, constant, scalarWidth(x.type));
  return cx.replace(inst, why`${call} overflows unless ${x} is in ${range.toString()}`, (builder) =>
    builder.not(buildRangeTest(builder, x, range)),
  );
});

export const ONE_FIELD: Combines = [
  rules(`
    for $f in umul.with.overflow smul.with.overflow:
      result($f(x, -1)) = -x
      result($f(x, S)) = x << log2(S)    if S is a power of two
    for ($f $op) in (uadd +) (sadd +) (usub -) (ssub -) (umul *) (smul *):
      result({$f.with.overflow(x, y)}) = x $op y
    overflow({usub.with.overflow(x, y)}) = x <u y
    overflow({smul.with.overflow(a, b)}) = a & b    if a is a boolean
    overflow({umul.with.overflow(x, x)}) = x >u ~(-1 << (width(x) >>u 1))    if (width(x) & 1) == 0`),
  OVERFLOW_BY_CONSTANT,
];

const KNOWN_SATURATION = combine(operatorsWith('saturating'), (inst, cx) => {
  const { opcode, signedness, flag } = arithmeticOf(inst);
  const [x, y] = inst.operands;
  const wraps = overflows(opcode, signedness, x, y, cx.query);
  if (wraps === undefined) return false;
  if (!wraps) {
    return cx.replace(inst, why`${inst} never saturates`, (builder) =>
      builder.binary(opcode, x, y, '', flag),
    );
  }
  // A signed result leaves the range on the side of its first operand.
  const isLow =
    signedness === 'signed' ? valueRange(x, cx.query, 'signed').isNegative : opcode === 'sub';
  const limit = limitsOf(scalarWidth(inst.type), signedness)[isLow ? 0 : 1];
  return cx.replace(inst, why`${inst} always saturates`, () => integerOfType(inst.type, limit));
});

export const SATURATING: Combines = [
  KNOWN_SATURATION,
  rules(`
    usub.sat(K1 -[nuw] x, K2) = usub.sat(usub.sat(K1, K2), x)
    ssub.sat(x, K) = sadd.sat(x, -K)    if K != MIN

    // Two steps in one direction.
    uadd.sat(uadd.sat(x, C), D) = uadd.sat(x, uadd.sat(C, D))
    usub.sat(usub.sat(x, C), D) = usub.sat(x, uadd.sat(C, D))
    sadd.sat(sadd.sat(x, C), D) = sadd.sat(x, C + D)    if (C ^ D) >=s 0 and C + D is nsw`),
];
