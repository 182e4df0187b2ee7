/** A changed text, with a sentence for each thing that was done to it. */
export interface Mended {
  readonly text: string;
  readonly repairs: readonly string[];
}

/** Undoes one kind of damage. It gives `undefined` if it sees no sign of that damage. */
export type Mender = (text: string) => Mended | undefined;

export function mended(text: string, repair: string): Mended {
  return { text, repairs: [repair] };
}

/** Applies each mender once, in order. */
export function applyAll(start: Mended, menders: readonly Mender[]): Mended {
  let { text, repairs } = start;
  for (const mender of menders) {
    const result = mender(text);
    if (!result) continue;
    text = result.text;
    repairs = [...new Set([...repairs, ...result.repairs])];
  }
  return { text, repairs };
}

/** More layers than this, such as a numbered diff in a quoted mail, nobody pastes. */
const MAX_LAYERS = 6;

/** Damage comes in layers, in any order, so this goes round until no mender finds more. */
export function peel(start: Mended, menders: readonly Mender[]): Mended {
  let current = start;
  for (let round = 0; round < MAX_LAYERS; round++) {
    const next = applyAll(current, menders);
    if (next.text === current.text) break;
    current = next;
  }
  return current;
}
