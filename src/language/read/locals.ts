/** The `%names` of a function as they are written, even where they break the rules. */
import type { BasicBlock } from '../../core/ir/block';
import { LABEL, type Type } from '../../core/ir/types';
import type { LocalValue, Value } from '../../core/ir/values';
import { addTo } from '../../core/support/lists';
import { LocalScope } from '../../core/syntax/parse/local-scope';
import type { Reference } from '../../core/syntax/parse/reference';
import type { Span } from '../answers';
import { lastFrom } from '../spans';
import { attempt } from './reader';

export type Key = Reference['key'];

/** The definition of a parameter, a block or a result. */
export interface Local extends Span {
  readonly key: Key;
  /** False for one that takes the next number without saying so. Its span is then empty. */
  readonly isWritten: boolean;
  /** Absent if its line could not be read. */
  readonly value: LocalValue | undefined;
  readonly block: BasicBlock | undefined;
}

export function isBlock(local: Local): boolean {
  return local.value?.kind === 'block';
}

export class WatchedScope extends LocalScope {
  readonly locals: Local[] = [];
  /** The type that the grammar asked for, by the offset of each use. */
  readonly wanted = new Map<number, Type>();
  /** Those whose name was taken, or whose number was too low. */
  readonly clashes = new Set<Local>();
  /** Where the instruction that defines each local ends. */
  readonly ends = new Map<Local, number>();
  private readonly byKey = new Map<Key, Local[]>();
  private count = 0;

  override get(at: Reference, type: Type): Value {
    this.wanted.set(at.start, type);
    const meant = this.clashes.size > 0 ? this.resolve(at.key, at.start)?.value : undefined;
    return meant?.type === type ? meant : super.get(at, type);
  }

  override define(written: Reference, value: LocalValue): void {
    const { key } = this.note(written, value);
    attempt(() => super.define({ ...written, key }, value));
  }

  note(written: Reference, value?: LocalValue): Local {
    const isWritten = written.key !== '';
    const key = isWritten ? written.key : this.count;
    const { start } = written;
    const end = isWritten ? written.end : start;
    const local = { key, start, end, isWritten, value, block: this.fn.lastBlock };
    this.locals.push(local);
    if (typeof key === 'number' ? key < this.count : this.has(key)) this.clashes.add(local);
    if (typeof key === 'number') this.count = Math.max(this.count, key + 1);
    addTo(this.byKey, key, local);
    return local;
  }

  has(key: Key): boolean {
    return this.byKey.has(key);
  }

  /**
   * What a use means. Of several definitions, it is the nearest above that is of the right sort.
   */
  resolve(key: Key, offset: number): Local | undefined {
    const all = this.byKey.get(key) ?? [];
    if (all.length < 2) return all[0];
    const wantsBlock = this.wanted.get(offset) === LABEL;
    const fitting = all.filter((local) => isBlock(local) === wantsBlock);
    const candidates = fitting.length > 0 ? fitting : all;
    // In `%x = add i32 %x, 1` the operand is the `%x` from before.
    const above = lastFrom(candidates, offset);
    const isOwnResult = above && offset < (this.ends.get(above) ?? 0);
    return (isOwnResult ? lastFrom(candidates, above.start - 1) : above) ?? candidates[0];
  }
}
