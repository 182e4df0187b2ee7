/**
 * Finds a sequence of steps in a text by the POSIX rule: the leftmost match, the longest of those,
 * and then each step in turn as long as it can be. JavaScript's own expressions take the first
 * alternative that works instead, so `{{a|ab}}` would end too early, and they can run for ever.
 */
import { spendFuel } from '../../core/support/fuel';
import type { Cursor } from '../cursor';
import { buildAutomaton, MAX_STATES, sizeOf, type Automaton } from './automaton';
import { parseRegex, type Regex } from './parse';
import { Walker } from './walker';

export type Step =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'automaton'; readonly automaton: Automaton }
  /** Notes the position, under a number. Two marks enclose a capture. */
  | { readonly kind: 'mark'; readonly mark: number }
  /** The same text as lies between the marks `mark` and `mark + 1`. */
  | { readonly kind: 'again'; readonly mark: number };

export interface Found {
  readonly start: number;
  readonly end: number;
  readonly marks: readonly number[];
}

/** Reads a regular expression. Each of its consecutive parts becomes a step. */
export function regexSteps(cursor: Cursor, ignoreCase = false): Step[] {
  const { offset } = cursor;
  const regex = parseRegex(cursor, ignoreCase);
  if (sizeOf(regex) > MAX_STATES) {
    cursor.fail(`this regular expression is too large: it needs over ${MAX_STATES} states`, offset);
  }
  return pipelineOf(regex);
}

function pipelineOf(regex: Regex): Step[] {
  if (regex.kind === 'sequence') return regex.items.flatMap(pipelineOf);
  if (regex.kind === 'byte') return [{ kind: 'text', text: regex.byte }];
  return [{ kind: 'automaton', automaton: buildAutomaton(regex) }];
}

/** Takes linear time unless a step is `again`. It spends fuel, so the caller can set a bound. */
export function search(steps: readonly Step[], text: string): Found | undefined {
  const [first] = steps;
  const landmark = longestText(steps);
  const staysOnLine = !steps.some(
    (step) =>
      (step.kind === 'automaton' && step.automaton.crossesLines) ||
      (step.kind === 'text' && step.text.includes('\n')),
  );
  const attempts = new Attempts(steps, text);
  let landmarkAt = -1;
  for (let start = 0; start <= text.length; start++) {
    // Every match holds the landmark, and the engine's own search for it is far the quicker.
    if (landmarkAt < start) {
      landmarkAt = text.indexOf(landmark, start);
      if (landmarkAt < 0) return undefined;
      if (staysOnLine) start += text.slice(start, landmarkAt).lastIndexOf('\n') + 1;
    }
    if (first?.kind === 'text') start = text.indexOf(first.text, start);
    if (start < 0) return undefined;
    const found = attempts.longestFrom(start);
    if (found) return found;
  }
  return undefined;
}

function longestText(steps: readonly Step[]): string {
  let longest = '';
  for (const step of steps) {
    if (step.kind === 'text' && step.text.length > longest.length) longest = step.text;
  }
  return longest;
}

class Attempts {
  private readonly walkers: (Walker | undefined)[];
  /** For each mark of a capture that is used again, the last step that uses it. */
  private readonly lastUses: number[] = [];
  private readonly marks: number[] = [];

  constructor(
    private readonly steps: readonly Step[],
    private readonly text: string,
  ) {
    this.walkers = steps.map((step) => {
      return step.kind === 'automaton' ? new Walker(step.automaton, text) : undefined;
    });
    for (const [index, step] of steps.entries()) {
      if (step.kind === 'again') this.lastUses[step.mark] = this.lastUses[step.mark + 1] = index;
    }
  }

  /** Tries the ways through the steps depth first, with the longer choices first. */
  longestFrom(start: number): Found | undefined {
    for (const walker of this.walkers) if (walker && walker.furthest < start) walker.forget(start);
    let best: Found | undefined;
    const pending = [{ index: 0, at: start }];
    for (let way = pending.pop(); way; way = pending.pop()) {
      spendFuel();
      const { index, at } = way;
      if (index < this.steps.length) {
        for (const end of this.endsOf(index, at)) pending.push({ index: index + 1, at: end });
      } else if (!best || at > best.end) {
        best = { start, end: at, marks: [...this.marks] };
      }
    }
    return best;
  }

  private endsOf(index: number, at: number): number[] {
    const step = this.steps[index];
    switch (step.kind) {
      case 'text':
        return this.endOfText(step.text, at);
      case 'again': {
        const captured = this.text.slice(this.marks[step.mark], this.marks[step.mark + 1]);
        return this.endOfText(captured, at);
      }
      case 'mark':
        this.marks[step.mark] = at;
        // What led nowhere with the old text of the capture may lead somewhere with the new.
        for (let later = index; later < (this.lastUses[step.mark] ?? 0); later++) {
          this.walkers[later]?.forget(at);
        }
        return [at];
      case 'automaton':
        return this.walkers[index]?.endsFrom(at) ?? [];
    }
  }

  private endOfText(wanted: string, at: number): number[] {
    spendFuel(wanted.length >> 6);
    return this.text.startsWith(wanted, at) ? [at + wanted.length] : [];
  }
}
