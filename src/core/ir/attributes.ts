/** Attributes, in immutable sorted sets. */
import { ATTRIBUTES } from './attribute-table';
import type { Type } from './types';

export interface Attribute {
  /** For a string attribute, its key with a `"` in front, so that it clashes with no keyword. */
  readonly name: string;
  /**
   * `align 8` is [8]; `range(i8 1, 5)` is [1, 5]; `captures(...)` is [elsewhere, by returning];
   * `memory`, `nofpclass` and `allockind` are one mask; `uwtable` is 1 for sync and 2 for async.
   */
  readonly numbers?: readonly bigint[];
  readonly type?: Type;
  /** The value of a string attribute. */
  readonly text?: string;
}

export function stringAttribute(key: string, text = ''): Attribute {
  return { name: `"${key}`, text };
}

export function numberAttribute(name: string, value: number | bigint): Attribute {
  return { name, numbers: [BigInt(value)] };
}

/** Equal for equal attributes. */
export function attributeKey({ name, numbers, type, text }: Attribute): string {
  if (text !== undefined) return `${name.length}${name}=${text.length}"${text}`;
  return numbers || type ? `${name}(${numbers?.join() ?? ''} ${type?.id ?? ''})` : name;
}

function inPrintingOrder(a: Attribute, b: Attribute): number {
  const rank = ({ name }: Attribute): number => ATTRIBUTES.get(name)?.rank ?? ATTRIBUTES.size;
  return rank(a) - rank(b) || (a.name < b.name ? -1 : 1);
}

/** To look through this many attributes is quicker than to look one up. */
const MAX_SEARCHED = 5;

export class AttributeSet {
  static readonly EMPTY = new AttributeSet([]);
  private cachedKey: string | undefined = undefined;
  private byName: Map<string, Attribute> | undefined = undefined;

  /** @internal The mask of `memory(...)`, which passes ask of every call that they meet. */
  readonly memory: number | undefined;

  private constructor(readonly all: readonly Attribute[]) {
    const mask = all.find(({ name }) => name === 'memory')?.numbers?.[0];
    this.memory = mask === undefined ? undefined : Number(mask);
  }

  /** Of two attributes with one name, the later wins. */
  static of(attributes: readonly Attribute[]): AttributeSet {
    if (attributes.length <= 1) {
      return attributes.length === 0 ? AttributeSet.EMPTY : new AttributeSet(attributes);
    }
    const byName = new Map(attributes.map((attribute) => [attribute.name, attribute]));
    return new AttributeSet([...byName.values()].sort(inPrintingOrder));
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  /** Equal for equal sets. */
  get key(): string {
    return (this.cachedKey ??= this.all.map(attributeKey).join(' '));
  }

  get(name: string): Attribute | undefined {
    if (this.all.length <= MAX_SEARCHED) {
      for (const attribute of this.all) if (attribute.name === name) return attribute;
      return undefined;
    }
    this.byName ??= new Map(this.all.map((attribute) => [attribute.name, attribute]));
    return this.byName.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  number(name: string): bigint | undefined {
    return this.get(name)?.numbers?.[0];
  }

  /** The value of the string attribute with this key. */
  string(key: string): string | undefined {
    return this.get(`"${key}`)?.text;
  }

  with(...added: Attribute[]): AttributeSet {
    return AttributeSet.of([...this.all, ...added]);
  }

  without(...names: string[]): AttributeSet {
    const kept = this.all.filter(({ name }) => !names.includes(name));
    return kept.length === this.all.length ? this : AttributeSet.of(kept);
  }
}

/** The attributes of a function or a call: its own, its result's, and each parameter's. */
export class AttributeList {
  static readonly EMPTY = new AttributeList(AttributeSet.EMPTY, AttributeSet.EMPTY, []);

  constructor(
    readonly fn: AttributeSet,
    readonly result: AttributeSet,
    readonly parameters: readonly AttributeSet[],
  ) {}

  parameter(index: number): AttributeSet {
    return this.parameters[index] ?? AttributeSet.EMPTY;
  }

  /** Equal for equal lists. */
  get key(): string {
    const parameters = this.parameters.map((set, index) =>
      set.isEmpty ? '' : `${index}:${set.key};`,
    );
    return `${this.fn.key};${this.result.key};${parameters.join('')}`;
  }

  withFunction(fn: AttributeSet): AttributeList {
    return new AttributeList(fn, this.result, this.parameters);
  }

  withResult(result: AttributeSet): AttributeList {
    return new AttributeList(this.fn, result, this.parameters);
  }

  withParameter(index: number, set: AttributeSet): AttributeList {
    const parameters = this.parameters.slice();
    while (parameters.length < index) parameters.push(AttributeSet.EMPTY);
    parameters[index] = set;
    return new AttributeList(this.fn, this.result, parameters);
  }
}
