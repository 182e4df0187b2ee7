/** The target-independent intrinsics: their signatures, and the names of their overloads. */
import {
  FUNCTION_ATTRIBUTES,
  INTRINSIC_ROWS,
  TARGET_PREFIXES,
  type IntrinsicName,
} from './intrinsics.generated';
import {
  floatType,
  functionType,
  haveSameShape,
  integerType,
  METADATA,
  PTR,
  scalarType,
  structType,
  TOKEN,
  vectorType,
  VOID,
  withScalarType,
  type FunctionType,
  type Type,
} from './types';

export type { IntrinsicName };

type WithoutPrefix<Name> = Name extends `llvm.${infer Rest}` ? Rest : never;

/** An intrinsic's name in a pattern: `umax`. `llvm.trunc` stays whole, unlike the cast. */
export type IntrinsicOperator = Exclude<WithoutPrefix<IntrinsicName>, 'trunc'> | 'llvm.trunc';

/**
 * A type in a signature is a plain one (`i32`, `ptr`), an overload that the caller chooses (`any`,
 * `anyint`, `anyfloat`, `anyptr`, `anyvector`, `anypointers:N`), or derived from overload N:
 * `same:N`, `element:N`, `shaped:N:i1` (as many i1 as N has elements), `part:N:4` (a quarter).
 */
type TypePattern = string;

export interface Intrinsic {
  /** Without the suffixes of any overload: `llvm.umax`. */
  readonly name: IntrinsicName;
  /** @internal */
  readonly operator: IntrinsicOperator;
  /** Whether its first two arguments may change places. */
  readonly commutative: boolean;
  readonly results: readonly TypePattern[];
  readonly parameters: readonly TypePattern[];
  readonly variadic: boolean;
  readonly isOverloaded: boolean;
  /** As they are written in the language. */
  readonly attributes: { fn: string; result: string; parameters: readonly string[] };
}

const isOverload = (pattern: TypePattern): boolean => pattern.startsWith('any');

// prettier-ignore
const COMMUTATIVE: readonly IntrinsicOperator[] = [
  'smin', 'smax', 'umin', 'umax', 'sadd.sat', 'uadd.sat', 'sadd.with.overflow', 'uadd.with.overflow',
  'smul.with.overflow', 'umul.with.overflow', 'smul.fix', 'umul.fix', 'smul.fix.sat', 'umul.fix.sat',
  'minnum', 'maxnum', 'minimum', 'maximum', 'minimumnum', 'maximumnum', 'fma', 'fmuladd',
];

export function operatorOfIntrinsic(name: IntrinsicName): IntrinsicOperator {
  return name === 'llvm.trunc' ? name : (name.slice('llvm.'.length) as IntrinsicOperator);
}

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map(
  INTRINSIC_ROWS.map(([name, resultText, parameterText, group, result, ...parameterAttributes]) => {
    const results = resultText.split(' ').filter(Boolean);
    const parameters = parameterText.split(' ').filter((word) => word !== '' && word !== '...');
    const operator = operatorOfIntrinsic(name);
    const intrinsic: Intrinsic = {
      name,
      operator,
      commutative: COMMUTATIVE.includes(operator),
      results,
      parameters,
      variadic: parameterText.endsWith('...'),
      isOverloaded: [...results, ...parameters].some(isOverload),
      attributes: { fn: FUNCTION_ATTRIBUTES[group], result, parameters: parameterAttributes },
    };
    return [name, intrinsic];
  }),
);

/** The intrinsic that a function of this name is an overload of. */
export function findIntrinsic(name: string): Intrinsic | undefined {
  if (!name.startsWith('llvm.')) return undefined;
  for (let end = name.length; end > 0; end = name.lastIndexOf('.', end - 1)) {
    const intrinsic = INTRINSICS.get(name.slice(0, end));
    if (intrinsic) return end === name.length || intrinsic.isOverloaded ? intrinsic : undefined;
  }
  return undefined;
}

/** Names that start with `llvm.` are reserved for intrinsics, known or not. */
export function isReserved({ name }: { readonly name: string }): boolean {
  return name.startsWith('llvm.');
}

/**
 * Whether the name is in a target's own family, such as `llvm.x86.`. irlab has no table of them.
 */
export function isTargetIntrinsicName(name: string): boolean {
  return name.startsWith('llvm.') && TARGET_PREFIXES.includes(name.split('.', 2)[1]);
}

function plainType(word: string): Type {
  if (word === 'ptr') return PTR;
  if (word === 'metadata') return METADATA;
  if (word === 'token') return TOKEN;
  return word === 'double' ? floatType('double') : integerType(Number(word.slice(1)));
}

/** The type for a pattern that is not itself an overload. `void` if there is none. */
function derivedType(pattern: TypePattern, overloads: readonly Type[]): Type {
  const [kind, index, detail] = pattern.split(':');
  const source = overloads[Number(index)];
  switch (kind) {
    case 'same':
      return source;
    case 'shaped':
      return withScalarType(source, plainType(detail));
    case 'element':
      return source.kind === 'vector' ? source.element : VOID;
    case 'part':
      if (source.kind !== 'vector' || source.length % Number(detail) !== 0) return VOID;
      return vectorType(source.element, source.length / Number(detail), source.scalable);
    default:
      return plainType(pattern);
  }
}

export function intrinsicType(intrinsic: Intrinsic, overloads: readonly Type[]): FunctionType {
  let used = 0;
  const concrete = (pattern: TypePattern): Type =>
    isOverload(pattern) ? overloads[used++] : derivedType(pattern, overloads);
  const results = intrinsic.results.map(concrete);
  const result = results.length > 1 ? structType(results) : (results[0] ?? VOID);
  return functionType(result, intrinsic.parameters.map(concrete), intrinsic.variadic);
}

function admits(pattern: TypePattern, type: Type, overloads: readonly Type[]): boolean {
  const [kind, index] = pattern.split(':');
  if (kind === 'anyint') return scalarType(type).kind === 'integer';
  if (kind === 'anyfloat') return scalarType(type).kind === 'float';
  if (kind === 'anyptr') return type.kind === 'pointer';
  if (kind === 'anyvector') return type.kind === 'vector';
  if (kind === 'any') return true;
  const isPointers = type.kind === 'vector' && type.element.kind === 'pointer';
  return isPointers && haveSameShape(type, overloads[Number(index)]);
}

/** The overloads that give the intrinsic this type, or `undefined` if none do. */
export function matchIntrinsic(intrinsic: Intrinsic, type: FunctionType): Type[] | undefined {
  const { result } = type;
  let results: readonly Type[] = result === VOID && intrinsic.results.length === 0 ? [] : [result];
  if (intrinsic.results.length > 1 && result.kind === 'struct') results = result.fields;
  const patterns = [...intrinsic.results, ...intrinsic.parameters];
  const types = [...results, ...type.parameters];
  if (types.length !== patterns.length) return undefined;

  const overloads = types.filter((_, at) => isOverload(patterns[at]));
  const fits = patterns.filter(isOverload).every((p, at) => admits(p, overloads[at], overloads));
  return fits && intrinsicType(intrinsic, overloads) === type ? overloads : undefined;
}

const FLOAT_SUFFIXES = {
  half: 'f16',
  bfloat: 'bf16',
  float: 'f32',
  double: 'f64',
  x86_fp80: 'f80',
  fp128: 'f128',
  ppc_fp128: 'ppcf128',
};

function suffixOf(type: Type): string {
  const suffixes = (types: readonly Type[]): string => types.map(suffixOf).join('');
  switch (type.kind) {
    case 'integer':
      return `i${type.width}`;
    case 'float':
      return FLOAT_SUFFIXES[type.format.name];
    case 'pointer':
      return `p${type.addressSpace}`;
    case 'vector':
      return `${type.scalable ? 'nx' : ''}v${type.length}${suffixOf(type.element)}`;
    case 'array':
      return `a${type.length}${suffixOf(type.element)}`;
    case 'struct':
      return type.name === undefined ? `sl_${suffixes(type.fields)}s` : `s_${type.name}s`;
    case 'function':
      return `f_${suffixes([type.result, ...type.parameters])}${type.variadic ? 'vararg' : ''}f`;
    case 'target':
      return `t${[type.name, ...type.types.map(suffixOf), ...type.integers].join('_')}t`;
    case 'void':
      return 'isVoid';
    case 'metadata':
      return 'Metadata';
    default:
      return type.kind.replace('_', '');
  }
}

/** `llvm.umax.i32` for `llvm.umax` on `i32`. */
export function overloadName(intrinsic: Intrinsic, overloads: readonly Type[]): string {
  return [intrinsic.name, ...overloads.map(suffixOf)].join('.');
}
