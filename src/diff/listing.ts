/**
 * Printed text that remembers what each line is a line of, so that it can be diffed by identity.
 */
import { withOrdinals } from './matches';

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
  /** They may be made anew each time, so that a long pipeline does not hold all its text. */
  readonly lines: readonly Line[];
  /** The same lines with ids in place of numbers. They are cheaper, and enough to line up. */
  readonly unnumbered?: Lines & { numberedText(line: Line): string };
  /** The id of each `%name` in it. */
  readonly valueIds?: ReadonlyMap<string, number>;
  /** What `!7` or `#0` stands for in its lines, if that is known. */
  readonly definitionOf?: (reference: string) => string | undefined;
}

export type Lines = Pick<Section, 'lines' | 'definitionOf'>;

export type Listing = readonly Section[];

/** Lists the parts of one state of a module, whose numbers depend on each other. */
export interface Lister<Part> {
  sectionOf(part: Part): Section;
  listing(): Listing;
}

/** Lines that have no identity. Those with the same `meaningOf` are taken to be the same line. */
export function plainLines(
  texts: readonly string[],
  meaningOf = (text: string): string => text,
): Line[] {
  const meanings = texts.map((text) => meaningOf(text));
  return withOrdinals(meanings).map((key, at) => {
    return { text: texts[at], meaning: meanings[at], key, ownerId: 0 };
  });
}
