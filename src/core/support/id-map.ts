const PAGE_SIZE = 64;

/**
 * A map keyed by things that have an id. Things that were made together have neighbouring ids and
 * tend to be visited together, so it keeps neighbours side by side. A `Map` scatters them, which in
 * a large module costs a cache miss for every lookup.
 */
export class IdMap<Value> {
  private readonly pages = new Map<number, (Value | undefined)[]>();
  private lastNumber = -1;
  private lastPage: (Value | undefined)[] = [];

  get({ id }: { readonly id: number }): Value | undefined {
    return this.turnTo(Math.floor(id / PAGE_SIZE)) ? this.lastPage[id % PAGE_SIZE] : undefined;
  }

  set({ id }: { readonly id: number }, value: Value): void {
    const number = Math.floor(id / PAGE_SIZE);
    if (!this.turnTo(number)) {
      this.lastNumber = number;
      this.lastPage = EMPTY_PAGE.slice();
      this.pages.set(number, this.lastPage);
    }
    this.lastPage[id % PAGE_SIZE] = value;
  }

  private turnTo(number: number): boolean {
    if (number === this.lastNumber) return true;
    const page = this.pages.get(number);
    if (!page) return false;
    this.lastNumber = number;
    this.lastPage = page;
    return true;
  }
}

const EMPTY_PAGE = Array.from({ length: PAGE_SIZE }, () => undefined);

export class IdSet {
  private readonly members = new IdMap<true>();

  /** Tells whether it is new. */
  add(thing: { readonly id: number }): boolean {
    if (this.members.get(thing)) return false;
    this.members.set(thing, true);
    return true;
  }
}
