/** Two ways to write a delta for IR, and the walks that most of them begin with. */
import type { Instruction } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { defineDelta, type Delta } from '../language';

export type IRDelta = Delta<Module>;

/** A change that has been found, and is made by calling it. */
export type Edit = () => void;

/** For changes that do not depend on each other. */
export function editDelta(
  name: string,
  summary: string,
  edits: (module: Module) => Iterable<Edit>,
): IRDelta {
  return defineDelta({
    name,
    summary,
    find: (module: Module) => [...edits(module)],
    change: (chosen) => chosen.forEach((edit) => edit()),
  });
}

/** For changes that each concern one instruction. */
export function instructionDelta(
  name: string,
  summary: string,
  edits: (inst: Instruction) => Iterable<Edit>,
): IRDelta {
  return editDelta(name, summary, function* (module) {
    for (const inst of instructionsOf(module)) yield* edits(inst);
  });
}

export function instructionsOf(module: Module): Instruction[] {
  const instructions: Instruction[] = [];
  for (const fn of module.functions) {
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let inst = block.first; inst; inst = inst.next) instructions.push(inst);
    }
  }
  return instructions;
}

/** The items that are not at these positions. */
export function withoutPlaces<T>(items: readonly T[], places: readonly { index: number }[]): T[] {
  const dropped = new Set(places.map(({ index }) => index));
  return items.filter((_, index) => !dropped.has(index));
}
