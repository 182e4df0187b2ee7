/**
 * What all values share: an identity, a type, and the list of their uses.
 *
 * A use list has the newest use first, as LLVM's has. That order shows in `; preds =` comments and
 * decides what many passes do first, so it is kept exactly.
 */
import type { ValueAsMetadata } from './metadata';
import type { Type } from './types';
import type { User, Value } from './values';
import { writable } from './writable';

let lastId = 0;

/** Ids are never reused, so a line of one printout can be found again in a later one. */
export function newId(): number {
  return ++lastId;
}

export abstract class ValueBase<T extends Type = Type> {
  readonly id: number = newId();
  /** In bytes, without the sigil. Empty for a value that is printed as a number. */
  readonly name: string = '';
  readonly firstUse: Use | undefined = undefined;
  /** Metadata that names this value. It follows replacements, but does not keep the value alive. */
  readonly metadataUses: ValueAsMetadata[] | undefined = undefined;

  constructor(readonly type: T) {}

  /** False for plain data such as `i32 0`, which is shared between modules. */
  get tracksUses(): boolean {
    return true;
  }

  get hasUses(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A copy of the use list, safe to walk while editing. */
  get uses(): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse; use; use = use.next) uses.push(use);
    return uses;
  }

  /** The user of each use; one that uses this value twice comes twice. */
  get users(): User[] {
    const users: User[] = [];
    for (let use = this.firstUse; use; use = use.next) users.push(use.user);
    return users;
  }
}

/** One operand of one user. */
export class Use {
  readonly next: Use | undefined = undefined;
  readonly previous: Use | undefined = undefined;
  /** Greater for a newer use, so two uses of a value can be ordered without walking its list. */
  readonly stamp: number = 0;

  constructor(
    readonly user: User,
    readonly index: number,
    readonly value: Value,
  ) {
    link(this);
  }
}

function link(use: Use): void {
  const { value } = use;
  if (!value.tracksUses) return;
  writable(use).stamp = (value.firstUse?.stamp ?? 0) + 1;
  writable(use).next = value.firstUse;
  if (value.firstUse) writable(value.firstUse).previous = use;
  writable(value).firstUse = use;
}

/** Whether the use is on its value's list. */
export function isLinked(use: Use): boolean {
  return use.previous !== undefined || use.value.firstUse === use;
}

/** Takes the use off its value's list. It goes on naming the value. */
export function unlinkUse(use: Use): void {
  if (use.previous) writable(use.previous).next = use.next;
  else if (use.value.firstUse === use) writable(use.value).firstUse = use.next;
  if (use.next) writable(use.next).previous = use.previous;
  writable(use).next = undefined;
  writable(use).previous = undefined;
}

/** Moves the use to the front of `value`'s list. */
export function relinkUse(use: Use, value: Value): void {
  unlinkUse(use);
  writable(use).value = value;
  link(use);
}

/** Puts a value's uses, all of which must be given, in this order. */
export function orderUses(uses: readonly Use[]): void {
  for (const use of uses.toReversed()) relinkUse(use, use.value);
}

/**
 * The order of all uses if each value is replaced by the next, from the first on. Every replacement
 * reverses those that have gathered so far. `lists` has the uses that each value starts with.
 */
export function orderAfterHandingDown(lists: readonly (readonly Use[])[]): Use[] {
  const isReversed = (at: number): boolean => (lists.length - at) % 2 === 0;
  const reversed = lists.filter((_, at) => isReversed(at)).flat();
  return [...reversed.reverse(), ...lists.filter((_, at) => !isReversed(at)).flat()];
}

/** Reads no more of the list than it must, however long that is. */
export function hasMoreUsesThan(value: Value, most: number): boolean {
  let use = value.firstUse;
  for (let count = 0; use && count < most; count++) use = use.next;
  return use !== undefined;
}

/** Some uses of one value, in the order of its list. */
export function inListOrder(uses: readonly Use[]): Use[] {
  return uses.toSorted((a, b) => b.stamp - a.stamp);
}
