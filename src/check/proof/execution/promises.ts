/** What the attributes of a call and of its callee promise together. */
import type { Attribute, AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { Access, ANY_EFFECTS, declaredEffects } from '../../../core/ir/memory-effects';

/** The bits of `captures(...)`. */
export const Capture = {
  isNull: 0b0001,
  address: 0b0011,
  provenance: 0b1100,
  all: 0b1111,
} as const;

export class Promises {
  readonly effects: number;

  constructor(readonly lists: readonly AttributeList[]) {
    this.effects = lists.reduce((effects, { fn }) => effects & declaredEffects(fn), ANY_EFFECTS);
  }

  has(name: string): boolean {
    return this.lists.some(({ fn }) => fn.has(name));
  }

  get result(): AttributeSet[] {
    return this.lists.map(({ result }) => result);
  }

  parameter(index: number): AttributeSet[] {
    return this.lists.map((list) => list.parameter(index));
  }

  on(index: number, name: string): Attribute | undefined {
    return this.parameter(index)
      .find((set) => set.has(name))
      ?.get(name);
  }

  /** What may be done through a pointer parameter, by that parameter's own attributes. */
  accessThrough(index: number): number {
    if (this.on(index, 'readnone')) return Access.none;
    const mayRead = this.on(index, 'writeonly') ? 0 : Access.read;
    return mayRead | (this.on(index, 'readonly') ? 0 : Access.write);
  }

  /** What of a pointer parameter may be captured, by being returned or in any other way. */
  captures(index: number, place: 'returned' | 'elsewhere'): number {
    return this.parameter(index).reduce((bits: number, set) => {
      const [elsewhere, returned] = set.get('captures')?.numbers?.map(Number) ?? [];
      return bits & ((place === 'returned' ? returned : elsewhere) ?? Capture.all);
    }, Capture.all);
  }

  /** The ranges of `initializes`, as offsets from the pointer. */
  initialized(index: number): [bigint, bigint][] {
    return this.parameter(index).flatMap((set) => {
      const bounds =
        set.get('initializes')?.numbers?.map((bound) => BigInt.asIntN(64, bound)) ?? [];
      return bounds.flatMap((low, at): [bigint, bigint][] =>
        at % 2 === 0 ? [[low, bounds[at + 1]]] : [],
      );
    });
  }
}
