/** The value of a `memory(...)` attribute: two bits, read and write, for each kind of location. */
import type { AttributeSet } from './attributes';

export type MemoryEffects = number;

export const Access = { none: 0, read: 1, write: 2, readwrite: 3 } as const;
export const ACCESS_NAMES = ['none', 'read', 'write', 'readwrite'] as const;

/** `other` is all the rest, and is written without a name. */
export const MEMORY_LOCATIONS = [
  'argmem',
  'inaccessiblemem',
  'errnomem',
  'other',
  'target_mem0',
  'target_mem1',
] as const;
export type MemoryLocationKind = (typeof MEMORY_LOCATIONS)[number];

export function effectsOn(location: MemoryLocationKind, access: number): MemoryEffects {
  return access << (2 * MEMORY_LOCATIONS.indexOf(location));
}

export function effectsEverywhere(access: number): MemoryEffects {
  return access * 0b01_01_01_01_01_01;
}

export const ANY_EFFECTS = effectsEverywhere(Access.readwrite);

export function accessTo(effects: MemoryEffects, location: MemoryLocationKind): number {
  return (effects >> (2 * MEMORY_LOCATIONS.indexOf(location))) & Access.readwrite;
}

/** What is done to any location at all. */
export function accessAnywhere(effects: MemoryEffects): number {
  const reads = (effects & effectsEverywhere(Access.read)) !== 0;
  const writes = (effects & effectsEverywhere(Access.write)) !== 0;
  return (reads ? Access.read : 0) | (writes ? Access.write : 0);
}

export function declaredEffects(functionAttributes: AttributeSet): MemoryEffects {
  return functionAttributes.memory ?? ANY_EFFECTS;
}
