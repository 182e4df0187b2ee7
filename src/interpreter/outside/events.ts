/** What the outside can see happen, and the memory that it can see at that moment. */
import type { Instruction } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import type { Type } from '../../core/ir/types';
import type { Doubt } from '../doubts';
import { Captures, loansOn } from '../loans';
import type { Contents, MemoryObject } from '../memory';
import { attributesOfArgument } from '../parameters';
import { isTagged } from '../tags';
import { Pointer, type RuntimeValue } from '../values';
import type { OutsideCall } from './call';
import { accessThrough, termsAt } from './contract';

/** A call of an unknown function, or a volatile access. */
export interface Happening {
  readonly instruction: Instruction;
  /** `@f`, or `volatile load`. */
  readonly name: string;
  readonly args: readonly RuntimeValue[];
  readonly types: readonly Type[];
  result?: RuntimeValue;
  ending?: 'exits' | 'unwinds';
  /** What a call did to memory. */
  readonly deeds?: Pick<OutsideCall, 'written' | 'freed'>;
}

/** One that cannot be dropped or moved: a volatile access, or a call that may write to some state. */
export interface Event extends Happening {
  /** How much had been printed by then. */
  readonly printed: number;
  readonly doubt: Doubt | undefined;
  /** What it could read. */
  readonly memory: ReadonlyMap<MemoryObject, Contents>;
  /** How the arguments and the result are passed: `signext` and the like. */
  readonly passing?: string;
  /** The arguments that it may keep. It may be given a copy of what any other points to. */
  readonly keeps?: readonly number[];
  /** Whether it is sure to return, and touches only some memory. */
  readonly isConfined?: boolean;
}

/** The work of following one pointer, as so many bytes of bulk work. */
const POINTER_COST = 64;

const PASSING = ['zeroext', 'signext', 'inreg', 'nest', 'swiftself', 'swifterror', 'swiftasync'];

export function passingOf({ instruction, callee, args }: OutsideCall): string {
  const results = [
    instruction.details.attributes.result,
    ...(callee ? [callee.attributes.result] : []),
  ];
  const places = [
    results,
    ...args.map((_, index) => attributesOfArgument(callee, instruction, index)),
  ];
  const words = places.map((sets) => PASSING.filter((name) => sets.some((set) => set.has(name))));
  return `${instruction.details.callingConvention} ${words.join(';')}`;
}

/** The arguments whose provenance the call may keep, by its own attributes and those of its callers. */
export function capturable(call: OutsideCall): number[] {
  return call.pointers.filter((index) => {
    const value = call.args[index];
    const loans = value instanceof Pointer ? loansOn(value) : [];
    const terms = [termsAt(call.promised, index), ...loans.map((loan) => loan.terms)];
    return terms.every(({ captures }) => captures & Captures.reading);
  });
}

/** Whether a function may read through the pointer, and then sees what the object holds. */
function isReadable(pointer: Pointer): boolean {
  const { object } = pointer;
  if (!object || object.state === 'gone' || object.isConstant || object.size === 0) return false;
  if (object.owner?.isInTailCall) return false;
  const loans = loansOn(pointer);
  const isOpen = loans.every(
    ({ terms }) => terms.access & Access.read && terms.initializes.length === 0,
  );
  return isOpen && (object.exclusiveLoans ?? []).every((loan) => loans.includes(loan));
}

/** The memory that a call may read, from its arguments and from the pointers in `known`. */
export function visibleMemory(
  call: OutsideCall,
  known: readonly RuntimeValue[],
): Map<MemoryObject, Contents> {
  const { machine, instruction, callee, promised } = call;
  const visible = new Map<MemoryObject, Contents>();
  // Metadata on a call rules out some memory, and only an access can tell which.
  if (isTagged(instruction) || machine.frame.tagged) return visible;
  const given = call.pointers.filter((index) => {
    const isResult = attributesOfArgument(callee, instruction, index).some((set) =>
      set.has('sret'),
    );
    const isOverwritten = isResult || termsAt(promised, index).initializes.length > 0;
    return accessThrough(promised, index) & Access.read && !isOverwritten;
  });
  const readsOn = call.may(Access.read);
  const roots = [...given.map((index) => call.args[index]), ...(readsOn ? known : [])];
  const pointers = new Set<RuntimeValue>(roots);
  machine.spend(POINTER_COST * pointers.size);
  // The set grows while it is walked.
  for (const pointer of pointers) {
    if (!(pointer instanceof Pointer) || !pointer.object || visible.has(pointer.object)) continue;
    if (!isReadable(pointer)) continue;
    const contents = machine.memory.contentsOf(pointer.object);
    visible.set(pointer.object, contents);
    if (!readsOn || !contents.marks) continue;
    machine.spend(contents.marks.length);
    for (const mark of contents.marks) if (mark instanceof Pointer) pointers.add(mark);
  }
  return visible;
}
