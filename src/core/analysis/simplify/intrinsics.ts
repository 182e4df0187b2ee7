/** Calls, above all those of the integer intrinsics. */
import { operatorsWith } from '../../facts/intrinsics';
import {
  allOnesValue,
  constantAggregate,
  integerOfType,
  isUndefOrPoison,
  nullValue,
  poison,
} from '../../ir/constants';
import { is } from '../../ir/instruction';
import { match, type Bindings } from '../../pattern/match';
import { operatorOf, type Operator } from '../../ir/operation';
import { scalarWidth, VOID } from '../../ir/types';
import { allOnes, signedMin } from '../../numeric/integer';
import { isNullPointerValid } from '../pointers';
import { vscaleRange } from '../values/intrinsic-range';
import { knownBits } from '../values/known-bits';
import { splatSource } from '../values/lanes';
import { isKnownPowerOfTwo } from '../values/power-of-two';
import { eitherWay, identities, identity, rule, type Rule } from './rule';

const CHECKED = operatorsWith('withOverflow');
/** These fold to poison too, though `opt` does not follow poison through them. */
const ALSO_POISONED: readonly Operator[] = [
  'fabs',
  'fma',
  'fmuladd',
  'launder.invariant.group',
  'strip.invariant.group',
];
const STRICT = [...operatorsWith('propagatesPoison'), ...ALSO_POISONED];

/** `limit` always wins, and `opposite` always loses. */
function extremeRules(name: string, other: string, limit: string, opposite: string): Rule[] {
  const order = `${name[0]}${name.endsWith('max') ? 'ge' : 'le'}` as 'sge';
  return [
    ...identities(`
      ${name}(x, x) = x
      ${name}(x, undef) = ${limit}
      ${name}(x, ${limit}) = ${limit}
      ${name}(x, ${opposite}) = x
      ${name}(${name}(x, y), x) = ${name}(x, y)
      ${name}(${other}(x, y), x) = x`),
    ...['smax', 'smin', 'umax', 'umin'].flatMap((any) => [
      identity(`${name}(${name}(x, y), ${any}(x, y)) = ${name}(x, y)`),
      identity(`${name}(${other}(x, y), ${any}(x, y)) = ${any}(x, y)`),
    ]),
    rule(name, 'it is known which operand wins', ({ operands }, cx) =>
      eitherWay(operands, (a, b) =>
        cx.withoutChoosingUndef().proves(order, a, b) ? a : undefined,
      ),
    ),
  ];
}

const isWholeTurn = ({ x, C }: Bindings): boolean => C % BigInt(scalarWidth(x.type)) === 0n;
const isUnscaled = ({ C, D, x }: Bindings): boolean => D < scalarWidth(x.type) - 1 && C === 1n << D;

const BITS: readonly Rule[] = [
  ...identities(`
    bswap(bswap(x)) = x
    bitreverse(bitreverse(x)) = x
    bswap(undef) = undef
    bitreverse(undef) = undef
    ctpop(undef) = 0
    abs(abs(x)) = abs(x)
    cttz(1 << x) = x
    ctlz(MIN >>u x) = x
    fshl(undef, undef) = undef
    fshr(undef, undef) = undef
    fshl(x, y, undef) = x
    fshr(x, y, undef) = y
    fshl(0, 0) = 0
    fshr(0, 0) = 0
    fshl(-1, -1) = -1
    fshr(-1, -1) = -1`),
  identity('fshl(x, y, C) = x', 'C is a multiple of the width', isWholeTurn),
  identity('fshr(x, y, C) = y', 'C is a multiple of the width', isWholeTurn),
  identity('ctpop(x) = 1', 'x is a power of two', ({ x }, cx) => isKnownPowerOfTwo(x, cx)),
  identity('ctpop(x) = x', 'x is 0 or 1', ({ x }, cx) => knownBits(x, cx).possibleOnes <= 1n),
  identity('ctlz(C >>u x) = x', 'C is negative', ({ x, C }) => C >= signedMin(scalarWidth(x.type))),
  identity('ctlz(C >>s x) = 0', 'C is negative', ({ x, C }) => C >= signedMin(scalarWidth(x.type))),
];

const SATURATING: readonly Rule[] = [
  ...identities(`
    uadd.sat(x, -1) = -1
    usub.sat(0, x) = 0
    usub.sat(x, -1) = 0`),
  ...['u', 's'].flatMap((s) =>
    identities(`
    ${s}add.sat(x, undef) = -1
    ${s}add.sat(x, 0) = x
    ${s}sub.sat(x, x) = 0
    ${s}sub.sat(x, undef) = 0
    ${s}sub.sat(undef, x) = 0
    ${s}sub.sat(x, 0) = x`),
  ),
  ...['smul.fix', 'smul.fix.sat'].flatMap((name) => [
    identity(`${name}(x, 0) = 0`),
    identity(`${name}(x, undef) = 0`),
    identity(`${name}(x, C, D) = x`, 'C is 1 at the scale D', isUnscaled),
  ]),
  rule(CHECKED.join(' '), 'the result is known, and does not overflow', (operation, cx) => {
    const { type, operands } = operation;
    const [a, b] = operands;
    const name = operatorOf(operation).slice(1, 4);
    const hasUndef = cx.mayChooseUndef && [a, b].some(isUndefOrPoison);
    if (name === 'add' && hasUndef && type.kind === 'struct') {
      return constantAggregate(type, [allOnesValue(a.type), nullValue(type.fields[1])]);
    }
    const isZero =
      name === 'sub' ? a === b : name === 'mul' && [a, b].some((factor) => match(factor, '0'));
    return hasUndef || isZero ? nullValue(type) : undefined;
  }),
];

function threeWay(s: 'u' | 's'): Rule {
  return rule(
    `${s}cmp`,
    'it is known how the operands compare',
    ({ type, operands: [a, b] }, cx) => {
      const outcome = ([`${s}lt`, 'eq', `${s}gt`] as const).findIndex((order) =>
        cx.proves(order, a, b),
      );
      return outcome < 0 ? undefined : integerOfType(type, outcome - 1);
    },
  );
}

const POINTERS: readonly Rule[] = [
  ...identities(`
    ptrmask(undef, y) = 0
    ptrmask(0, y) = 0
    ptrmask(x, -1) = x
    ptrmask(x, undef) = x
    ptrmask(x, ptrtoint(x)) = x
    ptrmask(ptrmask(x, y), y) = ptrmask(x, y)`),
  identity(
    'ptrmask(x, C) = x',
    'C clears only bits that are 0',
    ({ x, C }, cx, { operands: [, mask] }) => {
      const cleared = allOnes(scalarWidth(mask.type)) ^ C;
      return (knownBits(x, cx).possibleOnes & cleared) === 0n;
    },
  ),
  ...['launder', 'strip'].flatMap((verb) => [
    identity(`${verb}.invariant.group(undef) = undef`),
    identity(
      `${verb}.invariant.group(0) = 0`,
      'nothing lives at null',
      (_, cx, { type }) => !isNullPointerValid(type, cx.fn),
    ),
  ]),
];

/** A lane of poison is not like the others, and would end up in another place. */
function hasEqualLanes({ x }: Bindings): boolean {
  if (is(x, 'shufflevector')) return new Set(x.details.positions).size === 1;
  return splatSource(x) !== undefined;
}

export const INTRINSIC_RULES: readonly Rule[] = [
  rule('call', 'calling that address is undefined', ({ type, operands }, cx) => {
    const callee = operands[operands.length - 1];
    const isNull = callee.kind === 'zero' && !isNullPointerValid(callee.type, cx.fn);
    return type !== VOID && (isNull || isUndefOrPoison(callee)) ? poison(type) : undefined;
  }),
  rule(STRICT.join(' '), 'an argument is poison', ({ type, operands }) =>
    operands.some(({ kind }) => kind === 'poison') ? poison(type) : undefined,
  ),
  ...extremeRules('smax', 'smin', 'MAX', 'MIN'),
  ...extremeRules('smin', 'smax', 'MIN', 'MAX'),
  ...extremeRules('umax', 'umin', '-1', '0'),
  ...extremeRules('umin', 'umax', '0', '-1'),
  ...BITS,
  ...SATURATING,
  threeWay('u'),
  threeWay('s'),
  ...POINTERS,
  identity('arithmetic.fence(t@arithmetic.fence(x)) = t'),
  identity('vector.reverse(vector.reverse(x)) = x'),
  identity('vector.reverse(x) = x', 'all its lanes are alike', hasEqualLanes),
  identity('vector.extract(vector.insert(y, x, 0), 0) = x'),
  identity('vector.insert(x, vector.extract(x, 0), 0) = x'),
  identity('vector.insert(undef, vector.extract(x, 0), 0) = x'),
  rule('vscale', 'the vscale_range of the function allows one value', ({ type }, cx) => {
    const value = vscaleRange(cx.fn, scalarWidth(type)).onlyValue;
    return value === undefined ? undefined : integerOfType(type, value);
  }),
];
