/** The function attributes that promise something of a whole call, as bits. */
import type { AttributeSet } from '../core/ir/attributes';

export const Vow = {
  nounwind: 1,
  willreturn: 2,
  mustprogress: 4,
  noreturn: 8,
  nofree: 16,
  nosync: 32,
  norecurse: 64,
  nocreateundeforpoison: 128,
  speculatable: 256,
} as const;

const known = new WeakMap<AttributeSet, number>();

export function vowsOf(attributes: AttributeSet): number {
  if (attributes.isEmpty) return 0;
  let vows = known.get(attributes);
  if (vows === undefined) {
    vows = 0;
    for (const [name, bit] of Object.entries(Vow)) if (attributes.has(name)) vows |= bit;
    known.set(attributes, vows);
  }
  return vows;
}
