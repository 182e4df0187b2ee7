/**
 * Removes a load whose value is known on every path to it.
 *
 *   left:   store i32 1, ptr %p
 *   right:  store i32 2, ptr %p
 *   join:   %v = load i32, ptr %p    =>    %v = phi i32 [ 1, %left ], [ 2, %right ]
 */
import {
  dependenceInBlock,
  dependenceInGroup,
  dependencesAbove,
} from '../../../core/analysis/memory-dependence';
import type { Dependence } from '../../../core/analysis/memory-dependence';
import { Builder } from '../../../core/ir/builder';
import { isUnorderedAccess } from '../../../core/ir/effects';
import { is, type Load } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { eraseKeepingDebugInfo, replaceAndErase } from '../../../core/transform/dead-code';
import { why, type Reason } from '../../reason';
import { replaceByKnownValues, type Availability } from './availability';
import { contentsFor } from './known-contents';
import { reloadInLoop, reloadInPredecessor } from './load-pre';
import { removePartialRedundancy } from './scalar-pre';
import type { State } from './state';

const MAX_DEPENDENCES = 100;

function obstacle({ inst, block }: Dependence): Reason {
  if (!inst) return why`its value is not known in ${block}`;
  if (is(inst, 'load')) return why`${inst} does not give all that it reads`;
  const writer = is(inst, 'store') ? why`the store to ${inst.pointer}` : inst;
  return why`${writer} may write what it reads`;
}

export function removeLoad(load: Load, state: State): void {
  const { cx } = state;
  if (!isUnorderedAccess(load)) return;
  if (!load.hasUses) {
    cx.rewrite(why`Deleted ${load}, which is not used`, () => eraseKeepingDebugInfo(load));
    return;
  }
  const dependence = dependenceInGroup(load) ?? dependenceInBlock(load);
  const contents = dependence && contentsFor(load, dependence, cx);
  if (contents) {
    cx.rewrite(
      why`${load} reads ${contents.description}, and nothing has written there since`,
      () => replaceAndErase(load, contents.build(new Builder(load))),
    );
  } else if (!dependence) removeAcrossBlocks(load, state);
  else if (dependence.inst) state.nearMisses.set(load, why`${load} stays: ${obstacle(dependence)}`);
}

function removeAcrossBlocks(load: Load, state: State): void {
  const { cx } = state;
  const { fn } = load.fn.attributes;
  if (fn.has('sanitize_address') || fn.has('sanitize_hwaddress')) return;
  const dependences = dependencesAbove(load, state.addressTags);
  if (!dependences || dependences.length > MAX_DEPENDENCES) return;
  if (dependences.length === 1 && !dependences[0].inst) return;
  // An index that becomes a phi lets the next round follow the address into the predecessors.
  const indices = is(load.pointer, 'getelementptr') && cx.options.pre ? load.pointer.indices : [];
  for (const index of indices.filter(isInstruction)) {
    if (index.parent) removePartialRedundancy(index, state);
  }

  const availability: Availability = { known: new Map(), unknown: new Map() };
  const { known, unknown } = availability;
  for (const dependence of dependences) {
    const isDead = state.deadBlocks.has(dependence.block);
    const contents = isDead ? undefined : contentsFor(load, dependence, cx);
    if (contents || isDead) known.set(dependence.block, contents);
    else unknown.set(dependence.block, dependence);
  }
  if (known.size > 0 && unknown.size === 0) {
    const sources = [...known.values()].flatMap((contents) => contents ?? []);
    const reason =
      sources.length === 1
        ? why`${load} reads ${sources[0].description}, and no path writes there in between`
        : why`What ${load} reads is known on every path to it, from ${[...known.keys()]}`;
    cx.rewrite(reason, () => replaceByKnownValues(load, availability));
    return;
  }
  const blocker = [...unknown.values()].find(({ inst }) => inst);
  if (blocker) state.nearMisses.set(load, why`${load} stays: ${obstacle(blocker)}`);
  if (known.size === 0 || !cx.options.pre || !cx.options.loadPre) return;
  if (!reloadInLoop(load, availability, state)) reloadInPredecessor(load, availability, state);
}
