/** Making phis, and keeping them in step with the edges that come into their block. */
import type { BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { createPhi } from '../ir/create';
import { addIncoming, insert, removeIncoming, setName, setOperand } from '../ir/edit';
import { is, type Incoming, type Phi } from '../ir/instruction';
import { positionOfKey, positionsOfKey } from '../ir/key-positions';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import { replaceAndErase } from './dead-code';

/** Makes a phi above all that is in the block. */
export function addPhi(
  block: BasicBlock,
  type: Type,
  entries: readonly Incoming[],
  name: string,
  flags = 0,
): Phi {
  const phi = insert(createPhi(type, entries, flags), block.first ?? block);
  setName(phi, name);
  return phi;
}

/** The one value that the phi can have, not counting itself. Poison if it has no other. */
export function onlyIncomingValue(phi: Phi): Value | undefined {
  let only: Value | undefined;
  for (const { value } of phi.operandUses) {
    if (value === phi) continue;
    if (only && only !== value) return undefined;
    only = value;
  }
  return only ?? poison(phi.type);
}

/**
 * Takes one edge from `from` out of the block's phis. A phi left with one value is replaced by it.
 */
export function removePredecessor(block: BasicBlock, from: BasicBlock, keepPhis = false): void {
  for (const phi of block.phis) {
    removeIncoming(phi, positionOfKey(phi.keys, from));
    const only = keepPhis ? undefined : onlyIncomingValue(phi);
    if (only) replaceAndErase(phi, only);
  }
}

/** Takes many edges from `from` out of their targets' phis, looking at each phi's values once. */
export function removeEdges(
  from: BasicBlock,
  targets: readonly BasicBlock[],
  keepPhis = false,
): void {
  const lastEdges = new Map(targets.map((target, edge) => [target, edge]));
  targets.forEach((target, edge) => {
    removePredecessor(target, from, keepPhis || lastEdges.get(target) !== edge);
  });
}

/** Gives the block's phis, for a new edge from `added`, the values that they have for `model`. */
export function addPredecessorLike(block: BasicBlock, added: BasicBlock, model: BasicBlock): void {
  for (const phi of block.phis) addIncoming(phi, phi.valueFrom(model), added);
}

/** In a block with one predecessor, each phi is just its incoming value. */
export function foldSingleEntryPhis(block: BasicBlock): void {
  for (const phi of block.phis) {
    replaceAndErase(phi, phi.operand(0) === phi ? poison(phi.type) : phi.operand(0));
  }
}

/** Sets the value on every edge from `source`. */
export function setIncomingValue(phi: Phi, source: BasicBlock, value: Value): void {
  for (const index of positionsOfKey(phi.keys, source)) setOperand(phi, index, value);
}

/** What a value that is used in `to` stands for at the end of its predecessor `from`. */
export function valueOnEdge(value: Value, from: BasicBlock, to: BasicBlock): Value {
  return is(value, 'phi') && value.block === to ? value.valueFrom(from) : value;
}
