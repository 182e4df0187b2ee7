/** What the files of this folder have in common. */
import { hasFastMisalignedAccess, isLegalType } from '../../core/facts/target/capabilities';
import { Builder } from '../../core/ir/builder';
import { replaceAllUses } from '../../core/ir/edit';
import { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import { integerType } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { copyMetadata, mergeMetadata } from '../../core/transform/merge-metadata';
import type { PassContext } from '../pass';
import type { Reason } from '../reason';

/** Rewrites the idiom that ends in `inst`, and tells whether there was one. */
export type Idiom = (inst: Instruction, cx: PassContext<unknown>) => boolean;

/** Gives the users of `inst` what `make` builds above it. The old instructions are swept up later. */
export function replaceIdiom(
  inst: Instruction,
  cx: PassContext<unknown>,
  reason: Reason,
  make: (builder: Builder) => Value,
): true {
  cx.rewrite(reason, () => replaceAllUses(inst, make(new Builder(inst))));
  return true;
}

/** Whether the target reads or writes so many bits in one quick access. */
export function isQuickAccess(fn: IRFunction, width: number): boolean {
  return isLegalType(fn, integerType(width)) && hasFastMisalignedAccess(fn);
}

/** One access takes the place of several. It is in all their scopes, and has no type of its own. */
export function joinScopes(joined: Instruction, [first, ...others]: readonly Instruction[]): void {
  copyMetadata(joined, first, 'alias.scope', 'noalias');
  for (const other of others) mergeMetadata(joined, other, true);
}
