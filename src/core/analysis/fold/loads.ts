/** Loads from globals that are `constant`. */
import { isValidCast } from '../../ir/casts';
import { castExpression } from '../../ir/constant-expression';
import {
  allOnesValue,
  integerOfType,
  isAllOnes,
  isNullValue,
  isUndefOrPoison,
  memberOf,
  nullValue,
  poison,
  undef,
  type Constant,
} from '../../ir/constants';
import type { Folded } from '../../ir/fold';
import { operationOf } from '../../ir/operation';
import {
  allocationSize,
  isScalable,
  sizeInBits,
  storeSize,
  structLayout,
  isNonIntegral,
} from '../../ir/type-layout';
import { integerType, isAggregate, scalarType, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { DataLayout } from '../../target/data-layout';
import { baseAndOffset } from '../pointers';
import { bitsOfConstant, foldCastUnder } from './casts';

export function fixedContents(value: Value): Folded {
  return value.kind === 'variable' && value.properties.isConstant
    ? value.definitiveInitializer
    : undefined;
}

const MAX_ADDRESSES_FOLLOWED = 6;

/** Most loads read through an argument, a slot or another load, which takes no sums to see. */
function mayBeInGlobal(pointer: Value): boolean {
  let base = pointer;
  for (let steps = 0; steps < MAX_ADDRESSES_FOLLOWED; steps++) {
    if (base.kind !== 'instruction') return base.kind !== 'argument';
    if (base.opcode !== 'getelementptr' && base.info.form !== 'cast') return false;
    base = base.operand(0);
  }
  return true;
}

/** What a load of this type from `pointer` gives. The pointer need not be a constant. */
export function foldLoad(layout: DataLayout, type: Type, pointer: Value): Folded {
  if (!mayBeInGlobal(pointer)) return undefined;
  const { base, offset } = baseAndOffset(layout, pointer);
  const contents = fixedContents(base);
  if (contents) return readConstant(layout, contents, offset, type);
  // Where all bytes are alike, the offset does not matter.
  let object = base;
  for (let followed = 0; followed < MAX_ADDRESSES_FOLLOWED; followed++) {
    const address = operationOf(object);
    if (address?.opcode === 'getelementptr' || address?.opcode === 'addrspacecast') {
      object = address.operands[0];
    }
  }
  const whole = fixedContents(object);
  return whole && readUniform(layout, whole, type);
}

/** The value of this type that lies `offset` bytes into a constant. */
export function readConstant(
  layout: DataLayout,
  contents: Constant,
  offset: bigint,
  type: Type,
): Folded {
  if (isScalable(type) || isScalable(contents.type)) return readUniform(layout, contents, type);
  if (offset >= allocationSize(layout, contents.type)) return poison(type);
  let place: Place | undefined = { constant: contents, offset };
  for (; place; place = memberAt(layout, place)) {
    const found = place.offset === 0n && reinterpreted(layout, place.constant, type);
    if (found) return found;
  }
  return readUniform(layout, contents, type) ?? readBytes(layout, contents, offset, type);
}

/** What any load of this type gives, if all the bytes of the constant are alike. */
export function readUniform(layout: DataLayout, contents: Constant, type: Type): Folded {
  if (isUndefOrPoison(contents)) return contents.kind === 'poison' ? poison(type) : undef(type);
  if (sizeInBits(layout, contents.type) % 8n !== 0n || type.kind === 'x86_amx') return undefined;
  if (isNullValue(contents)) return type.kind === 'target' ? undefined : nullValue(type);
  const isNumber = ['integer', 'float'].includes(scalarType(type).kind);
  return isNumber && isAllOnes(contents) ? allOnesValue(type) : undefined;
}

function reinterpreted(layout: DataLayout, constant: Constant, type: Type): Folded {
  if (constant.type === type) return constant;
  const [available, needed] = [sizeInBits(layout, constant.type), sizeInBits(layout, type)];
  const uniform = available >= needed && readUniform(layout, constant, type);
  if (uniform) return uniform;
  if (available !== needed || isAggregate(type) || isAggregate(constant.type)) return undefined;
  if (isNonIntegral(layout, type) || isNonIntegral(layout, constant.type)) return undefined;
  const casts = ['bitcast', 'ptrtoint', 'inttoptr'] as const;
  const cast = casts.find((opcode) => isValidCast(opcode, constant.type, type));
  return cast && foldCastUnder(layout, cast, constant, type);
}

interface Place {
  readonly constant: Constant;
  readonly offset: bigint;
}

/** The same place, named from the start of the member that it lies in. */
function memberAt(layout: DataLayout, { constant, offset }: Place): Place | undefined {
  const { type } = constant;
  if (offset < 0n) return undefined;
  let index = -1;
  let start = 0n;
  if (type.kind === 'struct') {
    const { offsets } = structLayout(layout, type);
    index = offsets.findLastIndex((fieldOffset) => fieldOffset <= offset);
    start = offsets[index];
  } else if (type.kind === 'array' || type.kind === 'vector') {
    const bits = sizeInBits(layout, type.element);
    const stride = type.kind === 'array' ? allocationSize(layout, type.element) : bits / 8n;
    if (stride === 0n || (type.kind === 'vector' && bits % 8n !== 0n)) return undefined;
    index = Number(offset / stride);
    start = offset - (offset % stride);
  }
  const member = index < 0 ? undefined : memberOf(constant, index);
  return member && { constant: member, offset: offset - start };
}

/** Padding, and whatever lies outside the constant, may be taken to be zero. */
function byteAt(layout: DataLayout, start: Place): bigint | undefined {
  let place = start;
  for (let inner: Place | undefined = start; inner; inner = memberAt(layout, inner)) place = inner;
  const { constant, offset } = place;
  const size = storeSize(layout, constant.type);
  if (offset < 0n || offset >= size || isNullValue(constant) || isUndefOrPoison(constant)) {
    return 0n;
  }
  const isNumericPointer = constant.kind === 'expression' && constant.opcode === 'inttoptr';
  const bits = bitsOfConstant(isNumericPointer ? constant.operands[0] : constant);
  if (bits === undefined || sizeInBits(layout, constant.type) % 8n !== 0n) return undefined;
  return (bits >> (8n * (layout.bigEndian ? size - 1n - offset : offset))) & 0xffn;
}

const MAX_BYTES_READ = 32n;

function readBytes(layout: DataLayout, constant: Constant, offset: bigint, type: Type): Folded {
  const size = storeSize(layout, type);
  if (isAggregate(type) || size > MAX_BYTES_READ || size === 0n) return undefined;
  if (offset <= -size) return poison(type);
  let bits = 0n;
  for (let at = 0n; at < size; at++) {
    const byte = byteAt(layout, { constant, offset: offset + at });
    if (byte === undefined) return undefined;
    bits |= byte << (8n * (layout.bigEndian ? size - 1n - at : at));
  }
  const number = integerOfType(integerType(Number(sizeInBits(layout, type))), bits);
  if (type.kind !== 'pointer') return reinterpreted(layout, number, type);
  return isNonIntegral(layout, type) && bits !== 0n
    ? undefined
    : castExpression('inttoptr', number, type);
}
