/** Taking away the instructions that touch a slot, without losing what they promised. */
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { alongEdge, queryAt } from '../../../core/analysis/values/query';
import { isUndefOrPoison, nullValue, poison, TRUE } from '../../../core/ir/constants';
import {
  createCall,
  createCompare,
  createStore,
  plainAccess,
  plainCall,
} from '../../../core/ir/create';
import { erase, insert } from '../../../core/ir/edit';
import { intrinsicOf, is, type Alloca, type Load, type Store } from '../../../core/ir/instruction';
import { PTR } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { dropAssumption } from '../../../core/transform/calls';
import { replaceAndErase } from '../../../core/transform/dead-code';

export function loadsOf(alloca: Alloca): Load[] {
  return alloca.users.filter((user) => is(user, 'load'));
}

export function storesOf(alloca: Alloca): Store[] {
  return alloca.users.filter((user) => is(user, 'store'));
}

/**
 * The uses that are neither loads nor stores: lifetime markers, assumptions, and casts for them.
 */
export function hintsOf(alloca: Alloca): Use[] {
  return alloca.uses.filter(({ user }) => !is(user, 'load') && !is(user, 'store'));
}

export function dropHint(use: Use): void {
  const { user } = use;
  if (!isInstruction(user) || !user.parent) return;
  if (intrinsicOf(user) === 'llvm.assume') return dropAssumption(use);
  for (const inner of user.uses) dropHint(inner);
  erase(user);
}

/** Puts the value that a load would read in its place. */
export function forwardToLoad(load: Load, stored: Value): void {
  // Only in code that never runs can a load read its own result.
  const value = stored === load ? poison(load.type) : stored;
  if (load.metadata('noundef')) keepAssumptions(load, value);
  replaceAndErase(load, value);
}

/** As in LLVM, a phi that is still being filled is judged by the entries that it has so far. */
function seemsNonNull(value: Value, load: Load): boolean {
  if (isKnownNonZero(value, queryAt(load))) return true;
  if (!is(value, 'phi')) return false;
  const filled = value.incoming.filter((entry) => entry.value.kind !== 'poison');
  if (filled.length === value.operandCount) return false;
  return filled.every((entry) =>
    isKnownNonZero(entry.value, alongEdge(queryAt(load), entry.block.last)),
  );
}

function keepAssumptions(load: Load, value: Value): void {
  if (isUndefOrPoison(value)) {
    // The promise is broken. This store is how LLVM says `unreachable` in the middle of a block.
    insert(createStore(TRUE, poison(PTR), plainAccess(1)), load);
  } else if (load.metadata('nonnull') && !seemsNonNull(value, load)) {
    const below = { above: present(load.next, 'the terminator below a load') };
    const assume = declareIntrinsic(load.fn.module, 'llvm.assume');
    const isNotNull = insert(createCompare('ne', load, nullValue(load.type)), below);
    insert(createCall(assume, [isNotNull], plainCall(assume.functionType)), below);
  }
}
