/**
 * What is true of intrinsics beyond their signatures and attributes, which are in
 * `core/ir/intrinsics.ts`. Whether one commutes is there too, since patterns need it; whether it is
 * speculatable is an attribute.
 *
 *   if (callsIntrinsic(inst, 'assumeLike')) continue;
 */
import { intrinsicOf } from '../ir/instruction';
import {
  INTRINSICS,
  operatorOfIntrinsic,
  type IntrinsicName,
  type IntrinsicOperator,
} from '../ir/intrinsics';
import type { Value } from '../ir/values';
import type { MathName } from './library/math';

type Prefix<Name> = Name extends `${infer Head}.${infer Rest}`
  ? Head | `${Head}.${Prefix<Rest>}`
  : never;

/** One intrinsic, or with `llvm.lifetime.*` all whose names start so. */
export type IntrinsicPattern = IntrinsicName | `${Prefix<IntrinsicName>}.*`;

/** A set to ask the result of `intrinsicOf` about, which may be `undefined`. */
export type IntrinsicSet = ReadonlySet<IntrinsicName | undefined>;

const ALL_NAMES = [...INTRINSICS.values()].map(({ name }) => name);

/** For a list that only one pass needs. A misspelt name is a type error. */
export function intrinsicSet(...patterns: readonly IntrinsicPattern[]): IntrinsicSet {
  const membersOf = (pattern: IntrinsicPattern): IntrinsicName[] => {
    if (!pattern.endsWith('*')) return [pattern as IntrinsicName];
    return ALL_NAMES.filter((name) => name.startsWith(pattern.slice(0, -1)));
  };
  return new Set(patterns.flatMap(membersOf));
}

type List = readonly IntrinsicPattern[];

const EXTREMA: List = ['llvm.smin', 'llvm.smax', 'llvm.umin', 'llvm.umax'];

// prettier-ignore
const WITH_OVERFLOW: List = [
  'llvm.sadd.with.overflow', 'llvm.ssub.with.overflow', 'llvm.smul.with.overflow',
  'llvm.uadd.with.overflow', 'llvm.usub.with.overflow', 'llvm.umul.with.overflow',
];

const SATURATING: List = ['llvm.sadd.sat', 'llvm.ssub.sat', 'llvm.uadd.sat', 'llvm.usub.sat'];

// prettier-ignore
const FLOAT_EXTREMA: List = [
  'llvm.minnum', 'llvm.minimum', 'llvm.minimumnum', 'llvm.maxnum', 'llvm.maximum', 'llvm.maximumnum',
];

// prettier-ignore
const ROUNDINGS: List = [
  'llvm.floor', 'llvm.ceil', 'llvm.trunc', 'llvm.round', 'llvm.roundeven', 'llvm.rint',
  'llvm.nearbyint',
];

/** These both work lane by lane and propagate poison. */
// prettier-ignore
const ARITHMETIC: List = [
  ...EXTREMA, ...WITH_OVERFLOW, ...SATURATING, ...ROUNDINGS,
  'llvm.abs', 'llvm.scmp', 'llvm.ucmp', 'llvm.bitreverse', 'llvm.bswap', 'llvm.ctlz', 'llvm.ctpop',
  'llvm.cttz', 'llvm.fshl', 'llvm.fshr', 'llvm.smul.fix', 'llvm.smul.fix.sat', 'llvm.umul.fix',
  'llvm.umul.fix.sat', 'llvm.sin', 'llvm.cos', 'llvm.tan', 'llvm.asin', 'llvm.acos', 'llvm.atan',
  'llvm.atan2', 'llvm.sinh', 'llvm.cosh', 'llvm.tanh', 'llvm.sincos', 'llvm.sincospi', 'llvm.exp',
  'llvm.exp2', 'llvm.exp10', 'llvm.log', 'llvm.log2', 'llvm.log10', 'llvm.pow', 'llvm.powi',
  'llvm.sqrt', 'llvm.frexp', 'llvm.modf', 'llvm.canonicalize', 'llvm.is.fpclass', 'llvm.lrint',
  'llvm.llrint',
];

// prettier-ignore
const ASSUME_LIKE: List = [
  'llvm.assume', 'llvm.sideeffect', 'llvm.pseudoprobe', 'llvm.dbg.*', 'llvm.invariant.*',
  'llvm.lifetime.*', 'llvm.experimental.noalias.scope.decl', 'llvm.objectsize',
  'llvm.ptr.annotation', 'llvm.var.annotation',
];

// prettier-ignore
const PROPERTIES = {
  /** The least or greatest of two integers. */
  extremum: intrinsicSet(...EXTREMA),
  floatExtremum: intrinsicSet(...FLOAT_EXTREMA),
  /** Gives a result, and whether it overflowed. */
  withOverflow: intrinsicSet(...WITH_OVERFLOW),
  /** A sum or difference that stops at the limits of its type. */
  saturating: intrinsicSet(...SATURATING),
  /** Rounds a float to a whole number. */
  rounding: intrinsicSet(...ROUNDINGS),
  /** A float operation that names its rounding mode and its exceptions. */
  constrained: intrinsicSet('llvm.experimental.constrained.*'),

  /** Each lane of the result depends only on the same lane of the arguments. */
  laneWise: intrinsicSet(
    ...ARITHMETIC, ...FLOAT_EXTREMA, 'llvm.fabs', 'llvm.copysign', 'llvm.fma', 'llvm.fmuladd',
    'llvm.fptosi.sat', 'llvm.fptoui.sat', 'llvm.ldexp', 'llvm.lround', 'llvm.llround',
  ),
  /** Its result is poison if any argument is. */
  propagatesPoison: intrinsicSet(...ARITHMETIC, 'llvm.sshl.sat', 'llvm.ushl.sat', 'llvm.ptrmask'),
  /** It gives poison only if its second argument asks for that. */
  poisonOnRequest: intrinsicSet('llvm.ctlz', 'llvm.cttz', 'llvm.abs'),

  lifetimeMarker: intrinsicSet('llvm.lifetime.*'),
  /** Like `llvm.assume`, it tells the optimizer something and becomes no machine code. */
  assumeLike: intrinsicSet(...ASSUME_LIKE),
  /** It costs nothing: it becomes no machine code, or is replaced before any is made. */
  free: intrinsicSet(
    ...ASSUME_LIKE, 'llvm.allow.*', 'llvm.annotation', 'llvm.arithmetic.fence', 'llvm.is.constant',
    'llvm.launder.invariant.group', 'llvm.strip.invariant.group', 'llvm.threadlocal.address',
    'llvm.experimental.gc.relocate', 'llvm.experimental.gc.result',
    'llvm.experimental.widenable.condition', 'llvm.ssa.copy', 'llvm.coro.align', 'llvm.coro.alloc',
    'llvm.coro.begin', 'llvm.coro.begin.custom.abi', 'llvm.coro.end', 'llvm.coro.frame',
    'llvm.coro.free', 'llvm.coro.size', 'llvm.coro.subfn.addr', 'llvm.coro.suspend',
  ),
  /** It claims to write memory only so that it is neither deleted nor moved. */
  pretendsToWrite: intrinsicSet(
    'llvm.assume', 'llvm.allow.runtime.check', 'llvm.allow.ubsan.check',
    'llvm.experimental.noalias.scope.decl', 'llvm.pseudoprobe',
  ),
  /** It claims a side effect, but may go if its result is unused. */
  removableIfUnused: intrinsicSet(
    'llvm.stacksave', 'llvm.launder.invariant.group', 'llvm.allow.runtime.check',
    'llvm.allow.ubsan.check', 'llvm.ptrauth.auth', 'llvm.ptrauth.resign',
  ),
  /** Its result is its first argument under another name. */
  returnsItsPointer: intrinsicSet('llvm.launder.invariant.group', 'llvm.strip.invariant.group'),
  /** Its arguments must name a particular global, alloca or constant. */
  needsFixedArguments: intrinsicSet(
    'llvm.lifetime.*', 'llvm.threadlocal.address', 'llvm.gcroot', 'llvm.localescape',
    'llvm.localrecover', 'llvm.stackprotector', 'llvm.eh.typeid.for', 'llvm.init.trampoline',
    'llvm.icall.branch.funnel', 'llvm.instrprof.*', 'llvm.load.relative', 'llvm.coro.id',
    'llvm.coro.id.*', 'llvm.coro.prepare.*', 'llvm.coro.await.*', 'llvm.coro.async.*',
  ),
  /** It means the frame of the function that it stands in, which therefore cannot be inlined. */
  tiedToFrame: intrinsicSet('llvm.va_start', 'llvm.localescape', 'llvm.icall.branch.funnel'),
  /** It becomes an ordinary call of a runtime's function. */
  staysCall: intrinsicSet('llvm.objc.*'),
};

export type IntrinsicProperty = keyof typeof PROPERTIES;

export function intrinsicsWith(property: IntrinsicProperty): IntrinsicSet {
  return PROPERTIES[property];
}

/** The same, as patterns and rules name them. */
export function operatorsWith(property: IntrinsicProperty): IntrinsicOperator[] {
  return ALL_NAMES.filter((name) => PROPERTIES[property].has(name)).map(operatorOfIntrinsic);
}

/** Whether the value is a call of an intrinsic with this property. */
export function callsIntrinsic(value: Value, property: IntrinsicProperty): boolean {
  const name = intrinsicOf(value);
  return name !== undefined && PROPERTIES[property].has(name);
}

const OTHER_NAMES: Partial<Record<MathName, IntrinsicName>> = {
  fmin: 'llvm.minnum',
  fmax: 'llvm.maxnum',
  fminimum_num: 'llvm.minimumnum',
  fmaximum_num: 'llvm.maximumnum',
};

/** These give their second result through a pointer, and their namesakes in a struct. */
const OTHER_SIGNATURES: readonly MathName[] = ['frexp', 'modf', 'sincos'];

/** The intrinsic that computes what a function of C's library does, but never sets `errno`. */
export function intrinsicForMath(family: MathName): IntrinsicName | undefined {
  if (OTHER_SIGNATURES.includes(family)) return undefined;
  return OTHER_NAMES[family] ?? INTRINSICS.get(`llvm.${family}`)?.name;
}
