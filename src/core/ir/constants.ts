/**
 * Constants. Each is canonical from creation and made once, so `===` compares them: an array of
 * zeros is `zeroinitializer`, an array of bytes is `c"..."`, a vector of one value is a splat.
 */
import { encodeFloat, decodeFloat, type FloatValue } from '../numeric/float';
import { allOnes, toSigned, wrap } from '../numeric/integer';
import { invariant } from '../support/invariant';
import type { BasicBlock } from './block';
import type { GlobalValue } from './globals';
import type { Opcode } from './opcodes';
import {
  I1,
  I8,
  memberCount,
  memberType,
  type FloatType,
  type IntegerType,
  type Type,
  type VectorType,
} from './types';
import { unlinkUse, Use, ValueBase } from './use';
import type { Value } from './values';
import { writable } from './writable';

type PlainConstant = ConstantInt | ConstantFloat | ConstantBytes | KeywordConstant;
export type CompositeConstant =
  | ConstantAggregate
  | ConstantSplat
  | ConstantExpression
  | ConstantWrapper
  | BlockAddress;
export type Constant = PlainConstant | CompositeConstant | GlobalValue;

abstract class PlainBase<T extends Type = Type> extends ValueBase<T> {
  override get tracksUses(): boolean {
    return false;
  }
}

export class ConstantInt extends PlainBase<IntegerType> {
  readonly kind = 'int';

  /** `value` is unsigned. */
  constructor(
    type: IntegerType,
    readonly value: bigint,
  ) {
    super(type);
  }

  get signed(): bigint {
    return toSigned(this.value, this.type.width);
  }
}

export class ConstantFloat extends PlainBase<FloatType> {
  readonly kind = 'float';

  constructor(
    type: FloatType,
    readonly bits: bigint,
  ) {
    super(type);
  }

  get value(): FloatValue {
    return decodeFloat(this.type.format, this.bits);
  }
}

/** `c"hi"`: an array of `i8`, not all zero. */
class ConstantBytes extends PlainBase {
  readonly kind = 'bytes';

  constructor(
    type: Type,
    readonly bytes: string,
  ) {
    super(type);
  }
}

/** `zero` is `null` for a pointer, `none` for a token and otherwise `zeroinitializer`. */
export class KeywordConstant extends PlainBase {
  constructor(
    readonly kind: 'zero' | 'undef' | 'poison',
    type: Type,
  ) {
    super(type);
  }
}

abstract class CompositeBase<T extends Type = Type> extends ValueBase<T> {
  /** The uses of those operands that track them. */
  readonly operandUses: readonly Use[];
  /** The first global or block inside it. The constant lives and dies with that one's module. */
  readonly anchor: Value | undefined;
  /** Its key in the table that makes it unique. */
  readonly key: string = '';

  constructor(
    type: T,
    readonly operands: readonly Constant[],
    parts: readonly Value[] = operands,
  ) {
    super(type);
    this.anchor = anchorOf(parts);
    const self = this as unknown as CompositeConstant;
    this.operandUses = parts.flatMap((part, at) =>
      part.tracksUses ? new Use(self, at, part) : [],
    );
  }

  override get tracksUses(): boolean {
    return this.anchor !== undefined;
  }
}

/** A struct, array or vector, written member by member. */
class ConstantAggregate extends CompositeBase {
  readonly kind = 'aggregate';
}

/** A vector whose elements are all `operands[0]`. */
export class ConstantSplat extends CompositeBase<VectorType> {
  readonly kind = 'splat';
}

export interface ExpressionDetails {
  readonly flags?: number;
  readonly elementType?: Type;
  readonly inRange?: readonly [bigint, bigint];
  readonly positions?: readonly number[];
}

/** An operation left for the linker, such as `getelementptr (i8, ptr @g, i64 4)`. */
export class ConstantExpression extends CompositeBase {
  readonly kind = 'expression';

  constructor(
    readonly opcode: Opcode,
    type: Type,
    operands: readonly Constant[],
    readonly details: ExpressionDetails,
  ) {
    super(type, operands);
  }
}

/** A special form of a pointer: `no_cfi @f`, `dso_local_equivalent @f` or `ptrauth (...)`. */
export class ConstantWrapper extends CompositeBase {
  readonly kind = 'wrapper';

  constructor(
    readonly keyword: 'no_cfi' | 'dso_local_equivalent' | 'ptrauth',
    operands: readonly Constant[],
  ) {
    super(operands[0].type, operands);
  }
}

export class BlockAddress extends CompositeBase {
  readonly kind = 'blockaddress';

  constructor(
    type: Type,
    readonly block: BasicBlock,
  ) {
    super(type, [], [block]);
  }
}

export function isComposite(value: Value): value is CompositeConstant {
  const { kind } = value;
  return (
    kind !== 'instruction' &&
    kind !== 'int' &&
    kind !== 'argument' &&
    value instanceof CompositeBase
  );
}

function anchorOf(parts: readonly Value[]): Value | undefined {
  const part = parts.find(({ tracksUses }) => tracksUses);
  return part && isComposite(part) ? part.anchor : part;
}

/** The constants made so far, under the type or global whose lifetime they share. */
const tables = new WeakMap<Type | Value, Map<string | number, Constant>>();

function intern<C extends Constant>(owner: Type | Value, key: string | number, make: () => C): C {
  let table = tables.get(owner);
  if (!table) tables.set(owner, (table = new Map()));
  let constant = table.get(key);
  if (!constant) table.set(key, (constant = make()));
  return constant as C;
}

function internComposite<C extends CompositeConstant>(
  what: string,
  type: Type,
  operands: readonly Constant[],
  make: () => C,
): C {
  const key = `${what} ${type.id} ${operands.map(({ id }) => id).join()}`;
  return intern(anchorOf(operands) ?? type, key, () => Object.assign(make(), { key }));
}

/** Forgets a composite constant that nothing uses, so that it stops using its operands. */
export function destroyConstant(constant: CompositeConstant): void {
  if (constant.kind === 'blockaddress') writable(constant.block).address = undefined;
  tables.get(constant.anchor ?? constant.type)?.delete(constant.key);
  for (const use of constant.operandUses) unlinkUse(use);
}

/**
 * A map keyed by wide bigints is very slow, so those are keyed by their digits.
 * @internal
 */
export function keyOfBits(bits: bigint): string | number {
  return bits < 0x4000_0000n && bits > -0x4000_0000n ? Number(bits) : bits.toString(16);
}

/** `value` is wrapped to the type's width. */
export function constantInt(type: IntegerType, value: bigint | number): ConstantInt {
  const key = typeof value === 'number' ? value : keyOfBits(value);
  const known = tables.get(type)?.get(key);
  if (known) return known as ConstantInt;
  const bits = wrap(BigInt(value), type.width);
  const constant = intern(type, keyOfBits(bits), () => new ConstantInt(type, bits));
  // -1 is asked for as that far more often than as 0xffffffff.
  return typeof key === 'number' ? intern(type, key, () => constant) : constant;
}

export const TRUE = constantInt(I1, 1);
export const FALSE = constantInt(I1, 0);

/** An integer, or a vector of it if `type` is a vector. */
export function integerOfType(type: Type, value: bigint | number | boolean): Constant {
  if (type.kind === 'vector') return constantSplat(type, integerOfType(type.element, value));
  invariant(type.kind === 'integer', 'an integer constant has an integer type');
  return constantInt(type, typeof value === 'boolean' ? Number(value) : value);
}

export function constantFloat(type: FloatType, bits: bigint): ConstantFloat {
  return intern(type, keyOfBits(bits), () => new ConstantFloat(type, bits));
}

/** The float nearest to `value`, or a vector of it if `type` is a vector. */
export function floatOfType(type: Type, value: FloatValue): Constant {
  if (type.kind === 'vector') return constantSplat(type, floatOfType(type.element, value));
  invariant(type.kind === 'float', 'a float constant has a float type');
  return constantFloat(type, encodeFloat(type.format, value));
}

export function undef(type: Type): KeywordConstant {
  return intern(type, 'undef', () => new KeywordConstant('undef', type));
}

export function poison(type: Type): KeywordConstant {
  return intern(type, 'poison', () => new KeywordConstant('poison', type));
}

/** The value of the type whose bits are all zero. */
export function nullValue(type: Type): Constant {
  if (type.kind === 'integer') return constantInt(type, 0);
  if (type.kind === 'float') return constantFloat(type, 0n);
  return intern(type, 'zero', () => new KeywordConstant('zero', type));
}

export function allOnesValue(type: Type): Constant {
  if (type.kind === 'vector') return constantSplat(type, allOnesValue(type.element));
  if (type.kind === 'float') return constantFloat(type, allOnes(type.format.width));
  return integerOfType(type, -1n);
}

/** `type` must be an array of as many `i8` as there are bytes. */
export function constantBytes(type: Type, bytes: string): Constant {
  if (bytes.replaceAll('\0', '') === '') return nullValue(type);
  return intern(type, `"${bytes}`, () => new ConstantBytes(type, bytes));
}

export function constantSplat(type: VectorType, element: Constant): Constant {
  const keyword = keywordForAll(type, [element]);
  if (keyword) return keyword;
  return internComposite('splat', type, [element], () => new ConstantSplat(type, [element]));
}

export function constantAggregate(type: Type, members: readonly Constant[]): Constant {
  const keyword = keywordForAll(type, members);
  if (keyword) return keyword;
  if (type.kind === 'vector' && members.every((member) => member === members[0])) {
    return constantSplat(type, members[0]);
  }
  if (type.kind === 'array' && type.element === I8 && members.every((m) => m.kind === 'int')) {
    const bytes = members.map((member) => String.fromCharCode(Number(member.value)));
    return constantBytes(type, bytes.join(''));
  }
  return internComposite('aggregate', type, members, () => new ConstantAggregate(type, members));
}

function keywordForAll(type: Type, members: readonly Constant[]): Constant | undefined {
  if (members.every(isNullValue)) return nullValue(type);
  if (members.every(({ kind }) => kind === 'poison')) return poison(type);
  return members.every(({ kind }) => kind === 'undef') ? undef(type) : undefined;
}

/** The expression as given. `constant-expression.ts` has the factories that fold first. */
export function unfoldedExpression(
  opcode: Opcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): ConstantExpression {
  const { flags = 0, elementType, inRange = [], positions = [] } = details;
  const what = `${opcode} ${flags} ${elementType?.id} ${inRange.join()} ${positions.join()}`;
  return internComposite(what, type, operands, () => {
    return new ConstantExpression(opcode, type, operands, details);
  });
}

export function constantWrapper(
  keyword: ConstantWrapper['keyword'],
  operands: readonly Constant[],
): ConstantWrapper {
  const { type } = operands[0];
  return internComposite(keyword, type, operands, () => new ConstantWrapper(keyword, operands));
}

/** `type` is the type of the block's function. */
export function blockAddress(type: Type, block: BasicBlock): BlockAddress {
  return (writable(block).address ??= new BlockAddress(type, block));
}

export function isNullValue(value: Value): boolean {
  switch (value.kind) {
    case 'int':
      return value.value === 0n;
    case 'float':
      return value.bits === 0n;
    case 'zero':
      return true;
    default:
      return false;
  }
}

export function isUndefOrPoison(value: Value): boolean {
  return value.kind === 'undef' || value.kind === 'poison';
}

/** The value of an integer constant, or of every element of a vector that holds only one. */
export function integerValue(value: Value): bigint | undefined {
  if (value.kind === 'int') return value.value;
  const scalar = splatElement(value) ?? value;
  return scalar.kind === 'int' ? scalar.value : undefined;
}

export function isAllOnes(value: Value): boolean {
  const scalar = splatElement(value) ?? value;
  return scalar.kind === 'int' && scalar.value === allOnes(scalar.type.width);
}

/** The one value that fills a constant vector. */
export function splatElement(value: Value): Constant | undefined {
  if (value.type.kind !== 'vector') return undefined;
  if (value.kind === 'splat') return value.operands[0];
  return value instanceof KeywordConstant ? memberOf(value, 0) : undefined;
}

/** One member of a constant struct, array or vector. An expression has none to give. */
export function memberOf(constant: Constant, index: number): Constant | undefined {
  const type = memberType(constant.type, index);
  if (!type || index >= memberCount(constant.type)) return undefined;
  switch (constant.kind) {
    case 'aggregate':
      return constant.operands[index];
    case 'splat':
      return constant.operands[0];
    case 'bytes':
      return constantInt(I8, constant.bytes.charCodeAt(index));
    case 'zero':
      return nullValue(type);
    case 'undef':
      return undef(type);
    case 'poison':
      return poison(type);
    default:
      return undefined;
  }
}

/** Past this, spelling out `[4294967295 x i8] zeroinitializer` costs more than a fold is worth. */
const MAX_SPELLED_OUT = 1 << 16;

/** All members of a constant struct, array or fixed vector. */
export function membersOf(constant: Constant): Constant[] | undefined {
  if (constant.kind === 'aggregate') return [...constant.operands];
  const { type } = constant;
  const length = memberCount(type);
  if (length > MAX_SPELLED_OUT || (type.kind === 'vector' && type.scalable)) return undefined;
  const members = Array.from({ length }, (_, index) => memberOf(constant, index));
  return members.every((member) => member !== undefined) ? members : undefined;
}
