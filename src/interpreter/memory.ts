/** Memory as separate objects, each with an address, bounds and a lifetime. */
import { Access, accessTo } from '../core/ir/memory-effects';
import { alignUp } from '../core/ir/type-layout';
import type { Value } from '../core/ir/values';
import { counted } from '../core/support/words';
import type { Frame } from './frame';
import type { Machine } from './machine';
import { pastLimit, undefinedBehaviour, unsupported } from './stop';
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

export type Contents = Pick<MemoryObject, 'cells' | 'marks'>;

export class MemoryObject {
  /** A cell for each byte. */
  cells: Uint16Array;
  /** For each byte, the poison that it is or the pointer that it is part of. */
  marks: (Poison | Pointer | undefined)[] | undefined = undefined;
  /** `dormant` is a stack object outside its lifetime markers. */
  state: 'live' | 'dormant' | 'gone' = 'live';
  isConstant = false;
  /** Goes up with every write. */
  version = 0;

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

  get start(): Pointer {
    return new Pointer(this.address, this);
  }

  /** Whether the address is inside the object or just past it. */
  reaches(address: bigint): boolean {
    return address >= this.address && address - this.address <= this.size;
  }

  forgetContents(): void {
    this.cells.fill(UNDEF_CELL);
    this.marks = undefined;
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
    const { cells, marks, version } = object;
    let copy = this.copies.get(object);
    if (copy?.version !== version) {
      this.machine.spend(object.size);
      this.copies.set(object, (copy = { cells: cells.slice(), marks: marks?.slice(), version }));
    }
    return copy;
  }

  charge(bytes: number): void {
    const most = this.machine.limits.bytes;
    if (this.usedBytes + bytes > most) pastLimit(`${most / 2 ** 20} MB of memory`);
    this.usedBytes += bytes;
  }

  /** The pointer's address, now that the program has seen it as a number. */
  expose({ address, object, loan }: Pointer): bigint {
    if (object?.isLocal) {
      if (object.state !== 'gone') this.exposed.add(object);
      this.machine.approximate('the address of a local object');
    }
    if (loan) this.machine.noteCapture(loan);
    return address;
  }

  /** The object that a pointer is based on, or else the exposed one that its address is in. */
  objectOf(pointer: Pointer): MemoryObject | undefined {
    if (pointer.object || pointer.address === 0n) return pointer.object;
    this.machine.spend(this.exposed.size);
    for (const object of this.exposed) {
      if (!object.reaches(pointer.address)) continue;
      this.machine.approximate('a pointer made from an integer');
      return object;
    }
    return undefined;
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
    if (align > 1 && Number(pointer.address) % align !== 0) {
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
    const { restricted } = this.machine.frame;
    if (pointer.loan || restricted) this.checkPermission(pointer, object, access, what);
    return { object, offset };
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

  /** Holds an access to the `readonly`, `writeonly` and `memory(...)` of the calls under way. */
  private checkPermission(
    pointer: Pointer,
    object: MemoryObject,
    access: number,
    what: string,
  ): void {
    const refuse = (frame: Frame, promise: string): never => {
      const verb = access & Access.write ? 'writes to' : 'reads';
      const [name, fn] = [this.machine.nameOf(object), this.machine.labels.of(frame.code.fn)];
      return undefinedBehaviour(`${what} ${verb} ${name}, against ${promise} of ${fn}`);
    };
    const lenders = new Set<Frame>();
    for (let loan = pointer.loan; loan; loan = loan.outer) {
      if (!loan.frame.isActive) continue;
      if (access & ~loan.allowed) refuse(loan.frame, 'an attribute on a parameter');
      lenders.add(loan.frame);
    }
    if (object.isConstant) return;
    for (let frame = this.machine.frame.restricted; frame; frame = frame.outerRestricted) {
      // What a call allocates is its own business.
      if (object.isLocal && object.id >= frame.firstObjectId) return;
      const allowed = accessTo(frame.effects, lenders.has(frame) ? 'argmem' : 'other');
      // Reading what may only be written is defined: it gives poison until the call has written it.
      if (allowed === Access.write && access !== allowed) {
        this.machine.approximate('a read of write-only memory');
      } else if (access & ~allowed) refuse(frame, 'the memory attribute');
    }
  }
}
