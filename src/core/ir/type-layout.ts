/** Sizes, alignments and field offsets under a data layout. Scalable types give their minimum. */
import { pointerLayout, type Alignment, type DataLayout } from '../target/data-layout';
import { present } from '../support/invariant';
import { leavesFirst } from '../support/leaves-first';
import {
  arrayType,
  containedTypes,
  I1,
  I32,
  I8,
  integerType,
  PTR,
  vectorType,
  VOID,
  withScalarType,
  type StructType,
  type TargetType,
  type Type,
  addressSpaceOf,
  scalarType,
} from './types';

export interface StructLayout {
  /** In bytes, like the size. */
  readonly offsets: readonly bigint[];
  readonly size: bigint;
  readonly alignment: number;
}

export function alignUp(size: bigint, alignment: number): bigint {
  const step = BigInt(alignment);
  return ((size + step - 1n) / step) * step;
}

/** The ordinary type that a target extension type is stored as; `void` if it cannot be. */
function storedAs(type: TargetType): Type {
  if (type.name.startsWith('spirv.') || type.name.startsWith('dx.')) return PTR;
  if (type.name === 'aarch64.svcount') return vectorType(I1, 16, true);
  if (type.name === 'amdgcn.named.barrier') return vectorType(I32, 4);
  if (type.name === 'llvm.test.vectorelement') return I32;
  const [part] = type.types;
  if (type.name === 'riscv.vector.tuple' && part?.kind === 'vector') {
    return vectorType(I8, Math.max(part.length, 8) * (type.integers[0] ?? 1), true);
  }
  return VOID;
}

/** Every type stored inside `root`, each once. A struct may even contain itself. */
function storedParts(root: Type): Set<Type> {
  const parts = new Set([root]);
  for (const part of parts) {
    if (part.kind === 'target') parts.add(storedAs(part));
    else for (const inner of containedTypes(part)) parts.add(inner);
  }
  return parts;
}

const knownSized = new WeakSet<Type>();

/** Whether values of the type take up a definite amount of memory. */
export function isSized(type: Type): boolean {
  const { kind } = type;
  return kind === 'integer' || kind === 'pointer' || knownSized.has(type) || isNewlySized(type);
}

function isNewlySized(type: Type): boolean {
  const answer = isSizedInside(type, new Set());
  if (answer) knownSized.add(type);
  return answer;
}

function isSizedInside(type: Type, enclosing: Set<Type>): boolean {
  switch (type.kind) {
    case 'integer':
    case 'float':
    case 'pointer':
    case 'x86_amx':
      return true;
    case 'array':
    case 'vector':
      return isSizedInside(type.element, enclosing);
    case 'target':
      return storedAs(type) !== VOID;
    case 'struct': {
      if (knownSized.has(type)) return true;
      if (type.opaque || enclosing.has(type)) return false;
      // Scalable vectors have no fixed offsets, unless every field is the same one.
      const hasScalable = type.fields.some((field) => field.kind === 'vector' && field.scalable);
      if (hasScalable && type.fields.some((field) => field !== type.fields[0])) return false;
      enclosing.add(type);
      for (const field of type.fields) if (!isSizedInside(field, enclosing)) return false;
      knownSized.add(type);
      return true;
    }
    default:
      return false;
  }
}

const knownFixed = new WeakSet<Type>();

/** Whether the type's size is a multiple of `vscale`. */
export function isScalable(type: Type): boolean {
  if (type.kind === 'vector') return type.scalable;
  if (type.kind !== 'array' && type.kind !== 'struct' && type.kind !== 'target') return false;
  if (knownFixed.has(type)) return false;
  const parts = [...storedParts(type)];
  if (parts.some((part) => part.kind === 'vector' && part.scalable)) return true;
  // An opaque struct may yet be given its fields.
  if (!parts.some((part) => part.kind === 'struct' && part.opaque)) knownFixed.add(type);
  return false;
}

interface Measures {
  readonly under: DataLayout;
  readonly bits: bigint;
  readonly stored: bigint;
  readonly allocated: bigint;
  readonly alignment: number;
}

const measured = new WeakMap<Type, Measures>();

/** Arithmetic on bigints is slow, and passes ask about the same few types all the time. */
function measures(layout: DataLayout, type: Type): Measures {
  const known = measured.get(type);
  if (known?.under === layout) return known;
  const bits = countBits(layout, type);
  const stored = (bits + 7n) / 8n;
  const alignment = alignmentOf(layout, type, 'abi');
  const allocated = type.kind === 'array' ? stored : alignUp(stored, alignment);
  const result = { under: layout, bits, stored, allocated, alignment };
  if (isSized(type)) measured.set(type, result);
  return result;
}

export function sizeInBits(layout: DataLayout, type: Type): bigint {
  return measures(layout, type).bits;
}

function countBits(layout: DataLayout, type: Type): bigint {
  switch (type.kind) {
    case 'integer':
      return BigInt(type.width);
    case 'float':
      return BigInt(type.format.width);
    case 'pointer':
      return BigInt(pointerLayout(layout, type.addressSpace).width);
    case 'vector':
      return BigInt(type.length) * sizeInBits(layout, type.element);
    case 'array':
      return arrayBits(layout, type);
    case 'struct':
      return structLayout(layout, type).size * 8n;
    case 'target':
      return sizeInBits(layout, storedAs(type));
    case 'x86_amx':
      return sizeInBits(layout, arrayType(I32, 256n));
    default:
      return 0n;
  }
}

/** Arrays of arrays are counted in a loop, so that a deep one takes no deep stack. */
function arrayBits(layout: DataLayout, array: Type): bigint {
  let count = 1n;
  let element = array;
  for (; element.kind === 'array'; element = element.element) count *= element.length;
  return count * allocationSize(layout, element) * 8n;
}

/** The bytes that a store of the type may overwrite. */
export function storeSize(layout: DataLayout, type: Type): bigint {
  return measures(layout, type).stored;
}

/** The distance in bytes between neighbours in an array of the type. */
export function allocationSize(layout: DataLayout, type: Type): bigint {
  return measures(layout, type).allocated;
}

export function abiAlignment(layout: DataLayout, type: Type): number {
  return measures(layout, type).alignment;
}

export function preferredAlignment(layout: DataLayout, type: Type): number {
  return alignmentOf(layout, type, 'preferred');
}

function alignmentOf(layout: DataLayout, type: Type, which: keyof Alignment): number {
  switch (type.kind) {
    case 'integer':
      return integerAlignment(layout, type.width)[which];
    case 'pointer':
      return pointerLayout(layout, type.addressSpace)[which];
    case 'float':
    case 'vector': {
      const table = type.kind === 'float' ? layout.floats : layout.vectors;
      const bits = Number(countBits(layout, type));
      return table.get(bits)?.[which] ?? 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
    }
    case 'array':
      return alignmentOf(layout, type.element, which);
    case 'struct':
      if (type.packed && which === 'abi') return 1;
      return Math.max(layout.aggregates[which], structLayout(layout, type).alignment);
    case 'target':
      return alignmentOf(layout, storedAs(type), which);
    case 'x86_amx':
      return 64;
    default:
      return 1;
  }
}

/** A width that the layout does not list aligns like the next wider one, or else the widest. */
function integerAlignment(layout: DataLayout, width: number): Alignment {
  const listed = layout.integers.get(width);
  if (listed) return listed;
  const widths = [...layout.integers.keys()];
  const wider = widths.filter((other) => other > width);
  const nearest = wider.length > 0 ? Math.min(...wider) : Math.max(...widths);
  return present(layout.integers.get(nearest), 'a listed integer width');
}

const structLayouts = new WeakMap<StructType, { under: DataLayout; result: StructLayout }>();

export function structLayout(layout: DataLayout, type: StructType): StructLayout {
  const cached = structLayouts.get(type);
  if (cached?.under === layout) return cached.result;
  // With the inner structs laid out first, a deep type takes no deep stack.
  const isNew = (part: Type): boolean =>
    part.kind !== 'struct' || structLayouts.get(part)?.under !== layout;
  for (const part of leavesFirst<Type>([type], (whole) => containedTypes(whole).filter(isNew))) {
    if (part.kind === 'struct' && part !== type) placeFields(layout, part);
  }
  return placeFields(layout, type);
}

function placeFields(layout: DataLayout, type: StructType): StructLayout {
  const offsets: bigint[] = [];
  let end = 0n;
  let alignment = 1;
  for (const field of type.fields) {
    const fieldAlignment = type.packed ? 1 : abiAlignment(layout, field);
    const offset = alignUp(end, fieldAlignment);
    offsets.push(offset);
    end = offset + allocationSize(layout, field);
    alignment = Math.max(alignment, fieldAlignment);
  }
  const result = { offsets, size: alignUp(end, alignment), alignment };
  structLayouts.set(type, { under: layout, result });
  return result;
}

/** The integer type that `getelementptr` computes offsets in, for this pointer or vector. */
export function indexType(layout: DataLayout, pointer: Type): Type {
  const { indexWidth } = pointerLayout(layout, addressSpaceOf(pointer));
  return withScalarType(pointer, integerType(indexWidth));
}

/** The integer type that is as wide as this pointer, or a vector of them. */
export function pointerSizedType(layout: DataLayout, pointer: Type): Type {
  const { width } = pointerLayout(layout, addressSpaceOf(pointer));
  return withScalarType(pointer, integerType(width));
}

/** A pointer whose bits say nothing, and so cannot be read or written byte by byte. */
export function isNonIntegral(layout: DataLayout, type: Type): boolean {
  return (
    scalarType(type).kind === 'pointer' && layout.nonIntegralSpaces.includes(addressSpaceOf(type))
  );
}
