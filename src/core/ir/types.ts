/**
 * The types of the language. Each is made once, so `===` compares them. A named struct is the
 * exception that proves the rule: it is equal only to itself, whatever its fields.
 */
import { FLOAT_FORMATS, type FloatFormat, type FloatName } from '../numeric/float';
import { invariant } from '../support/invariant';

interface TypeBase<Kind extends string> {
  readonly kind: Kind;
  readonly id: number;
}

export type SimpleType = TypeBase<'void' | 'label' | 'metadata' | 'token' | 'x86_amx'>;

export interface IntegerType extends TypeBase<'integer'> {
  readonly width: number;
}

export interface FloatType extends TypeBase<'float'> {
  readonly format: FloatFormat;
}

export interface PointerType extends TypeBase<'pointer'> {
  readonly addressSpace: number;
}

export interface VectorType extends TypeBase<'vector'> {
  readonly element: Type;
  /** For a scalable vector, the length when `vscale` is 1. */
  readonly length: number;
  readonly scalable: boolean;
}

export interface ArrayType extends TypeBase<'array'> {
  readonly element: Type;
  readonly length: bigint;
}

export interface StructType extends TypeBase<'struct'> {
  /** `undefined` for a literal struct such as `{ i32, i1 }`; empty for a numbered one, `%0`. */
  readonly name: string | undefined;
  readonly fields: readonly Type[];
  readonly packed: boolean;
  readonly opaque: boolean;
}

export interface FunctionType extends TypeBase<'function'> {
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}

export interface TargetType extends TypeBase<'target'> {
  readonly name: string;
  readonly types: readonly Type[];
  readonly integers: readonly number[];
}

export type Type =
  | SimpleType
  | IntegerType
  | FloatType
  | PointerType
  | VectorType
  | ArrayType
  | StructType
  | FunctionType
  | TargetType;

export const MAX_INTEGER_WIDTH = 2 ** 23;

let lastId = 0;

/** Every field that any kind of type has. */
const BLANK = {
  kind: '',
  id: 0,
  width: undefined,
  format: undefined,
  addressSpace: undefined,
  element: undefined,
  length: undefined,
  scalable: undefined,
  name: undefined,
  fields: undefined,
  packed: undefined,
  opaque: undefined,
  result: undefined,
  parameters: undefined,
  variadic: undefined,
  types: undefined,
  integers: undefined,
};

/** At run time all types have one shape, so that the engine finds `kind` without a search. */
function newType<T extends Type>(fields: Omit<T, 'id'>): T {
  return Object.assign({ ...BLANK }, fields, { id: ++lastId }) as unknown as T;
}

/** A path through the parts of a type. It holds them weakly, so named structs can be collected. */
interface Trie {
  readonly types: Map<string | number, Type>;
  readonly next: WeakMap<Type, Trie>;
}

const newTrie = (): Trie => ({ types: new Map(), next: new WeakMap() });
const interned = newTrie();

function intern<T extends Type>(
  parts: readonly Type[],
  key: string | number,
  describe: () => Omit<T, 'id'>,
): T {
  let node = interned;
  for (const part of parts) {
    let child = node.next.get(part);
    if (!child) node.next.set(part, (child = newTrie()));
    node = child;
  }
  let type = node.types.get(key);
  if (!type) node.types.set(key, (type = newType<T>(describe())));
  return type as T;
}

const simpleType = (kind: SimpleType['kind']): SimpleType => newType({ kind });
export const VOID = simpleType('void');
export const LABEL = simpleType('label');
export const METADATA = simpleType('metadata');
export const TOKEN = simpleType('token');
export const X86_AMX = simpleType('x86_amx');

const integerTypes = new Map<number, IntegerType>();

export function integerType(width: number): IntegerType {
  let type = integerTypes.get(width);
  if (!type) integerTypes.set(width, (type = newType<IntegerType>({ kind: 'integer', width })));
  return type;
}

export function floatType(name: FloatName): FloatType {
  return intern([], name, () => ({ kind: 'float', format: FLOAT_FORMATS[name] }));
}

export function pointerType(addressSpace: number): PointerType {
  return addressSpace === 0 ? PTR : internPointer(addressSpace);
}

function internPointer(addressSpace: number): PointerType {
  return intern([], -1 - addressSpace, () => ({ kind: 'pointer', addressSpace }));
}

export const I1 = integerType(1);
export const I8 = integerType(8);
export const I32 = integerType(32);
export const I64 = integerType(64);
export const PTR = internPointer(0);

export function vectorType(element: Type, length: number, scalable = false): VectorType {
  const key = scalable ? -length : length;
  return intern([element], key, () => ({ kind: 'vector', element, length, scalable }));
}

export function arrayType(element: Type, length: bigint): ArrayType {
  return intern([element], `[${length}]`, () => ({ kind: 'array', element, length }));
}

export function structType(fields: readonly Type[], packed = false): StructType {
  return intern(fields, packed ? '<{}>' : '{}', () => {
    return { kind: 'struct', name: undefined, fields, packed, opaque: false };
  });
}

/** A new named struct. It is opaque until {@link setStructBody} gives it fields. */
export function namedStructType(name: string): StructType {
  return newType({ kind: 'struct', name, fields: [], packed: false, opaque: true });
}

export function setStructBody(type: StructType, fields: readonly Type[], packed: boolean): void {
  Object.assign(type, { fields, packed, opaque: false });
}

export function functionType(
  result: Type,
  parameters: readonly Type[],
  variadic = false,
): FunctionType {
  return intern([result, ...parameters], variadic ? '(...)' : '()', () => {
    return { kind: 'function', result, parameters, variadic };
  });
}

export function targetType(
  name: string,
  types: readonly Type[],
  integers: readonly number[],
): TargetType {
  const key = `target ${integers.join()} ${name}`;
  return intern(types, key, () => ({ kind: 'target', name, types, integers }));
}

/** A vector's element type; any other type is its own scalar. */
export function scalarType(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}

/** `scalar`, in a vector of the same length if `shape` is a vector. */
export function withScalarType(shape: Type, scalar: Type): Type {
  return shape.kind === 'vector' ? vectorType(scalar, shape.length, shape.scalable) : scalar;
}

/** The width of an integer or float, or of one in a vector. 0 for every other type. */
export function scalarWidth(type: Type): number {
  const scalar = scalarType(type);
  if (scalar.kind === 'integer') return scalar.width;
  return scalar.kind === 'float' ? scalar.format.width : 0;
}

/** The address space of a pointer, or of the pointers in a vector. */
export function addressSpaceOf(type: Type): number {
  const scalar = scalarType(type);
  return scalar.kind === 'pointer' ? scalar.addressSpace : 0;
}

/** Whether both are scalars, or both are vectors of one length. */
export function haveSameShape(a: Type, b: Type): boolean {
  if (a.kind !== 'vector' || b.kind !== 'vector') return a.kind !== 'vector' && b.kind !== 'vector';
  return a.length === b.length && a.scalable === b.scalable;
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

/** Whether an instruction or argument can have this type. */
export function isFirstClass(type: Type): boolean {
  if (type.kind === 'struct') return !type.opaque;
  return type.kind !== 'void' && type.kind !== 'function';
}

/** The types that `type` is directly made of. */
export function containedTypes(type: Type): readonly Type[] {
  switch (type.kind) {
    case 'vector':
    case 'array':
      return [type.element];
    case 'struct':
      return type.fields;
    case 'function':
      return [type.result, ...type.parameters];
    case 'target':
      return type.types;
    default:
      return [];
  }
}

/** The number of members of a struct, array or vector. */
export function memberCount(type: Type): number {
  if (type.kind === 'struct') return type.fields.length;
  return type.kind === 'array' || type.kind === 'vector' ? Number(type.length) : 0;
}

/** The type of one member of a struct, array or vector. */
export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields[index];
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}

/** The type that `extractvalue` reaches, or `undefined` if the indices lead nowhere. */
export function indexedType(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const index of indices) {
    if (!type || !isAggregate(type) || index >= memberCount(type)) return undefined;
    type = memberType(type, index);
  }
  return type;
}

/** Whether a phi, select or call of this type may have fast-math flags. */
export function canHaveFastMath(type: Type): boolean {
  let inner = type;
  if (type.kind === 'struct' && type.name === undefined && type.fields.length > 0) {
    if (type.fields.some((field) => field !== type.fields[0])) return false;
    inner = type.fields[0];
  } else {
    while (inner.kind === 'array') inner = inner.element;
  }
  return scalarType(inner).kind === 'float';
}

/** @internal Of a float, or of the floats in a vector. */
export function floatFormatOf(type: Type): FloatFormat {
  const scalar = scalarType(type);
  invariant(scalar.kind === 'float', 'only a float has a format');
  return scalar.format;
}
