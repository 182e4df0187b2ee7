/** The memory of one side: its objects, which of them a pointer may point into, and what escapes. */
import { pointerLayout } from '../../../core/target/data-layout';
import type { Execution } from '../execution/execution';
import { COUNT_WIDTH, type Contents } from '../execution/state';
import { concat, extract } from '../terms/bits';
import { equals } from '../terms/compare';
import { plus } from '../terms/sums';
import { constant, isConstant, TRUE, unknown, type Term } from '../terms/term';
import type { Bytes } from './bytes';
import { Conflicts } from './conflicts';
import { startHistory, type History, type Span } from './history';
import { mapLeaves, Origins, PROVENANCE_WIDTH, type Origin } from './provenance';
import { baseAddress, isLocal, NULL_ID, OBJECT_WIDTH, type Region } from './regions';

/** A pointer that is about to be used, and so is neither poison nor undef. */
export interface Pointer {
  readonly address: Term;
  readonly provenance: Term;
  readonly space: number;
}

/** The name of what memory holds at the start. */
export const INITIAL = 'initial';

export class Memory {
  readonly origins: Origins;
  readonly conflicts: Conflicts;
  /** The objects that this side made, by birth, and when it made each. */
  readonly locals: { region: Region; when: Term }[] = [];
  /** Those whose address something outside may have seen, in the order that it came to. */
  readonly shown = new Set<Region>();
  /** The contents of constants. */
  readonly fixed = new Map<Region, History>();
  /** The pointers that may have been stored in each object. */
  readonly held = new Map<Region, Set<Origin>>();
  /** The address spaces in which `outside` was written. */
  readonly outsideSpaces = new Set<number>();
  /** The accesses to memory that other threads may share. */
  readonly accesses: { when: Term; address: Term; size: Term; isAtomic: boolean }[] = [];

  /** What holds of the unknowns in every real run. */
  readonly facts: Term[] = [];
  /** The stack objects that do not last as long as the function, by their ids. */
  readonly shortLived = new Set<number>();
  /** The last number stored at each address. */
  readonly stored = new Map<Term, Term>();
  /** For each region by its id, a size that every write to it is aligned to and a multiple of. */
  readonly grains = new Map<number, number>();
  readonly initial: History;

  constructor(
    private readonly cx: Execution,
    private readonly partners: ReadonlyMap<number, Region>,
  ) {
    const empty = constant(0, cx.indexWidth(0));
    const region: Region = {
      id: NULL_ID,
      kind: 'fixed',
      space: 0,
      base: empty,
      size: empty,
      align: 1,
    };
    this.origins = new Origins({ object: constant(NULL_ID, OBJECT_WIDTH), region, loans: [] });
    this.conflicts = new Conflicts(cx);
    this.initial = startHistory((span) => this.outsideBytes(INITIAL, [], span));
    this.open(cx.setting.outside, this.initial);
  }

  open(region: Region, history: History, isAlive = TRUE): void {
    const contents: Contents = {
      history,
      isAlive,
      epoch: constant(0, COUNT_WIDTH),
      hasEscaped: false,
    };
    this.cx.state.memory.set(region, contents);
  }

  /** The source puts an object where the target has its partner, which is its choice to make. */
  newLocal(details: Pick<Region, 'kind' | 'space' | 'size' | 'align' | 'family'>): Region {
    const birth = this.locals.length;
    const partner = this.partners.get(birth);
    const id = partner?.id ?? this.cx.setting.newRegionId();
    const base =
      partner?.base ??
      baseAddress(id, details.align, details.size.width, this.cx.isNullValid(details.space));
    const region = { ...details, id, base, birth };
    this.locals.push({ region, when: this.cx.state.reached });
    return region;
  }

  noteOrdering({ address, provenance }: Pointer, size: Term, isAtomic: boolean): void {
    if (this.origins.within(provenance).every(({ region }) => isLocal(region))) return;
    this.accesses.push({ when: this.cx.state.reached, address, size, isAtomic });
  }

  hasPartner({ birth }: Region): boolean {
    return birth !== undefined && this.partners.has(birth);
  }

  /** The bits and the provenance of a pointer to the start of an object. */
  pointerTo(region: Region): { bits: Term; provenance: Term } {
    const { id, base, space } = region;
    const object = constant(id, OBJECT_WIDTH);
    const provenance = this.origins.keyed(`object ${id}`, () => ({ object, region, loans: [] }));
    const extra = pointerLayout(this.cx.layout, space).width - base.width;
    return { bits: extra > 0 ? concat([unknown(`above ${id}`, extra), base]) : base, provenance };
  }

  /** The provenance of a pointer that comes from the outside with these bits. */
  foreign(
    name: string,
    args: readonly Term[],
    bits: Term,
    space: number,
    isInput: boolean,
    object = unknown(`${name} object`, OBJECT_WIDTH, args),
  ): Term {
    const { cx } = this;
    cx.setting.isExact = false;
    const reaches = isInput ? [] : this.escaped;
    const key = `${name} ${space} ${args.map(({ id }) => id).join()} ${reaches.map(({ id }) => id).join()}`;
    return this.origins.keyed(key, () => {
      const anchor = extract(bits, 0, cx.indexWidth(space));
      const foreign = { name, args, anchor, space, isInput, reaches };
      return { object, region: cx.setting.outside, foreign, loans: [] };
    });
  }

  get escaped(): Region[] {
    return [...this.cx.state.memory].flatMap(([region, { hasEscaped }]) =>
      hasEscaped ? region : [],
    );
  }

  /** The regions besides its own that a foreign pointer may point into, and when it does. */
  othersReached({ region, foreign, object }: Origin): { region: Region; when: Term }[] {
    if (!foreign || region.kind !== 'outside') return [];
    const globals = [...this.cx.state.memory.keys()].filter(({ kind }) => kind === 'global');
    return [...globals, ...foreign.reaches].map((other) => {
      const isBased = (): Term =>
        unknown(`${foreign.name} is based on ${other.id}`, 0, foreign.args);
      return {
        region: other,
        when: other.kind === 'exclusive' ? isBased() : equals(object, other.id),
      };
    });
  }

  /** Bytes that outside code wrote. The address is the last argument of their unknown functions. */
  outsideBytes(version: string, key: readonly Term[], { address, size, space }: Span): Bytes {
    const each = <T>(make: (name: string, args: Term[]) => T): T[] =>
      Array.from({ length: size }, (_, at) =>
        make(`${version} ${space}`, [...key, plus(address, at)]),
      );
    this.cx.setting.isExact = false;
    return {
      bits: concat(each((name, args) => this.cx.drawn(unknown(name, 8, args))).toReversed()),
      poison: each((name, args) => unknown(`${name} poison`, 0, args)),
      provenance: each((name, args) => unknown(`${name} pointer`, PROVENANCE_WIDTH, args)),
    };
  }

  /** The provenance of a pointer, from that of its first byte. */
  pointerFromBytes(firstByte: Term, space: number, fromNumber: () => Term): Term {
    return mapLeaves(firstByte, (leaf) => {
      if (isConstant(leaf)) return leaf.value === 0n ? fromNumber() : leaf;
      const name = leaf.name.slice(0, -' pointer'.length);
      const [key, address] = [leaf.args.slice(0, -1), leaf.args[leaf.args.length - 1]];
      const size = pointerLayout(this.cx.layout, space).width / 8;
      const bytes = Array.from({ length: size }, (_, at) =>
        unknown(name, 8, [...key, plus(address, at)]),
      );
      const bits = concat(this.cx.layout.bigEndian ? bytes : bytes.toReversed());
      return this.foreign(
        name,
        leaf.args,
        bits,
        space,
        name.startsWith(INITIAL),
        this.objectOfLeaf(leaf),
      );
    });
  }

  /** The object that a pointer, or a byte of one, points to. It is null's for a number. */
  objectOf(provenance: Term): Term {
    return mapLeaves(provenance, (leaf) => this.objectOfLeaf(leaf));
  }

  /** The bytes of one word of outside memory are parts of one pointer. */
  private objectOfLeaf(leaf: Term): Term {
    if (isConstant(leaf)) return this.origins.at(leaf).object;
    const address = leaf.args[leaf.args.length - 1];
    const low = Math.floor(Math.log2(Math.max(1, pointerLayout(this.cx.layout, 0).width / 8)));
    const word = extract(address, low, address.width - low);
    return unknown(`${leaf.name} object`, OBJECT_WIDTH, leaf.args.with(-1, word));
  }
}
