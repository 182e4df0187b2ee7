/**
 * A function as it is now, kept as text. What LLVM would number is written by its id, after a 0
 * that no real number starts with:
 *
 *   %0812 = add i32 %0807, 1, !dbg !0933    for    %5 = add i32 %2, 1, !dbg !17
 *
 * That text changes only when the function does, and the numbers are put in when it is shown.
 */
import type { IRFunction } from '../core/ir/function';
import { VOID } from '../core/ir/types';
import { nameText } from '../core/syntax/names';
import { labelWithComment, writeFunction, type LineRole } from '../core/syntax/print/function';
import { STABLE_NUMBERING, type Numbering } from '../core/syntax/print/numbering';
import type { Writer } from '../core/syntax/print/writer';
import type { Line } from './listing';

export const NUMBERING_BY_ID: Numbering = {
  value: ({ id }) => `0${id}`,
  node: ({ id }) => `0${id}`,
  group: (set) => `0${STABLE_NUMBERING.group(set)}`,
};

/** The number that an unnamed global (`@`), a node (`!`) or an attribute group (`#`) has. */
export type ModuleNumbers = (sigil: string, id: number) => number | string;

const STRING_OR_ID = /"[^"]*"|([%@!#]|^)0(\d+)/g;
const LABEL_AND_COMMENT = /^((?:"[^"]*"|[^":])*:) +; (.*)$/;
const ROLES: readonly LineRole[] = ['header', 'blank', 'label', 'body', 'close', 'comment'];

export class FunctionSnapshot {
  private readonly text: string;
  /** For each line, its owner and role as one number, or 0 if it continues the line above. */
  private readonly keys: number[] = [];
  /** The ids and names of the values, in the order in which the unnamed ones are numbered. */
  private readonly ids: number[] = [];
  private readonly names: string[] = [];

  /** `writer` must use {@link NUMBERING_BY_ID}. */
  constructor(fn: IRFunction, writer: Writer) {
    const pieces: string[] = [];
    writeFunction(writer, fn, (text, ownerId, role) => {
      pieces.push(text);
      this.keys.push(ownerId * ROLES.length + ROLES.indexOf(role));
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.keys.push(0);
    });
    this.text = pieces.join('\n');
    const values = fn.blocks.flatMap((block) => [block, ...block.instructions]);
    for (const { id, name, type } of [...fn.args, ...values]) {
      if (type === VOID) continue;
      this.ids.push(id);
      this.names.push(name);
    }
  }

  get lineCount(): number {
    return this.keys.length;
  }

  equals(other: FunctionSnapshot): boolean {
    return this.text === other.text && this.keys.every((key, at) => key === other.keys[at]);
  }

  /** With ids in place of numbers. */
  get lines(): Line[] {
    let ownerId = 0;
    return this.text.split('\n').map((text, at) => {
      const key = this.keys[at];
      const role = key === 0 ? undefined : ROLES[key % ROLES.length];
      if (role) ownerId = Math.floor(key / ROLES.length);
      const isLabel = role === 'label';
      // The `; preds =` comment changes whenever a neighbour does, which is shown there.
      const meaning = isLabel ? text.replace(LABEL_AND_COMMENT, '$1') : text;
      // The cases of a switch are known by what they say, so that removing one shifts no other.
      const ownKey = role === 'comment' ? `${ownerId} comment ${at}` : key || `${ownerId} ${text}`;
      return { text, meaning, ownerId, key: ownKey, isLabel };
    });
  }

  /** As `opt` would print them. */
  numberedLines(moduleNumbers: ModuleNumbers): Line[] {
    const unnamed = this.ids.filter((_, at) => this.names[at] === '');
    const locals = new Map(unnamed.map((id, number) => [id, number]));
    const numbered = (text: string): string =>
      text.replace(STRING_OR_ID, (whole, sigil: string | undefined, digits: string) => {
        if (sigil === undefined) return whole;
        const id = Number(digits);
        const isLocal = sigil === '' || sigil === '%';
        return `${sigil}${isLocal ? locals.get(id) : moduleNumbers(sigil, id)}`;
      });
    return this.lines.map((line) => {
      const text = numbered(line.text);
      const parts = line.isLabel && LABEL_AND_COMMENT.exec(text);
      return { ...line, text: parts ? labelWithComment(parts[1], parts[2]) : text };
    });
  }

  /** The id of each `%name`. */
  get valueIds(): Map<string, number> {
    let next = 0;
    return new Map(
      this.names.map((name, at) => [`%${name === '' ? next++ : nameText(name)}`, this.ids[at]]),
    );
  }
}
