import type { Instruction } from './instruction';

/** Which lane of its two operands each lane of a `G_SHUFFLE_VECTOR` takes, unless it is `undef`. */
export function shuffleMask({ symbol }: Instruction): (number | undefined)[] {
  const entries = /^shufflemask *\((.*)\)$/.exec(symbol)?.[1].split(',') ?? [];
  return entries.map((entry) => (/^\s*\d+\s*$/.test(entry) ? Number(entry) : undefined));
}
