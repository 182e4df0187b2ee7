/** Thompson's construction: a regular expression as a graph of states to walk. */
import { NEWLINE, type Anchor, type ByteSet, type Regex } from './parse';

interface State {
  /** The bytes that the state consumes one of. Without them it is passed through. */
  readonly set?: ByteSet;
  /** What must hold of the position for the state to be passed. */
  readonly anchor?: Anchor;
  readonly next: number[];
}

export interface Automaton {
  readonly states: readonly State[];
  readonly start: number;
  readonly crossesLines: boolean;
}

export const ACCEPTING = 0;

/** Counts multiply, so `((a{99}){99}){99}` is short to write and far too large to build. */
export const MAX_STATES = 20_000;

/** At least the number of states that the expression's automaton has. */
export function sizeOf(regex: Regex): number {
  if ('items' in regex) return regex.items.reduce((sum, item) => sum + sizeOf(item), 1);
  if (regex.kind !== 'repeat') return 1;
  return (sizeOf(regex.item) + 1) * (regex.max === Infinity ? regex.min + 1 : regex.max);
}

export function buildAutomaton(whole: Regex): Automaton {
  const states: State[] = [{ set: undefined, anchor: undefined, next: [] }];
  const add = (next: number[], set?: ByteSet, anchor?: Anchor): number =>
    states.push({ set, anchor, next }) - 1;

  /** Adds the states that match `regex` and then go on to `after`, and gives the first. */
  function build(regex: Regex, after: number): number {
    switch (regex.kind) {
      case 'byte':
        return add([after], singleton(regex.byte.charCodeAt(0)));
      case 'set':
        return add([after], regex.set);
      case 'anchor':
        return add([after], undefined, regex.anchor);
      case 'sequence':
        return regex.items.reduceRight((next, item) => build(item, next), after);
      case 'choice':
        return add(regex.items.map((item) => build(item, after)));
      case 'repeat':
        return buildRepeat(regex.item, regex.min, regex.max, after);
    }
  }

  function buildRepeat(item: Regex, min: number, max: number, after: number): number {
    let first = after;
    if (max === Infinity) {
      first = add([after]);
      states[first].next.push(build(item, first));
    } else {
      for (let optional = min; optional < max; optional++) first = add([build(item, first), after]);
    }
    for (let required = 0; required < min; required++) first = build(item, first);
    return first;
  }

  const start = build(whole, ACCEPTING);
  return { states, start, crossesLines: states.some(({ set }) => set?.[NEWLINE] === 1) };
}

function singleton(byte: number): ByteSet {
  return new Uint8Array(256).fill(1, byte, byte + 1);
}
