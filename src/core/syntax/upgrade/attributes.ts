/** The function attributes that `memory(...)` replaced. */
import { Access, effectsEverywhere, effectsOn, type MemoryEffects } from '../../ir/memory-effects';

const ARGUMENTS = effectsOn('argmem', Access.readwrite);
const INACCESSIBLE = effectsOn('inaccessiblemem', Access.readwrite);

/** The most that each of them allows. */
export const OLD_MEMORY_ATTRIBUTES: ReadonlyMap<string, MemoryEffects> = new Map([
  ['readnone', effectsEverywhere(Access.none)],
  ['readonly', effectsEverywhere(Access.read)],
  ['writeonly', effectsEverywhere(Access.write)],
  ['argmemonly', ARGUMENTS],
  ['inaccessiblememonly', INACCESSIBLE],
  ['inaccessiblemem_or_argmemonly', ARGUMENTS | INACCESSIBLE],
]);
