/** POSIX extended regular expressions over bytes, in which only `[[:space:]]` crosses a line. */
import type { Cursor } from '../cursor';

/** One flag for each of the 256 bytes. */
export type ByteSet = Uint8Array;

export type Anchor = 'line-start' | 'line-end' | 'word-start' | 'word-end';

export type Regex =
  | { readonly kind: 'byte'; readonly byte: string }
  | { readonly kind: 'set'; readonly set: ByteSet }
  | { readonly kind: 'anchor'; readonly anchor: Anchor }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Regex[] }
  | { readonly kind: 'repeat'; readonly item: Regex; readonly min: number; readonly max: number };

export const NEWLINE = 10;
const MAX_REPEATS = 255;
const MAX_GROUP_DEPTH = 100;

const CLASSES = new Map([
  ['alnum', /[0-9A-Za-z]/],
  ['alpha', /[A-Za-z]/],
  ['blank', /[ \t]/],
  ['cntrl', /[^ -~\x80-\xff]/],
  ['digit', /\d/],
  ['graph', /[!-~]/],
  ['lower', /[a-z]/],
  ['print', /[ -~]/],
  ['punct', /[!-/:-@[-`{-~]/],
  ['space', /[ \t-\r]/],
  ['upper', /[A-Z]/],
  ['xdigit', /[0-9A-Fa-f]/],
]);

const ANY_BUT_NEWLINE: ByteSet = new Uint8Array(256).fill(1).fill(0, NEWLINE, NEWLINE + 1);
const REPEAT = /[*+?]|\{(?=\d)/y;

/** With `ignoreCase`, the result is meant for text that has been put in lower case. */
export function parseRegex(cursor: Cursor, ignoreCase: boolean): Regex {
  return new RegexParser(cursor, ignoreCase).choice(0);
}

export function lowerCase(bytes: string): string {
  return bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function addLowerCase(set: ByteSet): void {
  for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') {
    set[letter.toLowerCase().charCodeAt(0)] |= set[letter.charCodeAt(0)];
  }
}

class RegexParser {
  private readonly start: number;

  constructor(
    private readonly cursor: Cursor,
    private readonly ignoreCase: boolean,
  ) {
    this.start = cursor.offset;
  }

  choice(depth: number): Regex {
    if (depth > MAX_GROUP_DEPTH) this.fail(`groups nest more than ${MAX_GROUP_DEPTH} deep`);
    const items = [this.sequence(depth)];
    while (this.cursor.accept('|')) items.push(this.sequence(depth));
    return items.length === 1 ? items[0] : { kind: 'choice', items };
  }

  private sequence(depth: number): Regex {
    const { cursor } = this;
    const items: Regex[] = [];
    while (!cursor.isDone && !cursor.sees('|') && !(depth > 0 && cursor.sees(')'))) {
      items.push(this.repeated(this.atom(depth)));
    }
    if (items.length === 0) this.fail("it, or one side of a '|', is empty");
    return { kind: 'sequence', items };
  }

  private atom(depth: number): Regex {
    const { cursor } = this;
    const stray = cursor.match(REPEAT);
    if (stray) this.fail(`'${stray[0]}' has nothing to repeat`);
    if (cursor.accept('.')) return { kind: 'set', set: ANY_BUT_NEWLINE };
    if (cursor.accept('^')) return { kind: 'anchor', anchor: 'line-start' };
    if (cursor.accept('$')) return { kind: 'anchor', anchor: 'line-end' };
    if (cursor.accept('[[:<:]]')) return { kind: 'anchor', anchor: 'word-start' };
    if (cursor.accept('[[:>:]]')) return { kind: 'anchor', anchor: 'word-end' };
    if (cursor.accept('[')) return { kind: 'set', set: this.bracket() };
    if (cursor.accept('()')) return { kind: 'sequence', items: [] };
    if (cursor.accept('(')) {
      const inner = this.choice(depth + 1);
      return cursor.accept(')') ? inner : this.fail("a '(' has no closing ')'");
    }
    if (cursor.sees(')')) this.fail("a ')' has no opening '('");
    if (cursor.match(/\\[1-9]/y)) {
      this.fail('irlab has no numbered back-references; write [[X:...]] and then [[X]]');
    }
    if (cursor.accept('\\') && cursor.isDone) this.fail('it ends in a backslash');
    const byte = cursor.take(1);
    return { kind: 'byte', byte: this.ignoreCase ? lowerCase(byte) : byte };
  }

  private repeated(item: Regex): Regex {
    const [mark] = this.cursor.match(REPEAT) ?? [];
    if (mark === undefined) return item;
    if (item.kind === 'anchor' && item.anchor === 'line-start') this.fail("'^' cannot repeat");
    if (mark !== '{') {
      return { kind: 'repeat', item, min: mark === '+' ? 1 : 0, max: mark === '?' ? 1 : Infinity };
    }
    const [, low, high = low] =
      this.cursor.match(/(\d+)(?:,(\d*))?\}/y) ?? this.fail("a count has no closing '}'");
    const [min, max] = [Number(low), high === '' ? Infinity : Number(high)];
    if (min > max || Number(high || low) > MAX_REPEATS) {
      this.fail(`counts go from the smaller to the larger, and up to ${MAX_REPEATS}`);
    }
    return { kind: 'repeat', item, min, max };
  }

  /** What follows a `[`. A backslash means nothing here, and a leading `]` is a member. */
  private bracket(): ByteSet {
    const isNegated = this.cursor.accept('^');
    const set = new Uint8Array(256);
    const leading = this.cursor.match(/[\]-]/y);
    if (leading) set[leading[0].charCodeAt(0)] = 1;
    while (!this.cursor.accept(']')) this.addMembers(set);
    if (this.ignoreCase) addLowerCase(set);
    return isNegated ? ANY_BUT_NEWLINE.map((isAllowed, byte) => isAllowed & ~set[byte]) : set;
  }

  private addMembers(set: ByteSet): void {
    const { cursor } = this;
    if (cursor.accept('[:')) {
      const [, name = ''] = cursor.match(/(\w*):\]/y) ?? [];
      const members = CLASSES.get(name) ?? this.fail(`there is no class '[:${name}:]'`);
      for (let byte = 0; byte < 256; byte++) {
        if (members.test(String.fromCharCode(byte))) set[byte] = 1;
      }
      return;
    }
    if (cursor.match(/-(?!\])/y)) this.fail("in brackets, a '-' goes first, last or in a range");
    const low = this.member();
    const high = cursor.match(/-(?=[^\]])/y) ? this.member() : low;
    if (high < low) this.fail('a range in brackets runs backwards');
    set.fill(1, low, high + 1);
  }

  private member(): number {
    const { cursor } = this;
    if (cursor.isDone) this.fail("a '[' has no closing ']'");
    if (!cursor.match(/\[[.=]/y)) return cursor.take(1).charCodeAt(0);
    const [quoted] = cursor.match(/.[.=]\]/y) ?? this.fail("'[.' and '[=' hold one character");
    return quoted.charCodeAt(0);
  }

  private fail(cause: string): never {
    return this.cursor.fail(`invalid regular expression: ${cause}`, this.start);
  }
}
