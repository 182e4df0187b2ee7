/** The blocks at whose end a load's value is known, and joining those values with phis. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Dependence } from '../../../core/analysis/memory-dependence';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { setDebugLocation, takeName } from '../../../core/ir/edit';
import { is, type Load } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { SSAUpdater } from '../../../core/transform/ssa-updater';
import type { Contents } from './known-contents';

export interface Availability {
  /** A block that never runs has no contents: any value will do. */
  readonly known: Map<BasicBlock, Contents | undefined>;
  readonly unknown: Map<BasicBlock, Dependence>;
}

/** Whether every path to the end of the block has the value. */
export function isKnownAtEnd(last: BasicBlock, { known, unknown }: Availability): boolean {
  const blocks = new Set([last]);
  for (const block of blocks) {
    if (known.has(block)) continue;
    if (unknown.has(block) || !block.hasPredecessors) return false;
    for (const source of block.predecessors) blocks.add(source);
  }
  return true;
}

function joinedValue(load: Load, { known }: Availability): Value {
  const valueAtEnd = (block: BasicBlock, contents: Contents): Value =>
    contents.build(new Builder(block.terminator));
  const [[firstBlock, first]] = known;
  const isOnly =
    known.size === 1 && dominatorTree(load.fn).strictlyDominates(firstBlock, load.block);
  if (first && isOnly) return valueAtEnd(firstBlock, first);
  const updater = new SSAUpdater(load.type, load.name);
  for (const [block, contents] of known) {
    // Round a loop the load may supply itself, and then it is whatever came into its block.
    if (contents && contents.origin !== load) updater.define(block, valueAtEnd(block, contents));
  }
  return updater.valueAtStart(load.block);
}

/** The value must be known on every path to the load. */
export function replaceByKnownValues(load: Load, availability: Availability): void {
  const value = joinedValue(load, availability);
  if (is(value, 'phi')) takeName(value, load);
  if (is(value, 'phi') && value.block === load.block && load.debugLocation) {
    setDebugLocation(value, load.debugLocation);
  }
  replaceAndErase(load, value);
}
