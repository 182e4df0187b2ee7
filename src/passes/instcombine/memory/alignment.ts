/** How a pointer is aligned, and whether more can be had. */
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import type { GlobalVariable } from '../../../core/ir/globals';
import type { Value } from '../../../core/ir/values';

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
