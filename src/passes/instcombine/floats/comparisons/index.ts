/**
 * `fcmp`. A predicate that starts with `o` is false if an operand is a NaN, and one that starts with
 * `u` is true. Nothing tells -0.0 from 0.0.
 */
import { isConstant } from '../../../../core/ir/values';
import { combine, needing, type Combines } from '../../combine';
import { foldIntoSelect } from '../../shared/into-select';
import { intoPhiBesideConstant, ofSwappedPair } from '../../shared/over-selects';
import { SIGN_BIT_TESTS, SIGN_OF_COPY } from '../bits';
import { KEEP_FLOAT_EXTREMUM } from '../selects/extrema';
import { floatRules } from '../vocabulary';
import { BELOW_NORMAL, CLASS_TESTS } from './class-tests';
import { OF_A_CONVERSION } from './conversions';

const ALL = 'oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une';
/** One of each pair that mirror each other, for a rule whose two sides are alike. */
const UP_TO_MIRRORING = 'oeq olt ole one ord uno ueq ult ule une';

const CANONICAL = floatRules(`
  // A test for a NaN is written as a comparison with zero.
  for $P in uno ult une:
    x $P x = x uno[in place] 0.0
  for $P in ord oeq ole:
    x $P x = x ord[in place] 0.0
  for $P in ord uno:
    x $P y = x $P[in place, in order] 0.0    if y is never nan unless y is a positive zero unless x is a constant

  for $P in ${UP_TO_MIRRORING}:
    fneg(x) $P fneg(y) = x $P.swapped y
  for $P in ${ALL}:
    x $P fneg(x) = x $P[in place, in order] 0.0`);

const SPECIAL_BOUNDS = floatRules(`
  for $P in ${ALL}:
    x $P K = x $P[in place] 0.0    if K is a zero unless K is a positive zero

  // Nothing is beyond an infinity.
  for ($P $Q) in (olt one) (ole ord) (oge oeq) (ult une) (ugt uno) (uge ueq):
    x $P inf = x $Q[in place] inf
    x $P.swapped -inf = x $Q[in place] -inf`);

const INTO_SELECT = needing(
  ['select'],
  combine(['fcmp'], (inst, cx) => isConstant(inst.right) && foldIntoSelect(inst, inst.left, cx)),
);

const AGAINST_ZERO = floatRules(`
  for $P in oeq one ueq une:
    (c ? fneg(x) : x) $P 0.0 = x $P[in place] 0.0
    (c ? x : fneg(x)) $P 0.0 = x $P[in place] 0.0

  // A difference is zero only for equal numbers, thanks to subnormals. But inf - inf is a NaN.
  for $P in ogt olt one ueq uge ule:
    t@{x fsub y} $P 0.0 = x $P[in place, flags of it but ninf, ninf of t, nnan of t] y
      if x is of a type with subnormals
  for $P in ugt ult une oeq oge ole:
    t@{x fsub y} $P 0.0 = x $P[in place, flags of it but ninf, ninf of t, nnan of t] y
      if x is of a type with subnormals
      and either t has nnan or t has ninf or x is never infinite or y is never infinite

  // Without infinities, a quotient has the product of the signs. A smaller F could round it to zero.
  for $P in ogt oge olt ole:
    (F fdiv[ninf] x) $P[ninf] 0.0 = x $P 0.0
      if F oge 1.0 and x is of a type with subnormals
    (F fdiv[ninf] x) $P[ninf] 0.0 = x $P.swapped 0.0
      if F ole -1.0 and x is of a type with subnormals

  for ($P $Q) in (ogt one) (ugt une) (ole oeq) (ule ueq) (oge ord) (ult uno) (oeq oeq) (ueq ueq) (one one) (une une) (ord ord) (uno uno):
    fabs(x) $P 0.0 = x $Q[in place] 0.0

  // The root of a negative number is a NaN.
  for ($P $Q) in (ogt ogt) (oge oge) (oeq oeq) (ole oeq) (one ogt) (ord oge) (ult ult) (ule ule) (une une) (ugt une) (ueq ule) (uno ult):
    t@sqrt(x) $P 0.0 = x $Q[in place, flags of it but ninf, ninf of t it] 0.0`);

const THROUGH_OPERATIONS = floatRules(
  `
  for ($low $high) in (floor(x) x) (x ceil(x)):
    $low ole $high = x ord 0.0
    $low ugt $high = x uno 0.0
    $low ogt $high = false
    $low ule $high = true

  for $P in ${ALL}:
    fneg(x) $P K = x $P.swapped fneg(K)
    (x fadd F) $P y = x $P y    if F is a zero
    // Widening is exact.
    fpext(x) $P F = x $P fptrunc(F to x)
      if fpext(fptrunc(F to x) to F) oeq F and fptrunc(F to x) is not subnormal
    canonicalize(x) $P x = x $P x
  for $P in ${UP_TO_MIRRORING}:
    fpext(x) $P fpext(y) = x $P y
    canonicalize(x) $P canonicalize(y) = x $P y
  for ($P $Q) in (one ord) (ueq uno):
    fpext(x) $P F = x $Q[] 0.0    if fpext(fptrunc(F to x) to F) one F
  fpext(x) oeq F = false    if fpext(fptrunc(F to x) to F) one F
  fpext(x) une F = true     if fpext(fptrunc(F to x) to F) one F`,
  { phrases: { 'is subnormal': { meaning: 'is.fpclass(v, 144)' } } },
);

export const FLOAT_COMPARISONS: Combines = [
  CANONICAL,
  ofSwappedPair(['fcmp']),
  KEEP_FLOAT_EXTREMUM,
  SPECIAL_BOUNDS,
  SIGN_BIT_TESTS,
  AGAINST_ZERO,
  INTO_SELECT,
  intoPhiBesideConstant(['fcmp']),
  OF_A_CONVERSION,
  BELOW_NORMAL,
  THROUGH_OPERATIONS,
  SIGN_OF_COPY,
  CLASS_TESTS,
];
