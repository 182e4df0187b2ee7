/** Intrinsics that move bits about: `bswap`, `bitreverse` and the funnel shifts. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { isUndefOrPoison, nullValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { scalarWidth } from '../../../core/ir/types';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { isImmediate } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import { reversals } from '../logic/reversals';
import { demandedBits, demandOperandBits } from '../shared/demanded-bits';

const SWAP_OF_ONE_BYTE = combine(['bswap'], (inst, cx) => {
  const x = inst.operand(0);
  const { leadingZeros, trailingZeros, width } = knownBits(x, cx.query);
  const [above, below] = [leadingZeros & ~7, trailingZeros & ~7];
  if (width - above - below !== 8) return false;
  const formula = above > below ? 'x <<[nuw] C' : 'x >>u[exact] C';
  return cx.replace(inst, why`Only one byte of ${x} can be set, so a shift will do`, (builder) =>
    buildFormula(builder, formula, { x, C: BigInt(Math.abs(above - below)) }),
  );
});

export const REVERSALS: Combines = [
  rules(`
    bitreverse(zext(c)) = c ? MIN : 0    if c is a boolean
    for $y in y K:
      bswap({x << $y}) = bswap(x) >>u $y     if ($y & 7) == 0
      bswap({x >>u $y}) = bswap(x) << $y     if ($y & 7) == 0`),
  SWAP_OF_ONE_BYTE,
  rules(`
    bswap(t@(trunc(bswap(x)))) = trunc(x >>u (width(x) - width(t)))

    // Two reversals cancel, and logic does not care where a bit is.
    for $f in bswap bitreverse:
      for $op in logic:
        $f({$f(x) $op[in order] $f(y)}) = x $op y
        $f({{$f(x)} $op[in order] y}) = x $op $f(y)
        $f({x $op[in order] {$f(y)}}) = $f(x) $op y`),
  reversals(['bswap']),
];

/** The amount counts modulo the width. */
const DEMAND_AMOUNT = combine(['fshl', 'fshr'], (inst, cx) => {
  const width = BigInt(scalarWidth(inst.type));
  return isPowerOfTwo(width) && demandOperandBits(inst, 2, width - 1n, cx);
});

const UNDEFINED_HALF = combine(['fshl'], (inst, cx) => {
  const index = inst.args.findIndex(isUndefOrPoison);
  if (index < 0 || !isImmediate(inst.operand(2))) return false;
  return cx.change(inst, why`The undefined half of ${inst} may as well be zero`, () =>
    setOperand(inst, index, nullValue(inst.type)),
  );
});

export const FUNNEL_SHIFTS: Combines = [
  UNDEFINED_HALF,
  rules(`
    for $f in fshl fshr:
      $f(x, y, K) = $f[in place](x, y, K %u width(x))    unless K <u width(x)
    fshr(x, y, K) = fshl(x, y, width(x) - K)    if K != 0 and K <u width(x)
    fshl(x, 0, K) = x << K                      if K <u width(x)
    fshl(0, x, K) = x >>u (width(x) - K)        if K != 0 and K <u width(x)
    fshl(x, x, 8) = bswap(x)    if width(x) == 16
    fshl(t@(fshl(x, x, C)), t, D) = fshl(x, x, C + D)    if C <u width(x) and D <u width(x)

    // A rotation by -y is one the other way, where the width divides the range of y.
    fshl(x, x, -y) = fshr(x, x, y)    if (width(x) & (width(x) - 1)) == 0
    fshr(x, x, -y) = fshl(x, x, y)    if (width(x) & (width(x) - 1)) == 0
    fshl(x, 0, y) = x << (y & (width(x) - 1))    if (width(x) & (width(x) - 1)) == 0`),
  reversals(['fshl']),
  demandedBits(['fshl', 'fshr']),
  DEMAND_AMOUNT,
];
