import {
  ALLOCATION_KINDS,
  ATTRIBUTES,
  CAPTURE_COMPONENTS,
  FLOAT_CLASSES,
} from '../../ir/attribute-table';
import type { Attribute } from '../../ir/attributes';
import {
  Access,
  ACCESS_NAMES,
  accessAnywhere,
  accessTo,
  MEMORY_LOCATIONS,
} from '../../ir/memory-effects';
import { scalarWidth } from '../../ir/types';
import { toSigned } from '../../numeric/integer';
import { quoteBytes } from '../../support/bytes';
import { wordsOfMask } from './masks';
import type { TypePrinter } from './types';

/** Inside `attributes #0 = { ... }`, alignments are written with `=`. */
export function attributeText(attribute: Attribute, types: TypePrinter, inGroup = false): string {
  const { name, numbers = [], type, text } = attribute;
  if (text !== undefined) return `${name}"${text === '' ? '' : `=${quoteBytes(text)}`}`;
  const [first] = numbers;
  if (inGroup && (name === 'align' || name === 'alignstack')) return `${name}=${first}`;
  if (name === 'align') return `align ${first}`;
  if (name === 'uwtable') return first === 1n ? 'uwtable(sync)' : name;
  if (type && name === 'range') {
    const bounds = numbers.map((bound) => toSigned(bound, scalarWidth(type)));
    return `range(${types.text(type)} ${bounds.join(', ')})`;
  }
  if (type) return `${name}(${types.text(type)})`;
  return numbers.length === 0 ? name : `${name}(${argumentText(name, numbers)})`;
}

function argumentText(name: string, numbers: readonly bigint[]): string {
  const mask = Number(numbers[0]);
  switch (ATTRIBUTES.get(name)?.syntax) {
    case 'allockind':
      return `"${ALLOCATION_KINDS.filter((_, bit) => mask & (1 << bit)).join()}"`;
    case 'nofpclass':
      return wordsOfMask(FLOAT_CLASSES, mask).join(' ');
    case 'memory':
      return memoryText(mask);
    case 'captures':
      return capturesText(mask, Number(numbers[1]));
    case 'initializes':
      return numbers.map((bound, at) => (at % 2 === 0 ? `(${bound}` : `${bound})`)).join(', ');
    default:
      return numbers.join();
  }
}

function memoryText(effects: number): string {
  const usual = accessTo(effects, 'other');
  const exceptions = MEMORY_LOCATIONS.filter((location) => accessTo(effects, location) !== usual);
  const parts = exceptions.map((where) => `${where}: ${ACCESS_NAMES[accessTo(effects, where)]}`);
  const saysUsual = usual !== Access.none || accessAnywhere(effects) === Access.none;
  return (saysUsual ? [ACCESS_NAMES[usual], ...parts] : parts).join(', ');
}

function capturesText(elsewhere: number, byReturning: number): string {
  const words = (mask: number): string =>
    wordsOfMask(CAPTURE_COMPONENTS, mask).join(', ') || 'none';
  if (elsewhere === byReturning) return words(elsewhere);
  return `${elsewhere === 0 ? '' : `${words(elsewhere)}, `}ret: ${words(byReturning)}`;
}
