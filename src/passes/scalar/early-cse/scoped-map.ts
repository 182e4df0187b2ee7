/** A map that can be put back as it was, when a walk leaves a subtree. */
export class ScopedMap<Key, Item> {
  private readonly items = new Map<Key, Item | undefined>();

  /** Each change adds to `undo` the action that takes it back. Several maps may share one list. */
  constructor(private readonly undo: (() => void)[]) {}

  get(key: Key): Item | undefined {
    return this.items.get(key);
  }

  set(key: Key, item: Item): void {
    const hidden = this.items.get(key);
    this.undo.push(() => this.items.set(key, hidden));
    this.items.set(key, item);
  }
}
