/** Memory as separate objects, each with an address, bounds and a lifetime. */
import { Access } from '../core/ir/memory-effects';
import { alignUp } from '../core/ir/type-layout';
import type { MDNode } from '../core/ir/metadata';
import type { Value } from '../core/ir/values';
import { counted } from '../core/support/words';
import type { ByteFlags } from './byte-flags';
import type { Doubt } from './doubts';
import type { Frame } from './frame';
import type { Loan } from './loans';
import type { Machine } from './machine';
import { checkPermission, refuse, type Touch, type Veil } from './permissions';
import { pastLimit, undefinedBehaviour, unsupported } from './stop';
import { checkTags, type Claims } from './tags';
import { wellDefined } from './undef';
import { Pointer, type Poison, type RuntimeValue } from './values';

export type ObjectKind = 'global' | 'function' | 'input' | 'stack' | 'heap';

/** The high half of a cell says which bits of its byte are undef. */
export const UNDEF_CELL = 0xff00;
const NO_CELLS = new Uint16Array(0);

/** The bookkeeping of an object, which counts towards the memory limit too. */
const OVERHEAD_BYTES = 64;
/** Keeps a pointer just past one object from being the address of the next. */
const GAP = 16n;
const LOWEST_ADDRESS = 0x1000n;

export type Contents = Pick<MemoryObject, 'cells' | 'marks' | 'doubts'>;

export class MemoryObject {
  /** A cell for each byte. */
  cells: Uint16Array;
  /** For each byte, the poison that it is or the pointer that it is part of. */
  marks: (Poison | Pointer | undefined)[] | undefined = undefined;
  doubts: (Doubt | undefined)[] | undefined = undefined;
  /** `dormant` is a stack object outside its lifetime markers. */
  state: 'live' | 'dormant' | 'gone' = 'live';
  isConstant = false;
  /** Goes up with every write. */
  version = 0;
  /** The call whose `alloca` it is. */
  owner: Frame | undefined = undefined;
  /** Whether LLVM takes it never to be freed, as it does what is said to be `dereferenceable`. */
  isPinned = false;
  /** The `noalias` parameters that point into it. */
  exclusiveLoans: Loan[] | undefined = undefined;
  /** For each byte, the `!tbaa` tags that it has been accessed with. */
  typeClaims: (Claims<MDNode> | undefined)[] | undefined = undefined;
  /** Which bytes are said to be invariant, and which have been written. */
  history: ByteFlags | undefined = undefined;

  /** `origin` is the global, `alloca` or call that made it, or else its name. */
  constructor(
    readonly id: number,
    readonly kind: ObjectKind,
    readonly origin: Value | string,
    readonly address: bigint,
    readonly size: number,
  ) {
    this.cells = new Uint16Array(size);
  }

  /** Whether the run made it, so that its address is the implementation's choice. */
  get isLocal(): boolean {
    return this.kind === 'stack' || this.kind === 'heap';
  }

  /** Whether it is a constant or a function whose address is said not to matter. */
  get isMergeable(): boolean {
    const { origin } = this;
    if (typeof origin === 'string' || !('properties' in origin)) return false;
    const { unnamedAddress } = origin.properties;
    const isUnnamed =
      unnamedAddress === 'unnamed_addr' || (!!unnamedAddress && origin.hasLocalLinkage);
    return isUnnamed && (this.isConstant || this.kind === 'function');
  }

  get start(): Pointer {
    return new Pointer(this.address, this);
  }

  /** Whether the address is inside the object or just past it. */
  reaches(address: bigint): boolean {
    return address >= this.address && address - this.address <= this.size;
  }

  /** Tells each loan on a pointer that is stored here, if the object may outlive that call. */
  noteStored(pointer: Pointer): void {
    for (let loan = pointer.loan; loan; loan = loan.outer) {
      const { frame } = loan;
      if (!frame?.isActive || (this.kind === 'stack' && this.id >= frame.firstObjectId)) continue;
      loan.noteHolder(this);
    }
  }

  forgetContents(): void {
    this.cells.fill(UNDEF_CELL);
    this.marks = this.doubts = this.typeClaims = this.history = undefined;
    this.version++;
  }
}

/** A checked position in an object. */
export interface Place {
  readonly object: MemoryObject;
  readonly offset: number;
}

export class Memory {
  /** Those that have not been freed, oldest first. */
  readonly objects = new Set<MemoryObject>();
  /** The objects that a pointer made from an integer may reach. */
  private readonly exposed = new Set<MemoryObject>();
  private readonly copies = new WeakMap<MemoryObject, Contents & { version: number }>();
  nextId = 0;
  /** Whether `inttoptr` has run. Until then, a bare address is a pointer copied as an integer. */
  hasCastToPointer = false;
  private nextAddress = LOWEST_ADDRESS;
  private usedBytes = 0;

  constructor(private readonly machine: Machine) {}

  /** A zeroed object. Its address has the alignment asked for and no more, unless one is given. */
  allocate(
    kind: ObjectKind,
    origin: Value | string,
    size: bigint,
    align: number,
    address = alignUp(this.nextAddress, 2 * align) + BigInt(align),
  ): MemoryObject {
    this.charge(Number(size) + OVERHEAD_BYTES);
    this.machine.spend(Number(size));
    this.reserve(address + size);
    const object = new MemoryObject(this.nextId++, kind, origin, address, Number(size));
    this.objects.add(object);
    if (!object.isLocal) this.exposed.add(object);
    return object;
  }

  /** Keeps new objects above this address. */
  reserve(end: bigint): void {
    if (end > this.machine.highestAddress) pastLimit('the address space');
    if (end + GAP > this.nextAddress) this.nextAddress = end + GAP;
  }

  release(object: MemoryObject): void {
    object.state = 'gone';
    object.cells = NO_CELLS;
    object.marks = undefined;
    this.objects.delete(object);
    this.exposed.delete(object);
    this.charge(-object.size - OVERHEAD_BYTES);
  }

  /** What the object holds now, as a copy that later writes leave alone. */
  contentsOf(object: MemoryObject): Contents {
    const { cells, marks, doubts, version } = object;
    let copy = this.copies.get(object);
    if (copy?.version !== version) {
      this.machine.spend(object.size);
      copy = { cells: cells.slice(), marks: marks?.slice(), doubts: doubts?.slice(), version };
      this.copies.set(object, copy);
    }
    return copy;
  }

  charge(bytes: number): void {
    const most = this.machine.limits.bytes;
    if (this.usedBytes + bytes > most) pastLimit(`${most / 2 ** 20} MB of memory`);
    this.usedBytes += bytes;
  }

  /** The pointer's address, now that the program has seen it as a number. */
  expose({ address, object }: Pointer): bigint {
    if (object?.isLocal) {
      if (object.state !== 'gone') this.exposed.add(object);
      this.machine.approximate('the address of a local object');
    }
    return address;
  }

  /** The exposed object that an address is in, or else one that it is just past. */
  exposedAt(address: bigint): MemoryObject | undefined {
    const near = [...this.exposed].filter((object) => object.reaches(address));
    return near.find((object) => object.reaches(address + 1n)) ?? near.at(0);
  }

  /** The object that a pointer is based on, or else the exposed one that its address is in. */
  objectOf(pointer: Pointer): MemoryObject | undefined {
    const { machine } = this;
    if (pointer.object) return pointer.object;
    machine.spend(this.exposed.size);
    const object = this.exposedAt(pointer.address);
    // An object at null is the memory that some functions and address spaces may use.
    if (object?.address === 0n) return machine.mayUseAnyAddress ? object : undefined;
    if (object && this.hasCastToPointer) machine.doubts.aboutAll('a pointer made from an integer');
    return object;
  }

  /** Checks an access of `size` bytes. `what` names it in a message: "the load". */
  locate(pointer: Pointer, size: number, align: number, access: number, what: string): Place {
    const object = this.objectOf(pointer) ?? this.missObject(pointer, what);
    const offset = Number(pointer.address - object.address);
    if (object.state !== 'live' && (object.state === 'gone' || access & Access.write)) {
      const when = object.kind === 'heap' ? 'after it was freed' : 'outside its lifetime';
      undefinedBehaviour(`${what} uses ${this.machine.nameOf(object)} ${when}`);
    }
    if (offset < 0 || offset + size > object.size) {
      const name = this.machine.nameOf(object);
      undefinedBehaviour(
        `${what} is out of bounds: ${counted(size, 'byte')} at offset ${offset} of ${name}, ` +
          `which has ${object.size}`,
      );
    }
    if (align > 1 && Number(BigInt.asUintN(32, pointer.address)) % align !== 0) {
      const name = this.machine.nameOf(object);
      undefinedBehaviour(
        `${what} needs alignment ${align}, which offset ${offset} of ${name} lacks`,
      );
    }
    if (access & Access.write) {
      if (object.isConstant) {
        undefinedBehaviour(`${what} writes to the constant ${this.machine.nameOf(object)}`);
      }
      object.version++;
    }
    if (access === Access.none) return { object, offset };
    const { machine } = this;
    const isBound = pointer.loan ?? machine.frame.restricted ?? object.exclusiveLoans;
    if (!isBound && !machine.isChecking && object.state === 'live') return { object, offset };
    return this.checkPromises({ pointer, object, offset, size, access, what });
  }

  private checkPromises(touch: Touch): Place {
    const { machine } = this;
    const { object, offset, size, access } = touch;
    const veils = checkPermission(machine, touch);
    if (machine.isChecking) {
      machine.doubts.noteAccess(object, offset, size, access);
      if (object.owner?.isInTailCall) refuse(machine, touch, 'the tail marker of the call');
      checkTags(machine, touch);
      machine.settings.onAccess?.(machine.frame.instruction, touch, size, access);
    }
    if (access !== Access.read) return { object, offset };
    if (object.state === 'dormant') veils.push({ promise: '', hides: () => true });
    return { object: veils.length > 0 ? this.behind(veils, touch) : object, offset };
  }

  /** What a read sees of an object: if any of its bytes are veiled, a copy with poison for those. */
  private behind(veils: readonly Veil[], { object, offset, size }: Touch): MemoryObject {
    const { machine } = this;
    let view = object;
    for (let at = offset; at < offset + size; at++) {
      const veil = veils.find((one) => one.hides(at));
      if (!veil) continue;
      if (view === object) {
        view = new MemoryObject(object.id, object.kind, object.origin, object.address, object.size);
        view.cells.set(object.cells);
        view.marks = object.marks?.slice();
        machine.spend(object.size);
      }
      if (veil.promise)
        machine.contest(`${machine.nameOf(object)} is read, against ${veil.promise}`);
      const when = veil.promise && `before it is written, against ${veil.promise}`;
      const cause = `${machine.nameOf(object)} is read ${when || 'outside its lifetime'}`;
      (view.marks ??= [])[at] = machine.poison(cause);
    }
    return view;
  }

  /** Checks what a `byval` argument is copied from. */
  locateByValue(argument: RuntimeValue, size: number, access: number): Place {
    const pointer = wellDefined(argument, 'the byval argument') as Pointer;
    return this.locate(pointer, size, 1, access, 'the copy for byval');
  }

  private missObject(pointer: Pointer, what: string): never {
    if (this.machine.mayUseAnyAddress) unsupported('an access to a bare address');
    if (pointer.address === 0n) undefinedBehaviour(`${what} uses a null pointer`);
    return undefinedBehaviour(
      `${what} uses the address 0x${pointer.address.toString(16)}, where there is no object`,
    );
  }
}
