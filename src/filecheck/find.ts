/** Looks for one pattern in one stretch of the input. */
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { evaluate } from './expression';
import { formatText, readNumber, writeNumber } from './number-format';
import type { Pattern, Substitution } from './pattern';
import { lowerCase } from './regex/parse';
import { search, type Found, type Step } from './regex/search';
import { Unmatchable, type Variables } from './variables';

/** Offsets in the normalized input. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const BASE_FUEL = 10_000_000;
const FUEL_PER_BYTE = 20;

export class Finder {
  private readonly comparable: string;

  constructor(
    private readonly input: string,
    readonly variables: Variables,
    private readonly ignoreCase: boolean,
  ) {
    this.comparable = ignoreCase ? lowerCase(input) : input;
  }

  /** A match sets the pattern's variables. Throws {@link Unmatchable}. */
  find({ parts, captures }: Pattern, within: Span): Span | undefined {
    const steps = parts.map((part): Step => {
      if (!('name' in part)) return part;
      const text = this.valueOf(part);
      return { kind: 'text', text: this.ignoreCase ? lowerCase(text) : text };
    });
    const found = boundedSearch(steps, this.comparable.slice(within.start, within.end));
    if (!found) return undefined;
    const base = within.start;
    for (const { name, mark, format } of captures) {
      const text = this.input.slice(base + found.marks[mark], base + found.marks[mark + 1]);
      this.variables.set(name, format ? readNumber(text, format) : text);
    }
    return { start: base + found.start, end: base + found.end };
  }

  /** Throws {@link Unmatchable}. */
  valueOf(part: Substitution): string {
    if (part.kind === 'string') return this.variables.string(part.name, part.offset);
    const value = evaluate(part.expression, this.variables);
    const text = writeNumber(value, part.format);
    if (text !== undefined) return text;
    const message = `${value} cannot be written as ${formatText(part.format)}; %d takes a sign`;
    throw new Unmatchable(message, part.offset);
  }
}

function boundedSearch(steps: readonly Step[], text: string): Found | undefined {
  try {
    return withFuel(BASE_FUEL + FUEL_PER_BYTE * text.length, () => search(steps, text));
  } catch (error) {
    if (!(error instanceof OutOfFuel)) throw error;
    throw new Unmatchable(
      'stopped, because this pattern has too many ways to match; make its wildcards narrower',
    );
  }
}
