/** Holds each access to the attributes of the calls under way, and of their parameters. */
import { Flag } from '../core/ir/flags';
import { Access, accessTo, type MemoryLocationKind } from '../core/ir/memory-effects';
import type { Ordering } from '../core/ir/opcodes';
import { ByteFlags } from './byte-flags';
import type { Frame } from './frame';
import { loansOn, type Loan } from './loans';
import type { Machine } from './machine';
import type { MemoryObject } from './memory';
import { undefinedBehaviour } from './stop';
import type { Pointer } from './values';
import { Vow } from './vows';

/** One access that is known to be within its object. */
export interface Touch {
  readonly pointer: Pointer;
  readonly object: MemoryObject;
  readonly offset: number;
  readonly size: number;
  /** The bits of `Access`. */
  readonly access: number;
  /** "the load". */
  readonly what: string;
}

/** Bytes that may be read, but that give poison until the call has written them. */
export interface Veil {
  readonly promise: string;
  hides(offset: number): boolean;
}

export function refuse(machine: Machine, { what, access, object }: Touch, promise: string): never {
  const verb = access & Access.write ? 'writes to' : 'reads';
  return undefinedBehaviour(`${what} ${verb} ${machine.nameOf(object)}, against ${promise}`);
}

const nameOf = (machine: Machine, frame: Frame): string => machine.labels.of(frame.code.fn);

/** Gives the veils that lie over what a read sees. */
export function checkPermission(machine: Machine, touch: Touch): Veil[] {
  const veils: Veil[] = [];
  const loans = loansOn(touch.pointer);
  for (const loan of loans) checkLoan(machine, touch, loan, veils);
  for (const loan of touch.object.exclusiveLoans ?? []) {
    checkNoAlias(machine, touch, loan, loans.includes(loan));
  }
  const isConstantGlobal = touch.object.isConstant && touch.object.kind === 'global';
  if (!isConstantGlobal) checkEffects(machine, touch, loans, veils);
  return veils;
}

function checkLoan(machine: Machine, touch: Touch, loan: Loan, veils: Veil[]): void {
  const { offset, size, access } = touch;
  const { frame, terms, accesses } = loan;
  const isWriteOnly = terms.access === Access.write;
  if (access & ~terms.access && !isWriteOnly) {
    const attribute = terms.access === Access.none ? 'readnone' : 'readonly';
    const promise = frame && `${attribute} on a parameter of ${nameOf(machine, frame)}`;
    refuse(machine, touch, promise ?? 'the captures that let the pointer out');
  }
  if (!accesses) return;
  const isUnwritten = (at: number): boolean => !(accesses.at(at) & Access.write);
  const isAwaited = (at: number): boolean => loan.initializes(at) && isUnwritten(at);
  if (access === Access.read && isWriteOnly) {
    veils.push({ promise: 'writeonly', hides: isUnwritten });
  } else if (access === Access.read && terms.initializes.length > 0) {
    veils.push({ promise: 'initializes', hides: isAwaited });
  } else if (terms.initializes.length > 0 && isVolatileOrAtomic(machine)) {
    const offsets = Array.from({ length: size }, (_, index) => offset + index);
    if (offsets.some(isAwaited)) refuse(machine, touch, 'initializes, which needs a plain write');
  }
  if (!terms.isNoAlias) accesses.add(offset, size, access);
}

function isVolatileOrAtomic({ frame: { instruction } }: Machine): boolean {
  if (instruction.opcode === 'atomicrmw' || instruction.opcode === 'cmpxchg') return true;
  if (instruction.opcode !== 'store') return false;
  return instruction.has(Flag.volatile) || instruction.details.ordering !== undefined;
}

/** A byte's state is its accesses through the loan, and above those its other accesses. */
const OTHERS = 2;
/** A bit for each state with an access of both kinds, one of them a write. */
const CLASHES = Array.from({ length: 16 }, (_, state): number => {
  const [through, others] = [state & Access.readwrite, state >> OTHERS];
  return through && others && (through | others) & Access.write ? 1 << state : 0;
}).reduce((all, bit) => all | bit);

function checkNoAlias(machine: Machine, touch: Touch, loan: Loan, isThrough: boolean): void {
  const { pointer, offset, size, access } = touch;
  machine.spend(size + 8);
  // Nothing says what a pointer made from an integer is based on, so it gets the benefit.
  const bits = isThrough || !pointer.object ? access : access << OTHERS;
  if (!loan.frame || !((loan.accesses?.add(offset, size, bits) ?? 0) & CLASHES)) return;
  const promise = `noalias on a parameter of ${nameOf(machine, loan.frame)}`;
  if (pointer.object) refuse(machine, touch, promise);
}

/** Holds an access to `memory(...)`. */
function checkEffects(machine: Machine, touch: Touch, loans: readonly Loan[], veils: Veil[]): void {
  const { pointer, object, offset, size, access } = touch;
  for (let frame = machine.frame.restricted; frame; frame = frame.outerRestricted) {
    // What a call allocates is its own business.
    if (object.isLocal && object.id >= frame.firstObjectId) return;
    const lender = frame;
    const isArgument = loans.some((loan) => loan.frame === lender);
    let allowed = accessTo(frame.effects, isArgument ? 'argmem' : 'other');
    if (!pointer.object) allowed |= accessTo(frame.effects, 'argmem');
    if (object.origin === 'errno') allowed |= accessTo(frame.effects, 'errnomem');
    if (allowed !== Access.write) {
      if (access & ~allowed) {
        refuse(machine, touch, `the memory attribute of ${nameOf(machine, frame)}`);
      }
      continue;
    }
    const written = frame.written.get(object) ?? new ByteFlags();
    frame.written.set(object, written);
    if (access & Access.write) written.add(offset, size, 1);
    else veils.push({ promise: 'the memory attribute', hides: (at) => written.at(at) === 0 });
  }
}

/** Holds something that the module cannot see, such as printing, to `memory(...)`. */
export function requireEffect(
  machine: Machine,
  location: MemoryLocationKind,
  access: number,
  what: string,
): void {
  for (let frame = machine.frame.restricted; frame; frame = frame.outerRestricted) {
    if (!(access & ~accessTo(frame.effects, location))) continue;
    const name = nameOf(machine, frame);
    undefinedBehaviour(`${what} has an effect that the memory attribute of ${name} rules out`);
  }
}

/** An ordering is at least as strong as another if it has all of its bits. */
const STRENGTHS: Partial<Record<Ordering, number>> = {
  acquire: 1,
  release: 2,
  acq_rel: 3,
  seq_cst: 7,
};

/** Notes what might synchronize with another thread, and holds it to `nosync`. */
export function synchronize(machine: Machine, ordering: Ordering | undefined, what: string): void {
  if (ordering) machine.outside.orderings |= STRENGTHS[ordering] ?? 0;
  const frame = machine.isChecking && machine.frame.innermostWith(Vow.nosync);
  if (frame)
    undefinedBehaviour(`${what} synchronizes, against nosync of ${nameOf(machine, frame)}`);
}

export function requireFreeing(machine: Machine, pointer: Pointer, object: MemoryObject): void {
  const frame = machine.frame.innermostWith(Vow.nofree);
  const lender = loansOn(pointer).find(({ terms }) => terms.isNoFree)?.frame;
  const broken = frame && !(object.isLocal && object.id >= frame.firstObjectId) ? frame : lender;
  if (!broken) return;
  const name = machine.nameOf(object);
  undefinedBehaviour(`${name} is freed, against nofree of ${nameOf(machine, broken)}`);
}
