import { spendFuel } from './fuel';

/** A stack of things left to do, each in it at most once. It may grow while it is being walked. */
export class Worklist<T> implements Iterable<T> {
  private readonly stack: T[] = [];
  private readonly waiting = new Set<T>();

  constructor(items: Iterable<T> = []) {
    this.addAll(items);
  }

  add(item: T): void {
    if (this.waiting.has(item)) return;
    this.waiting.add(item);
    this.stack.push(item);
  }

  has(item: T): boolean {
    return this.waiting.has(item);
  }

  addAll(items: Iterable<T>): void {
    for (const item of items) this.add(item);
  }

  [Symbol.iterator](): Iterator<T> {
    return this;
  }

  next(): IteratorResult<T, undefined> {
    const value = this.stack.pop();
    if (value === undefined) return { done: true, value: undefined };
    spendFuel();
    this.waiting.delete(value);
    return { done: false, value };
  }
}
