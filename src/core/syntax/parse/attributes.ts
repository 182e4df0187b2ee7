import {
  ALLOCATION_KINDS,
  ATTRIBUTES,
  CAPTURE_COMPONENTS,
  FLOAT_CLASSES,
  type AttributeInfo,
} from '../../ir/attribute-table';
import {
  AttributeSet,
  numberAttribute,
  stringAttribute,
  type Attribute,
} from '../../ir/attributes';
import {
  Access,
  ACCESS_NAMES,
  ANY_EFFECTS,
  effectsEverywhere,
  effectsOn,
  MEMORY_LOCATIONS,
} from '../../ir/memory-effects';
import { fitsSigned, fitsUnsigned, isPowerOfTwo, wrap } from '../../numeric/integer';
import { OLD_MEMORY_ATTRIBUTES } from '../upgrade/attributes';
import type { Parser } from './state';
import { parseType } from './types';

const MAX_ALIGNMENT = 2n ** 32n;
const PLACE_NAMES = { f: 'a function', p: 'a parameter', r: 'a return value' };

/** The number after `align`. */
export function parseAlignment(p: Parser): number {
  const { start, shortNumber } = p;
  const isPlain = shortNumber > 0 && (shortNumber & (shortNumber - 1)) === 0;
  if (isPlain && p.acceptShortInteger()) return shortNumber;
  const read = (): bigint => p.unsigned64('an alignment');
  const value = p.is('(') ? p.inParentheses(read) : read();
  if (!isPowerOfTwo(value)) p.fail(`an alignment must be a power of two, not ${value}`, start);
  if (value > MAX_ALIGNMENT) p.fail('an alignment can be at most 2^32', start);
  return Number(value);
}

/** The attributes of a parameter (`p`) or a return value (`r`). */
export function parseValueAttributes(p: Parser, place: 'p' | 'r'): AttributeSet {
  const { start } = p;
  if (!ATTRIBUTES.has(p.symbol) && !p.is('nocapture') && !p.isKind('string')) {
    return AttributeSet.EMPTY;
  }
  const attributes: Attribute[] = [];
  for (;;) {
    const attribute = p.accept('nocapture')
      ? { name: 'captures', numbers: [0n, 0n] }
      : parseAttribute(p, place);
    if (!attribute) break;
    attributes.push(attribute);
  }
  // Thousands of parameters share a few sets, which are then verified and printed once each.
  const written = p.source.slice(start, p.previousEnd);
  let set = p.attributeSets.get(written);
  if (!set) p.attributeSets.set(written, (set = AttributeSet.of(attributes)));
  return set;
}

/** Function attributes as written: some in place, and some by the numbers of their groups. */
export interface FunctionAttributes {
  readonly inline: AttributeSet;
  readonly groups: readonly number[];
}

export function parseFunctionAttributes(p: Parser): FunctionAttributes {
  const attributes: Attribute[] = [];
  const groups: number[] = [];
  let effects = ANY_EFFECTS;
  for (;;) {
    const oldEffects = OLD_MEMORY_ATTRIBUTES.get(p.symbol);
    if (oldEffects !== undefined) {
      effects &= oldEffects;
      p.advance();
    } else if (p.isKind('group')) {
      groups.push(Number(p.take()));
    } else {
      const attribute = parseAttribute(p, 'f');
      if (!attribute) break;
      attributes.push(attribute);
    }
  }
  if (effects !== ANY_EFFECTS) attributes.push(numberAttribute('memory', effects));
  return { inline: AttributeSet.of(attributes), groups };
}

/** Hands over the whole set, at the end of the module if it names groups. */
export function whenAttributesKnown(
  p: Parser,
  { inline, groups }: FunctionAttributes,
  receive: (set: AttributeSet) => void,
): void {
  if (groups.length === 0) return receive(inline);
  p.whenAllIsRead.push(() => {
    // Like opt, take a group that is never defined to be empty.
    const sets = groups.map((number) => p.attributeGroups.get(number) ?? AttributeSet.EMPTY);
    const isOneGroup = inline.isEmpty && sets.length === 1;
    receive(isOneGroup ? sets[0] : inline.with(...sets.flatMap(({ all }) => all)));
  });
}

/** What follows `attributes`: `#0 = { ... }`. */
export function parseAttributeGroup(p: Parser): void {
  const { start } = p;
  const number = Number(p.expectKind('group', 'a group number such as #0'));
  p.expect('=');
  p.expect('{');
  const { inline, groups } = parseFunctionAttributes(p);
  if (!p.accept('}')) p.expected("a function attribute or '}'");
  if (groups.length > 0) p.fail('an attribute group cannot name another group', start);
  if (inline.isEmpty) p.fail('an attribute group cannot be empty', start);
  const earlier = p.attributeGroups.get(number);
  p.attributeGroups.set(number, earlier?.with(...inline.all) ?? inline);
}

function parseAttribute(p: Parser, place: keyof typeof PLACE_NAMES): Attribute | undefined {
  if (p.isKind('string')) {
    const key = p.take();
    return stringAttribute(key, p.accept('=') ? p.string() : '');
  }
  const info = ATTRIBUTES.get(p.symbol);
  if (!info) return undefined;
  const isFunctionAlignment = place === 'f' && info.name === 'align';
  if (!info.places.includes(place) && !isFunctionAlignment) {
    p.fail(`'${info.name}' cannot be an attribute of ${PLACE_NAMES[place]}`);
  }
  p.advance();
  if (info.syntax === 'flag') return { name: info.name };
  const { numbers, type } = parseArguments(p, info, info.syntax);
  return type ? { name: info.name, numbers, type } : { name: info.name, numbers };
}

type Arguments = Omit<Attribute, 'name'>;

function parseArguments(
  p: Parser,
  { name }: AttributeInfo,
  syntax: Exclude<AttributeInfo['syntax'], 'flag'>,
): Arguments {
  // Inside a group, alignments are written `align=8`.
  if (syntax === 'align' || name === 'alignstack') {
    p.accept('=');
    return { numbers: [BigInt(parseAlignment(p))] };
  }
  if (syntax === 'uwtable' && !p.is('(')) return { numbers: [2n] };
  p.expect('(', `after '${name}'`);
  const result = ARGUMENT_READERS[syntax](p);
  p.expect(')', `to end '${name}'`);
  return result;
}

const numbers = (...all: (number | bigint)[]): Arguments => ({ numbers: all.map(BigInt) });

const ARGUMENT_READERS = {
  type: (p: Parser): Arguments => ({ type: parseType(p) }),
  uwtable: (p: Parser): Arguments =>
    numbers(p.expectOneOf(['sync', 'async'], 'a kind of unwind table') === 'sync' ? 1 : 2),
  bytes: readByteCount,
  allockind: readAllocationKind,
  allocsize: readAllocationSize,
  captures: readCaptures,
  memory: readMemoryEffects,
  nofpclass: readFloatClasses,
  vscale_range: readVscaleRange,
  range: readRange,
  initializes: readInitializedRanges,
};

function readByteCount(p: Parser): Arguments {
  if (p.text === '0') p.fail('the number of dereferenceable bytes cannot be 0');
  return numbers(p.unsigned64('a number of bytes'));
}

function readAllocationKind(p: Parser): Arguments {
  const { start } = p;
  let mask = 0;
  for (const word of p.string().split(',')) {
    const bit = ALLOCATION_KINDS.indexOf(word);
    if (bit < 0) p.fail(`'${word}' is not one of ${ALLOCATION_KINDS.join(', ')}`, start);
    mask |= 1 << bit;
  }
  return numbers(mask);
}

function readAllocationSize(p: Parser): Arguments {
  const size = p.unsigned('a parameter number');
  if (!p.accept(',')) return numbers(size);
  if (p.text === String(size)) p.fail("'allocsize' cannot name one parameter twice");
  return numbers(size, p.unsigned('a parameter number'));
}

function readVscaleRange(p: Parser): Arguments {
  const least = p.unsigned();
  return numbers(least, p.accept(',') ? p.unsigned() : least);
}

function readCaptures(p: Parser): Arguments {
  const masks = [0];
  let words: string[] = [];
  do {
    if (p.isKind('label') && p.text === 'ret') {
      if (masks.length > 1) p.fail("'ret:' can be given once");
      p.advance();
      masks.push(0);
      words = [];
    }
    words.push(p.symbol);
    if (words.length > 1 && words.includes('none')) p.fail("'none' must stand alone");
    const word = p.expectOneOf(['none', ...CAPTURE_COMPONENTS.keys()], 'what is captured');
    masks[masks.length - 1] |= CAPTURE_COMPONENTS.get(word) ?? 0;
  } while (p.accept(','));
  return numbers(masks[0], masks[1] ?? masks[0]);
}

function readMemoryEffects(p: Parser): Arguments {
  const readAccess = (): number => Access[p.expectOneOf(ACCESS_NAMES, 'a kind of access')];
  let effects = 0;
  let sawLocation = false;
  do {
    const location = MEMORY_LOCATIONS.find((name) => name === p.text && name !== 'other');
    if (location) {
      const hasColon = p.isKind('label');
      p.advance();
      if (!hasColon) p.expect(':', 'after the location');
      effects &= ~effectsOn(location, Access.readwrite);
      effects |= effectsOn(location, readAccess());
      sawLocation = true;
    } else {
      if (sawLocation) p.fail('the access without a location must come first');
      effects = effectsEverywhere(readAccess());
    }
  } while (p.accept(','));
  return numbers(effects);
}

function readFloatClasses(p: Parser): Arguments {
  const { start } = p;
  if (p.isKind('integer')) {
    const written = p.unsigned();
    if (written === 0 || written > 0x3ff) p.fail("a 'nofpclass' mask is from 1 to 1023", start);
    return numbers(written);
  }
  let mask = 0;
  do mask |= FLOAT_CLASSES.get(p.expectOneOf([...FLOAT_CLASSES.keys()], 'a float class')) ?? 0;
  while (!p.is(')'));
  return numbers(mask);
}

function readRange(p: Parser): Arguments {
  const { start } = p;
  const type = parseType(p);
  if (type.kind !== 'integer') p.fail('a range must have an integer type', start);
  const readBound = (): bigint => {
    const bound = p.integer();
    if (fitsSigned(bound, type.width) || fitsUnsigned(bound, type.width)) {
      return wrap(bound, type.width);
    }
    return p.fail(`${bound} does not fit in i${type.width}`, start);
  };
  const lower = readBound();
  p.expect(',');
  const upper = readBound();
  if (lower === upper && lower !== 0n) p.fail('an empty range is written with bounds of 0', start);
  return { type, numbers: [lower, upper] };
}

function readInitializedRanges(p: Parser): Arguments {
  const bounds: bigint[] = [];
  do {
    const { start } = p;
    p.expect('(');
    const lower = p.integer();
    p.expect(',');
    const upper = p.integer();
    p.expect(')');
    if (lower >= upper || lower <= (bounds.at(-1) ?? lower - 1n)) {
      p.fail('initialized ranges must rise, with gaps between them, and cannot be empty', start);
    }
    bounds.push(lower, upper);
  } while (p.accept(','));
  return { numbers: bounds };
}
