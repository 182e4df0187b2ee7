/** How a pointer is aligned, and whether more can be had. */
import { stripPointerCasts } from '../analysis/alias/objects';
import { declaredAlignment } from '../analysis/pointers';
import { knownBits } from '../analysis/values/known-bits';
import type { Query } from '../analysis/values/query';
import { setDetails, setGlobalProperties } from '../ir/edit';
import type { GlobalVariable } from '../ir/globals';
import { is, type Alloca } from '../ir/instruction';
import { moduleFlag } from '../ir/module-flags';
import type { Value } from '../ir/values';
import { countTrailingZeros, wrap } from '../numeric/integer';
import type { DataLayout } from '../target/data-layout';

const MAX_ALIGNMENT_BITS = 32;

export function knownAlignment(pointer: Value, query: Query): number {
  const { trailingZeros, width } = knownBits(pointer, query);
  return 2 ** Math.min(trailingZeros, width - 1, MAX_ALIGNMENT_BITS);
}

/** The variable that the pointer names, if this module alone decides where that lies. */
export function realignableVariable(pointer: Value): GlobalVariable | undefined {
  const variable = stripPointerCasts(pointer);
  if (variable.kind !== 'variable' || variable.isDeclaration) return undefined;
  const { linkage, section, align, dsoLocal } = variable.properties;
  if (variable.hasLocalLinkage) return section !== '' && align > 0 ? undefined : variable;
  if (linkage !== 'external' || (section !== '' && align > 0)) return undefined;
  // On ELF an executable may hold its own copy, aligned as the variable was when that was linked.
  return dsoLocal || /apple|darwin|windows/.test(variable.module.triple) ? variable : undefined;
}

/** What is left of an alignment, this many bytes further on. */
export function alignmentAfter(align: number, offset: bigint): number {
  return Math.min(align, 2 ** countTrailingZeros(wrap(offset, 64), 64));
}

/** The alloca or variable at the pointer, if it has less than this alignment and may be given it. */
export function underalignedObject(
  pointer: Value,
  align: number,
  layout: DataLayout,
): Alloca | GlobalVariable | undefined {
  const object = stripPointerCasts(pointer);
  if (declaredAlignment(layout, object) >= align) return undefined;
  // To go beyond the stack's own alignment, a function must realign its frame as it runs.
  if (is(object, 'alloca')) return align <= stackAlignment(layout) ? object : undefined;
  const variable = realignableVariable(object);
  return variable && align <= alignmentLimit(variable) ? variable : undefined;
}

function stackAlignment({ text }: DataLayout): number {
  return Number(/(?:^|-)S(\d+)/.exec(text)?.[1] ?? 0) / 8 || Infinity;
}

function alignmentLimit({ module, properties }: GlobalVariable): number {
  const limit = properties.threadLocal
    ? moduleFlag(module, 'MaxTLSAlign')?.integerAt(2)
    : undefined;
  return limit ? Number(limit) / 8 : Infinity;
}

export function realign(object: Alloca | GlobalVariable, align: number): void {
  if (object.kind === 'variable') setGlobalProperties(object, { align });
  else setDetails(object, { align });
}
