/** A few bits for each byte of an object. Only the pages that are touched take room. */
const PAGE = 64;

export class ByteFlags {
  private readonly pages = new Map<number, Uint8Array>();

  at(offset: number): number {
    return this.pages.get(Math.floor(offset / PAGE))?.[offset % PAGE] ?? 0;
  }

  /** Sets bits on a range. Gives, as a bit each, the states that its bytes are then in. */
  add(offset: number, size: number, bits: number): number {
    let states = 0;
    let page: Uint8Array | undefined;
    for (let at = offset; at < offset + size; at++) {
      if (!page || at % PAGE === 0) page = this.page(Math.floor(at / PAGE));
      states |= 1 << (page[at % PAGE] |= bits);
    }
    return states;
  }

  remove(offset: number, size: number, bits: number): void {
    for (let at = offset; at < offset + size; at++) {
      this.page(Math.floor(at / PAGE))[at % PAGE] &= ~bits;
    }
  }

  /** The offsets of the bytes that have one of these bits. */
  *having(bits: number): Generator<number> {
    for (const [number, page] of this.pages) {
      for (let at = 0; at < PAGE; at++) if (page[at] & bits) yield number * PAGE + at;
    }
  }

  private page(number: number): Uint8Array {
    let page = this.pages.get(number);
    if (!page) this.pages.set(number, (page = new Uint8Array(PAGE)));
    return page;
  }
}
