/** Whether a location is left alone on the way from one instruction down to another. */
import { translateAddress } from '../../../core/analysis/address-translation';
import type { MemoryLocation } from '../../../core/analysis/alias/location';
import type { BasicBlock } from '../../../core/ir/block';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import type { State } from './state';

/** `first` must dominate `last`. Above a phi, the address goes by the name that it has on that edge. */
export function isUnwrittenBetween(
  first: Instruction,
  last: Instruction,
  location: MemoryLocation,
  { aliases }: State,
): boolean {
  const names = new Map<BasicBlock, Value>();
  const pending: [BasicBlock, Instruction | undefined, Value][] = [
    [last.block, last.previous, location.pointer],
  ];
  for (const [block, bottom, pointer] of pending) {
    for (let inst = bottom; inst && inst !== first; inst = inst.previous) {
      if (inst !== last && aliases.mayWrite(inst, { ...location, pointer })) return false;
    }
    for (const from of block === first.block ? [] : block.predecessors) {
      const translated = translateAddress(pointer, { from, to: block });
      if (!translated || (names.get(from) ?? translated) !== translated) return false;
      if (!names.has(from)) pending.push([from, from.last, translated]);
      names.set(from, translated);
    }
  }
  return true;
}
