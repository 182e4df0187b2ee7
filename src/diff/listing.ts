/**
 * Printed text that remembers what each line is a line of, so that it can be diffed by identity.
 */

export interface Line {
  readonly text: string;
  /** Names the line in every listing that has it. No two lines of a section share one. */
  readonly key: string | number;
  /** The line with numbers that edits do not shift. It differs only if the line really changed. */
  readonly meaning: string;
  /** The id of the instruction, block or function that the line belongs to, or 0. */
  readonly ownerId: number;
  /**
   * Labels are lined up first, so that an instruction is seen to move past one and not the reverse.
   */
  readonly isLabel?: boolean;
}

/** One function, or the lines above or below the functions. */
export interface Section {
  /** `@main` for a function. Sections of one name are compared with each other. */
  readonly name: string;
  /** Set for a function that has a body. */
  readonly functionId?: number;
  /** They may be made anew each time, so that a long pipeline does not hold all its text. */
  readonly lines: readonly Line[];
  /** Set where `lines` is too costly to be asked only for its length. */
  readonly lineCount?: number;
  /**
   * The same lines with their meanings for text, which is cheaper and enough to count changes.
   * Listings in which the function is unchanged share this one object.
   */
  readonly stable?: Lines;
  /** The id of each `%name` in it. */
  readonly valueIds?: ReadonlyMap<string, number>;
}

export type Lines = Pick<Section, 'lines'>;

export type Listing = readonly Section[];

export function lineCountOf(section: Section): number {
  return section.lineCount ?? section.lines.length;
}

/** Looks at no more sections than it takes to tell. */
export function isLongerThan(listing: Listing, lineCount: number): boolean {
  let sum = 0;
  return listing.some((section) => (sum += lineCountOf(section)) > lineCount);
}

/** Lines that have no identity. Those with the same `meaningOf` are taken to be the same line. */
export function plainLines(
  texts: readonly string[],
  meaningOf = (text: string): string => text,
): Line[] {
  const seen = new Map<string, number>();
  return texts.map((text) => {
    const meaning = meaningOf(text);
    const count = (seen.get(meaning) ?? 0) + 1;
    seen.set(meaning, count);
    return { text, meaning, key: `${count} ${meaning}`, ownerId: 0 };
  });
}
