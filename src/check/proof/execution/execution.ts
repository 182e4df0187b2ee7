/** One side, run on terms in place of values. It collects all that can be observed of its runs. */
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import type { Type } from '../../../core/ir/types';
import { addTo } from '../../../core/support/lists';
import { pointerLayout, type DataLayout } from '../../../core/target/data-layout';
import type { OutsideCall } from '../calls/outside';
import { Memory, type Pointer } from '../memory/memory';
import type { Origin } from '../memory/provenance';
import type { Region } from '../memory/regions';
import { notCovered, RanOut } from '../no-proof';
import { choice, draw, settle, type Side } from '../terms/choices';
import { differ } from '../terms/compare';
import { and, or } from '../terms/logic';
import { plus } from '../terms/sums';
import { constant, FALSE, isConstant, TRUE, unknown, type Term } from '../terms/term';
import { hasUndef, laneOf, scalarsOf, termsOf, type Lane, type Lanes } from '../values/lanes';
import type { Frame } from './frames';
import type { Setting } from './setting';
import { COUNT_WIDTH, State } from './state';
import { absolute } from '../terms/floats';

/** A pointer argument that is the callee's only way to its bytes, and that it does not keep. */
export interface Buffer {
  readonly pointer: Pointer;
  readonly origin: Origin;
  /** For `byval`, how many bytes are copied. */
  readonly copied?: Term;
  /** When the callee may read the byte at this offset from the pointer, and when it may write. */
  readonly isSeen: (offset: Term) => Term;
  readonly isWritten: Term;
}

/** Something that both sides must do, in the same order: a call, a volatile access, a `free`. */
export interface Event {
  /** Events can match only if these are equal. */
  readonly identity: string;
  readonly instruction: Instruction;
  /** Just before it. */
  readonly state: State;
  readonly operands: Lanes;
  /** The callee, if it is known. */
  readonly callee?: string;
  /** By the position of the operand. */
  readonly buffers?: ReadonlyMap<number, Buffer>;
  /** When it may read the byte at this address of the region. */
  readonly sees?: (region: Region, address: Term) => Term;
}

/** A way out of a function: by `ret`, with its result, or by unwinding, with the exception. */
export interface Exit {
  readonly state: State;
  readonly lanes: Lanes;
}

const MAX_INTEGER_WIDTH = 2048;
const MAX_EVENTS = 4000;

/** Function attributes that act as a fast-math flag on every instruction. */
const FLAG_ATTRIBUTES: readonly [string, number][] = [
  ['no-nans-fp-math', Flag.nnan],
  ['no-infs-fp-math', Flag.ninf],
  ['no-signed-zeros-fp-math', Flag.nsz],
  ['approx-func-fp-math', Flag.afn],
  ['unsafe-fp-math', Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn],
];

export class Execution {
  readonly layout: DataLayout;
  readonly memory: Memory;
  state: State;
  /** The calls under way, the outermost first. */
  readonly frames: Frame[] = [];
  steps = 0;
  /** How many branches so far could go either way. */
  branches = 0;

  readonly undefinedWhen: Term[] = [];
  /** When it may have broken a promise that is not modelled in full. See {@link suspect}. */
  readonly suspicions = new Map<string, Term[]>();
  readonly events: Event[] = [];
  /** When it goes round a loop more often than the plan follows it. */
  readonly beyondBound: Term[] = [];
  /** The calls of outside functions, for a counterexample to repeat. */
  readonly outsideCalls: OutsideCall[] = [];
  /** When a call that writes nothing never returns, and after how many events. */
  readonly hangs: { reached: Term; count: Term }[] = [];
  /** The operations that have `reassoc`, `arcp`, `contract` or `afn`, by their shape. */
  readonly rewritable = new Map<number, number>();

  /** `partners` has the target's object for some of the source's, by their birth. */
  constructor(
    readonly setting: Setting,
    readonly side: Side,
    readonly fn: IRFunction,
    partners: ReadonlyMap<number, Region> = new Map(),
  ) {
    this.layout = fn.module.layout;
    this.state = new State(TRUE, constant(0, COUNT_WIDTH), new Map(), setting.outside);
    this.memory = new Memory(this, partners);
  }

  get runningFunction(): IRFunction {
    return this.frames.findLast((frame) => frame.fn)?.fn ?? this.fn;
  }

  get flagsOfFunction(): number {
    const { fn } = this.runningFunction.attributes;
    return FLAG_ATTRIBUTES.reduce(
      (all, [key, flags]) => (fn.string(key) === 'true' ? all | flags : all),
      0,
    );
  }

  widthOf(scalar: Type): number {
    if (scalar.kind === 'pointer') return pointerLayout(this.layout, scalar.addressSpace).width;
    if (scalar.kind === 'float') return scalar.format.width;
    if (scalar.kind !== 'integer') return notCovered(`values of a ${scalar.kind} type`);
    const width = this.setting.plan.widths?.get(scalar.width) ?? scalar.width;
    return width > MAX_INTEGER_WIDTH ? notCovered(`i${width}`) : width;
  }

  /** The width of the addresses of an address space. */
  indexWidth(space: number): number {
    return pointerLayout(this.layout, space).indexWidth;
  }

  isNullValid(space: number): boolean {
    return space !== 0 || this.runningFunction.attributes.fn.has('null_pointer_is_valid');
  }

  choice(kind: Parameters<typeof choice>[1], width: number): Term {
    return choice(this.side, kind, width);
  }

  undefinedIf(condition: Term): void {
    if (condition === FALSE) return;
    const when = and(this.state.reached, condition);
    if (when !== FALSE) this.undefinedWhen.push(when);
    if (condition === TRUE) this.state.reached = FALSE;
  }

  /**
   * Notes that a promise may be broken here. That is no licence in the source, and is allowed in
   * the target only on inputs on which the source does the same, under the same key.
   */
  suspect(key: string, condition = TRUE): void {
    const when = and(this.state.reached, condition);
    if (when === FALSE) return;
    this.setting.isExact = false;
    addTo(this.suspicions, key, when);
  }

  /** The runs that get here go on for longer than the plan follows them. */
  cutShort(reached: Term): void {
    this.setting.hasLoops = true;
    this.beyondBound.push(reached);
  }

  /** Runs checks that apply only where the condition holds. */
  onlyIf(condition: Term, check: () => void): void {
    const { reached } = this.state;
    this.state.reached = and(reached, condition);
    if (this.state.reached !== FALSE) check();
    this.state.reached = reached;
  }

  /** A value that must be neither poison nor undef. */
  wellDefined(lane: Lane): Lane {
    const terms = termsOf(lane);
    const settled = hasUndef(terms) ? laneOf(settle(terms)) : lane;
    const varies = (term?: Term, plain?: Term): Term =>
      term && plain ? differ(term, plain) : FALSE;
    this.undefinedIf(
      or(lane.poison, varies(lane.bits, settled.bits), varies(lane.provenance, settled.provenance)),
    );
    return { ...settled, poison: FALSE };
  }

  /** Bits from the outside, which may be undef. */
  drawn(bits: Term): Term {
    this.setting.couldBeUndef = true;
    return this.setting.plan.hasUndefInputs ? draw(this.side, bits) : bits;
  }

  /** A value from the outside. One name and one list of arguments give one value. */
  input(name: string, type: Type, args: readonly Term[], isWellDefined = false): Lanes {
    return scalarsOf(type).map((scalar, lane) => {
      const own = `${name} ${lane}`;
      const bits = unknown(own, this.widthOf(scalar), args);
      const isArgument = this.frames.length === 0;
      const provenance =
        scalar.kind === 'pointer'
          ? this.memory.foreign(own, args, bits, scalar.addressSpace, isArgument)
          : undefined;
      if (isWellDefined) return { bits, poison: FALSE, provenance };
      return { bits: this.drawn(bits), poison: unknown(`${own} poison`, 0, args), provenance };
    });
  }

  /** Records an event, and gives its number. */
  record(event: Omit<Event, 'state'>): Term {
    if (this.events.length === MAX_EVENTS) throw new RanOut('the functions make too many calls');
    const { count } = this.state;
    this.setting.isExact = false;
    this.events.push({ ...event, state: this.state.fork() });
    this.state.count = plus(count, 1);
    return count;
  }

  noteRewriteFlags(result: Term, flags: number): void {
    if (flags === 0 || isConstant(result)) return;
    this.setting.isExact = false;
    const { shape } = absolute(result);
    this.rewritable.set(shape, (this.rewritable.get(shape) ?? 0) | flags);
  }
}
