/**
 * Finds a block among a phi's entries, or a value among a switch's cases. A long list gets an index
 * on first use, so that visiting each of 100,000 entries does not search the list 100,000 times.
 */
import { addTo } from '../support/lists';

const MAX_SEARCHED_LENGTH = 512;

/** Every position that a key has had. Those it has left are dropped when they are next met. */
type Positions = Map<object, number[]>;

const indexes = new WeakMap<readonly object[], Positions>();

/** A position of `key`, or -1. In a short list it is the first. */
export function positionOfKey(keys: readonly object[], key: object): number {
  if (keys.length <= MAX_SEARCHED_LENGTH) return keys.indexOf(key);
  const positions = (indexes.get(keys) ?? buildIndex(keys)).get(key) ?? [];
  while (positions.length > 0 && keys[positions[positions.length - 1]] !== key) positions.pop();
  return positions.at(-1) ?? -1;
}

/** Every position of `key`, from the first. */
export function positionsOfKey(keys: readonly object[], key: object): number[] {
  if (keys.length > MAX_SEARCHED_LENGTH) {
    const known = new Set((indexes.get(keys) ?? buildIndex(keys)).get(key));
    return [...known].filter((at) => keys[at] === key).sort((a, b) => a - b);
  }
  const positions: number[] = [];
  for (let at = keys.indexOf(key); at >= 0; at = keys.indexOf(key, at + 1)) positions.push(at);
  return positions;
}

/** The only way to write to such a list. */
export function setKey<Key extends object>(keys: Key[], position: number, key: Key): void {
  keys[position] = key;
  const index = indexes.get(keys);
  if (index) addTo(index, key, position);
}

function buildIndex(keys: readonly object[]): Positions {
  const index: Positions = new Map();
  keys.forEach((key, position) => addTo(index, key, position));
  indexes.set(keys, index);
  return index;
}
