/** The `target datalayout` string, taken apart. `core/ir/type-layout.ts` turns it into sizes. */

/** In bytes. */
export interface Alignment {
  readonly abi: number;
  readonly preferred: number;
}

export interface PointerLayout extends Alignment {
  readonly width: number;
  readonly indexWidth: number;
}

export interface DataLayout {
  readonly text: string;
  readonly bigEndian: boolean;
  /** By width in bits. */
  readonly integers: ReadonlyMap<number, Alignment>;
  readonly floats: ReadonlyMap<number, Alignment>;
  readonly vectors: ReadonlyMap<number, Alignment>;
  readonly aggregates: Alignment;
  /** By address space. */
  readonly pointers: ReadonlyMap<number, PointerLayout>;
  readonly nativeWidths: readonly number[];
  readonly nonIntegralSpaces: readonly number[];
  readonly allocaSpace: number;
  readonly globalSpace: number;
  readonly programSpace: number;
}

class Malformed extends Error {}

const DEFAULTS = 'i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128';
const DEFAULT_POINTER: PointerLayout = { width: 64, indexWidth: 64, abi: 8, preferred: 8 };

class LayoutReader implements DataLayout {
  bigEndian = false;
  integers = new Map<number, Alignment>();
  floats = new Map<number, Alignment>();
  vectors = new Map<number, Alignment>();
  aggregates: Alignment = { abi: 1, preferred: 8 };
  pointers = new Map<number, PointerLayout>();
  nativeWidths: number[] = [];
  nonIntegralSpaces: number[] = [];
  allocaSpace = 0;
  globalSpace = 0;
  programSpace = 0;

  constructor(readonly text: string) {
    for (const part of DEFAULTS.split('-')) this.read(part);
    if (text !== '') for (const part of text.split('-')) this.read(part);
  }

  private read(part: string): void {
    const [head, ...fields] = part.slice(1).split(':');
    if (part.startsWith('ni:')) {
      for (const field of fields) this.nonIntegralSpaces.push(nonZero(field));
    } else if (part === 'e' || part === 'E') this.bigEndian = part === 'E';
    else if (part[0] === 'i') this.integers.set(nonZero(head), alignmentOf(part, fields));
    else if (part[0] === 'f') this.floats.set(nonZero(head), alignmentOf(part, fields));
    else if (part[0] === 'v') this.vectors.set(nonZero(head), alignmentOf(part, fields));
    else if (part[0] === 'a') this.aggregates = alignmentOf(part, fields);
    else if (part[0] === 'p') this.readPointer(part, head, fields);
    else if (part[0] === 'n') this.nativeWidths = [head, ...fields].map(nonZero);
    else if (part[0] === 'A') this.allocaSpace = number(head);
    else if (part[0] === 'G') this.globalSpace = number(head);
    else if (part[0] === 'P') this.programSpace = number(head);
    // Stack alignment, function pointer alignment and mangling only matter to code generation.
    else if (!/^(S\d+|F[in]\d+|m:[aelmowx]|s.*)$/.test(part)) {
      throw new Malformed(`'${part}' is not a known specification`);
    }
  }

  private readPointer(part: string, head: string, fields: string[]): void {
    const [, traits, digits] = /^([eu]*)(.*?)(\(.*\))?$/.exec(head) ?? [];
    const space = digits === '' ? 0 : number(digits);
    const width = nonZero(fields[0] ?? '');
    const indexWidth = fields.length > 3 ? nonZero(fields[3]) : width;
    if (indexWidth > width) throw new Malformed(`'${part}' has an index wider than its pointer`);
    if (traits !== '') this.nonIntegralSpaces.push(space);
    this.pointers.set(space, { width, indexWidth, ...alignmentOf(part, fields.slice(1, 3)) });
  }
}

function number(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 24) return Number(text);
  throw new Malformed(`'${text}' is not a number below 2^24`);
}

function nonZero(text: string): number {
  if (number(text) === 0) throw new Malformed('a size or address space cannot be 0 here');
  return number(text);
}

function alignmentOf(part: string, fields: string[]): Alignment {
  if (fields.length < 1 || fields.length > 2) {
    throw new Malformed(`'${part}' needs an alignment, and may add a preferred one`);
  }
  const [abi, preferred = abi] = fields.map((field) => {
    const bytes = part[0] === 'a' ? Math.max(number(field), 8) / 8 : number(field) / 8;
    if (bytes >= 1 && bytes < 2 ** 13 && Number.isInteger(Math.log2(bytes))) return bytes;
    throw new Malformed(`the alignment in '${part}' must be 8 times a power of two`);
  });
  if (preferred < abi) throw new Malformed(`'${part}' prefers less alignment than it requires`);
  return { abi, preferred };
}

export const DEFAULT_LAYOUT: DataLayout = new LayoutReader('');

export function parseDataLayout(text: string): { layout: DataLayout } | { error: string } {
  try {
    return { layout: new LayoutReader(text) };
  } catch (error) {
    if (error instanceof Malformed) return { error: `malformed data layout: ${error.message}` };
    throw error;
  }
}

export function pointerLayout(layout: DataLayout, addressSpace: number): PointerLayout {
  return layout.pointers.get(addressSpace) ?? layout.pointers.get(0) ?? DEFAULT_POINTER;
}
