/** Whether one run of the target is a behaviour that one run of the source allows. */
import { storeSize } from '../core/ir/type-layout';
import { I8, type Type } from '../core/ir/types';
import { quoteBytes } from '../core/support/bytes';
import { codecOf } from '../interpreter/bytes';
import type { Contents, MemoryObject } from '../interpreter/memory';
import { isNan } from '../interpreter/operations/floats';
import type { Event } from '../interpreter/outside';
import { showValue } from '../interpreter/show';
import { optionsOf } from '../interpreter/undef';
import {
  bitsOf,
  isList,
  memberTypes,
  Pointer,
  Poison,
  Undef,
  type RuntimeValue,
  type Scalar,
} from '../interpreter/values';
import type { Run } from './run';

export interface Difference {
  /** "the target is poison where the source returns 7". */
  readonly reason: string;
  /** Something not modelled that may excuse it. */
  readonly doubt?: string;
}

const SHOWN_OUTPUT = 40;

export function differenceBetween(source: Run, target: Run): Difference | undefined {
  const comparison = new Comparison(source, target);
  const reason = comparison.firstDifference();
  return reason === undefined ? undefined : { reason, doubt: comparison.doubt };
}

export function showEvent({ machine }: Run, { name, args, types }: Event): string {
  return `${name}(${args.map((arg, index) => showValue(machine, arg, types[index])).join(', ')})`;
}

/** How a run ends, as the rest of a sentence about it: "returns 7". */
function ending({ machine, outcome }: Run): string {
  if (outcome.kind !== 'returned') return `stops because ${outcome.message}`;
  if (outcome.value === undefined) return 'returns';
  return `returns ${showValue(machine, outcome.value, machine.fn.functionType.result)}`;
}

class Comparison {
  doubt: string | undefined;
  /** For each object that the source made and let out, the one that the target has in its place. */
  private readonly partners = new Map<MemoryObject, MemoryObject>();

  constructor(
    private readonly source: Run,
    private readonly target: Run,
  ) {}

  firstDifference(): string | undefined {
    const { source, target } = this;
    if (target.outcome.kind === 'undefined') {
      return `the target has undefined behaviour where the source ${ending(source)}`;
    }
    return this.inEvents() ?? this.inOutput() ?? this.inOutcome() ?? this.inFinalMemory();
  }

  private inEvents(): string | undefined {
    const { source, target } = this;
    const [expected, actual] = [source.machine.outside.events, target.machine.outside.events];
    for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
      const [a, b] = [expected.at(index), actual.at(index)];
      if (a && b && this.isSameCall(a, b)) {
        if (a.printed !== b.printed) return `the target prints on the other side of ${b.name}`;
        const difference = this.inMemorySeen(a, b);
        if (difference) return `when ${b.name} is called, ${difference}`;
        continue;
      }
      // Only a wrong argument cannot be put down to moving or dropping such a call.
      const isWrongArgument =
        a && a.name === b?.name && !actual.some((other) => this.isSameCall(a, other));
      if (
        (a?.isConfined || b?.isConfined) &&
        (!isWrongArgument || expected.length !== actual.length)
      ) {
        this.doubt ??= 'the order of calls that touch only some memory';
      }
      const does = (run: Run, event: Event | undefined): string => {
        if (!event) return ending(run);
        return `${event.name.startsWith('volatile') ? 'does a' : 'calls'} ${showEvent(run, event)}`;
      };
      return `the target ${does(target, b)} where the source ${does(source, a)}`;
    }
    return undefined;
  }

  private isSameCall(a: Event, b: Event): boolean {
    if (a.name !== b.name || a.args.length !== b.args.length) return false;
    return a.args.every((arg, at) => this.allows(arg, b.args[at], a.types[at]));
  }

  private inMemorySeen(a: Event, b: Event): string | undefined {
    for (const [object, contents] of a.memory) {
      const partner = this.partnerOf(object);
      const seen = partner && b.memory.get(partner);
      if (!seen || partner.size !== object.size) continue;
      const difference = this.inContents(object, partner, contents, seen);
      if (difference) return difference;
    }
    return undefined;
  }

  private inOutput(): string | undefined {
    for (const stream of ['stdout', 'stderr'] as const) {
      const [a, b] = [this.source.machine.output[stream], this.target.machine.output[stream]];
      if (a === b) continue;
      let same = 0;
      while (a[same] === b[same]) same++;
      const start = Math.max(a.slice(0, same).lastIndexOf('\n') + 1, same - SHOWN_OUTPUT / 2);
      const shown = (text: string): string => quoteBytes(text.slice(start, start + SHOWN_OUTPUT));
      return `the target prints ${shown(b)} where the source prints ${shown(a)}`;
    }
    return undefined;
  }

  private inOutcome(): string | undefined {
    const { source, target } = this;
    const [a, b] = [source.outcome, target.outcome];
    if (a.kind === 'exited' && b.kind === 'exited' && a.status === b.status) return undefined;
    if (a.kind === 'returned' && b.kind === 'returned') {
      if (a.value === undefined || b.value === undefined) return undefined;
      if (this.allows(a.value, b.value, source.machine.fn.functionType.result)) return undefined;
      if (b.value instanceof Poison) {
        return `the target is poison where the source ${ending(source)}`;
      }
    }
    return `the target ${ending(target)} where the source ${ending(source)}`;
  }

  private inFinalMemory(): string | undefined {
    const { machine, outcome } = this.source;
    if (outcome.kind !== 'returned') return undefined;
    const dead = machine.fn.args
      .filter(({ attributes }) => attributes.has('dead_on_return'))
      .map((arg) => `*${machine.labels.of(arg)}`);
    for (const { name } of machine.scenario.objects ?? []) {
      const [a, b] = [machine.globals.input(name), this.target.machine.globals.input(name)];
      // A global that only one side has is private to that side.
      if (a.kind === b.kind && a.size === b.size && !dead.includes(name)) this.partners.set(a, b);
    }
    // The map grows while it is walked, as pointers to more objects are found.
    for (const [a, b] of this.partners) {
      if (a.state !== 'live' || a.kind === 'stack' || a.size !== b.size) continue;
      if (b.state !== 'live') {
        return `the target frees ${machine.nameOf(a)} and the source does not`;
      }
      const difference = a.version + b.version > 0 && this.inContents(a, b, a, b);
      if (difference) return `at the end, ${difference}`;
    }
    return undefined;
  }

  private isInput(object: MemoryObject): boolean {
    return object.id < (this.source.machine.scenario.objects?.length ?? 0);
  }

  private partnerOf(object: MemoryObject): MemoryObject | undefined {
    if (!this.isInput(object)) return this.partners.get(object);
    const partner = this.target.machine.globals.input(this.source.machine.nameOf(object));
    return partner.kind === object.kind ? partner : undefined;
  }

  private inContents(
    object: MemoryObject,
    partner: MemoryObject,
    a: Contents,
    b: Contents,
  ): string | undefined {
    const at = a.cells.findIndex((_, index) => !this.allowsByte(a, b, index));
    if (at < 0) return undefined;
    const { source, target } = this;
    const { layout } = source.machine;
    const stores = [...(source.stores.get(object) ?? []), ...(target.stores.get(partner) ?? [])];
    const covers = ([start, type]: [number, Type]): boolean =>
      start <= at && at - start < storeSize(layout, type);
    const [offset, type] = stores.find(covers) ?? [at, I8];
    const [expected, actual] = [source, target].map(({ machine }, side) => {
      return showValue(machine, codecOf(layout, type).read(machine, side ? b : a, offset), type);
    });
    const place = `${source.machine.nameOf(object)}${offset === 0 ? '' : ` at offset ${offset}`}`;
    return `${place} holds ${actual} in the target and ${expected} in the source`;
  }

  private allowsByte(a: Contents, b: Contents, at: number): boolean {
    const [expected, actual] = [a.marks?.[at], b.marks?.[at]];
    if (expected instanceof Poison) return true;
    if (actual instanceof Poison) return false;
    if (expected && actual) return this.allowsPointer(expected, actual);
    if (expected?.object?.isLocal) this.doubt ??= 'the address of a local object';
    const free = a.cells[at] >> 8;
    const differing = (a.cells[at] ^ b.cells[at]) | (b.cells[at] >> 8);
    return (differing & ~free & 0xff) === 0;
  }

  private allows(a: RuntimeValue, b: RuntimeValue, type: Type): boolean {
    if (!isList(a) && !isList(b)) return this.allowsScalar(a, b, type);
    if (!isList(a) || !isList(b) || a.length !== b.length) return false;
    return memberTypes(type).every((member, index) => this.allows(a[index], b[index], member));
  }

  private allowsScalar(a: Scalar, b: Scalar, type: Type): boolean {
    if (a instanceof Poison) return true;
    if (b instanceof Poison) return false;
    if (a instanceof Undef) {
      const { values, areAll } = optionsOf(b, type);
      const listed = a.listed?.map(bitsOf);
      if (listed) return areAll && values.every((value) => listed.includes(bitsOf(value)));
      return values.every((value) => (bitsOf(value) & ~a.mask) === a.bits);
    }
    if (b instanceof Undef) return false;
    if (a instanceof Pointer && b instanceof Pointer) return this.allowsPointer(a, b);
    if (type.kind === 'float' && this.source.machine.hasMadeNan && a !== b) {
      return isNan(type.format, bitsOf(a)) && isNan(type.format, bitsOf(b));
    }
    return a === b;
  }

  private allowsPointer(a: Pointer, b: Pointer): boolean {
    const { object } = a;
    if (!object || this.isInput(object)) {
      if (a.address === b.address) return true;
      if (object?.isConstant && b.object !== this.partnerOf(object)) {
        this.doubt ??= 'the merging of constants';
      }
      return false;
    }
    // Where the run puts an object is its own choice, so only the offsets have to agree.
    const other = b.object && !this.isInput(b.object) ? b.object : undefined;
    if (other && !this.partners.has(object)) this.partners.set(object, other);
    const isPartner = other !== undefined && this.partners.get(object) === other;
    if (isPartner && a.address - object.address === b.address - other.address) return true;
    if (!isPartner || other.size !== object.size) this.doubt ??= 'the address of a local object';
    return false;
  }
}
