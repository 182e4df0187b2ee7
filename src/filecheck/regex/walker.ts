/**
 * Walks an automaton over a text. It remembers each state that it has been in at each position and
 * never goes there again, which is what keeps a search linear in the length of the text.
 */
import { spendFuel } from '../../core/support/fuel';
import { ACCEPTING, type Automaton } from './automaton';
import { NEWLINE, type Anchor } from './parse';

export class Walker {
  /** The last position that any walk has come to. */
  furthest = -1;
  /** A bit for each state at each position from `base` on. */
  private visited = new Uint8Array(64);
  private base = 0;

  constructor(
    private readonly automaton: Automaton,
    private readonly text: string,
  ) {}

  /** Starts afresh. No later walk may begin before `base`. */
  forget(base: number): void {
    const usedBits = (this.furthest + 1 - this.base) * this.automaton.states.length;
    if (usedBits > 0) this.visited.fill(0, 0, Math.ceil(usedBits / 8));
    this.base = base;
    this.furthest = -1;
  }

  /** Where a match from `from` can end, in rising order, without ends that were given before. */
  endsFrom(from: number): number[] {
    const { automaton, text } = this;
    const ends: number[] = [];
    let here = [automaton.start];
    let ahead: number[] = [];
    for (let at = from; here.length > 0; at++) {
      this.furthest = Math.max(this.furthest, at);
      for (let index = here.pop(); index !== undefined; index = here.pop()) {
        if (!this.visit(index, at)) continue;
        const { set, anchor, next } = automaton.states[index];
        if (index === ACCEPTING) ends.push(at);
        else if (set) {
          if (at < text.length && set[text.charCodeAt(at)]) ahead.push(next[0]);
        } else if (!anchor || holds(anchor, text, at)) {
          for (const successor of next) here.push(successor);
        }
      }
      [here, ahead] = [ahead, here];
    }
    return ends;
  }

  /** Whether this is the first visit. */
  private visit(state: number, at: number): boolean {
    spendFuel();
    const bit = (at - this.base) * this.automaton.states.length + state;
    const index = Math.floor(bit / 8);
    if (index >= this.visited.length) {
      spendFuel(index);
      const grown = new Uint8Array(2 * index);
      grown.set(this.visited);
      this.visited = grown;
    }
    const before = this.visited[index];
    this.visited[index] |= 1 << (bit % 8);
    return this.visited[index] !== before;
  }
}

function holds(anchor: Anchor, text: string, at: number): boolean {
  if (anchor === 'line-start') return at === 0 || text.charCodeAt(at - 1) === NEWLINE;
  if (anchor === 'line-end') return at === text.length || text.charCodeAt(at) === NEWLINE;
  const isWordBefore = /\w/.test(text.charAt(at - 1));
  const isWordAfter = /\w/.test(text.charAt(at));
  return anchor === 'word-start' ? isWordAfter && !isWordBefore : isWordBefore && !isWordAfter;
}
