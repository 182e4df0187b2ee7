/**
 * A pointer that passes through a parameter is lent to the call, on the terms of the parameter's
 * attributes. Every pointer based on it carries the loan, so each access can be held to the terms.
 */
import type { AttributeSet } from '../core/ir/attributes';
import { Access } from '../core/ir/memory-effects';
import { ByteFlags } from './byte-flags';
import { fillBytes } from './bytes';
import type { Frame } from './frame';
import type { Machine } from './machine';
import { UNDEF_CELL, type MemoryObject } from './memory';
import { isList, Pointer, type RuntimeValue, type Scalar } from './values';

/** The bits of `captures(...)`. */
export const Captures = {
  nullness: 0b0001,
  address: 0b0011,
  reading: 0b0100,
  provenance: 0b1100,
  all: 0b1111,
};

/** What the attributes of a parameter promise of a pointer. Plain data. */
export interface Terms {
  /** The bits of `Access` that `readnone`, `readonly` and `writeonly` leave. */
  readonly access: number;
  readonly captures: number;
  readonly capturesByReturning: number;
  readonly isNoAlias: boolean;
  readonly isNoFree: boolean;
  readonly isReturned: boolean;
  readonly isDeadOnReturn: boolean;
  readonly isDeadOnUnwind: boolean;
  /** The starts and ends of the ranges of `initializes`, in turn. */
  readonly initializes: readonly number[];
}

export function termsOf(sets: readonly AttributeSet[]): Terms {
  const has = (name: string): boolean => sets.some((set) => set.has(name));
  const captures = (place: number): number =>
    sets.reduce((all, set) => {
      return all & Number(set.get('captures')?.numbers?.[place] ?? Captures.all);
    }, Captures.all);
  const ranges = sets.map((set) => set.get('initializes')?.numbers).find(Boolean) ?? [];
  const access = (has('writeonly') ? 0 : Access.read) | (has('readonly') ? 0 : Access.write);
  return {
    access: has('readnone') ? Access.none : access,
    captures: captures(0),
    capturesByReturning: captures(1),
    isNoAlias: has('noalias'),
    isNoFree: has('nofree'),
    isReturned: has('returned'),
    isDeadOnReturn: has('dead_on_return'),
    isDeadOnUnwind: has('dead_on_unwind') || has('dead_on_return'),
    initializes: ranges.map((bound) => Number(BigInt.asIntN(64, bound))),
  };
}

export const NO_TERMS = termsOf([]);

/** Whether a loan on these terms would restrict anything. */
export function isBinding(terms: Terms): boolean {
  const { access, captures, capturesByReturning, initializes } = terms;
  const mayCapture = (captures & capturesByReturning) === Captures.all;
  const hasFlag = terms.isNoAlias || terms.isNoFree || terms.isDeadOnUnwind;
  return access !== Access.readwrite || !mayCapture || hasFlag || initializes.length > 0;
}

export class Loan {
  /** The bits of `Access` for each byte: those through the loan, and above them all others. */
  readonly accesses: ByteFlags | undefined;
  /** The objects outside the call that a pointer with this loan has been stored in. */
  holders: Set<MemoryObject> | undefined = undefined;

  /** Without a frame, the loan never ends: it is what `captures(...)` has left of a pointer. */
  constructor(
    readonly frame: Frame | undefined,
    readonly terms: Terms,
    readonly pointer: Pointer,
    readonly outer: Loan | undefined,
  ) {
    const { isNoAlias, isDeadOnUnwind, initializes, access } = terms;
    const isWatched = isNoAlias || isDeadOnUnwind || initializes.length > 0;
    this.accesses = isWatched || access === Access.write ? new ByteFlags() : undefined;
  }

  get isInForce(): boolean {
    return this.frame?.isActive ?? true;
  }

  noteHolder(object: MemoryObject): void {
    if (this.terms.captures !== Captures.all) (this.holders ??= new Set()).add(object);
  }

  /** Whether `initializes` covers this byte of the object. */
  initializes(offset: number): boolean {
    const { address, object } = this.pointer;
    const at = offset - Number(address - (object?.address ?? 0n));
    return this.terms.initializes.findLastIndex((bound) => bound <= at) % 2 === 0;
  }
}

/** The loans that bind a pointer now, innermost first. */
export function loansOn({ loan }: Pointer): Loan[] {
  const loans: Loan[] = [];
  for (let one = loan; one; one = one.outer) if (one.isInForce) loans.push(one);
  return loans;
}

function stillInForce(innermost: Loan | undefined): Loan | undefined {
  let loan = innermost;
  while (loan && !loan.isInForce) loan = loan.outer;
  return loan;
}

export function lend(frame: Frame, terms: Terms, pointer: Pointer): Pointer {
  const loan = new Loan(frame, terms, pointer, stillInForce(pointer.loan));
  (frame.loans ??= []).push(loan);
  if (terms.isNoAlias && pointer.object) (pointer.object.exclusiveLoans ??= []).push(loan);
  return new Pointer(pointer.address, pointer.object, loan);
}

/** A copy of the pointer that may be used only as far as these bits of `captures(...)` go. */
export function captured(pointer: Pointer, captures: number): Pointer {
  const provenance = captures & Captures.provenance;
  if (provenance === Captures.provenance || !pointer.object) return pointer;
  const terms = { ...NO_TERMS, access: provenance === 0 ? Access.none : Access.read };
  const loan = new Loan(undefined, terms, pointer, stillInForce(pointer.loan));
  return new Pointer(pointer.address, pointer.object, loan);
}

/** The bits of `Access` that a pointer keeps once all calls have ended. */
export function lastingAccess(pointer: Pointer): number {
  const lasting = loansOn(pointer).filter(({ frame }) => !frame);
  return lasting.reduce<number>((access, { terms }) => access & terms.access, Access.readwrite);
}

/** What is left of a pointer that outlives a call, if the call had it on loan. */
function outliving(machine: Machine, frame: Frame, pointer: Pointer, isResult: boolean): Scalar {
  let loan = pointer.loan;
  while (loan && loan.frame !== frame) loan = loan.outer;
  if (!loan) return pointer;
  const captures = isResult ? loan.terms.capturesByReturning : loan.terms.captures;
  const isOnlyNullness = (captures & ~Captures.nullness) === 0;
  if (!isOnlyNullness || pointer.address === 0n) return captured(pointer, captures);
  if (!isResult) machine.contest('a pointer that is promised not to be captured is stored');
  const how = isResult ? 'returns' : 'leaves in memory';
  const name = machine.labels.of(frame.code.fn);
  return machine.poison(`${name} ${how} a pointer that it promises not to capture`);
}

export function withoutLoans(machine: Machine, frame: Frame, result: RuntimeValue): RuntimeValue {
  if (isList(result)) return result.map((member) => withoutLoans(machine, frame, member));
  return result instanceof Pointer ? outliving(machine, frame, result, true) : result;
}

/** Does to memory what the end of a call does, by the terms of its loans. */
export function endLoans(machine: Machine, frame: Frame, how: 'returns' | 'unwinds'): void {
  for (const loan of frame.loans ?? []) {
    const { terms, accesses, holders = [] } = loan;
    for (const holder of holders) revokeCopies(machine, frame, holder);
    const { object } = loan.pointer;
    if (terms.isNoAlias) object?.exclusiveLoans?.pop();
    if (!accesses || object?.state !== 'live') continue;
    if (how === 'returns' && terms.initializes.length > 0) initializeRest(machine, loan, object);
    if (how === 'returns' ? terms.isDeadOnReturn : terms.isDeadOnUnwind) {
      const poison = machine.poison(`${machine.nameOf(object)} is dead once the call ${how}`);
      for (const at of accesses.having(Access.write)) fillBytes(object, at, 1, 0, poison);
      object.version++;
    }
  }
}

function revokeCopies(machine: Machine, frame: Frame, holder: MemoryObject): void {
  const { marks = [] } = holder;
  const revoked = new Map<Pointer, Scalar>();
  machine.spend(marks.length);
  marks.forEach((mark, at) => {
    if (!(mark instanceof Pointer)) return;
    const left = revoked.get(mark) ?? outliving(machine, frame, mark, false);
    revoked.set(mark, left);
    marks[at] = left as typeof mark;
  });
  holder.version++;
}

/** The bytes of `initializes` that were not written are undef when the call returns. */
function initializeRest(machine: Machine, loan: Loan, object: MemoryObject): void {
  const start = Number(loan.pointer.address - object.address);
  const bounds = loan.terms.initializes;
  for (let index = 0; index < bounds.length; index += 2) {
    const size = bounds[index + 1] - bounds[index];
    const first = loan.pointer.plus(bounds[index]);
    machine.memory.locate(first, size, 1, Access.none, 'initializes');
    for (let at = start + bounds[index]; at < start + bounds[index + 1]; at++) {
      if (!((loan.accesses?.at(at) ?? 0) & Access.write)) fillBytes(object, at, 1, UNDEF_CELL);
    }
    machine.spend(size);
  }
  object.version++;
}
