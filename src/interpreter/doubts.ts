/**
 * Where the program has more freedom than can be tried, such as the last bit of `sin`, the machine
 * takes one value and marks it as a guess. This is a taint analysis of the run: it follows each
 * guess through values and memory, so that a guess excuses only the differences that it can cause.
 */
import { canCreatePoison, hasPoisonAnnotations } from '../core/analysis/poison';
import { isCallLike, type CallLike, type Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import { isIntegerDivision } from '../core/ir/opcodes';
import { scalarType, type Type } from '../core/ir/types';
import type { Value } from '../core/ir/values';
import type { Frame } from './frame';
import type { Machine } from './machine';
import type { MemoryObject } from './memory';

/** How far the true value may be from the guess. Each of the last three includes all before it. */
export const Extent = {
  /** Another NaN. Only bytes in memory have this one. */
  nanBits: 0,
  /** Another number of the same sign, as from `strcmp`. */
  sameSign: 1,
  /** Another number that is not zero, as from `bcmp`. */
  nonZero: 2,
  value: 3,
  undef: 4,
  poison: 5,
} as const;

export interface Doubt {
  /** "the precision of sin". */
  readonly what: string;
  readonly extent: number;
  /** The type that it was made as. */
  readonly type?: Type;
}

/** A doubt about all that comes after so many events and so much output. */
export interface Watershed {
  readonly what: string;
  readonly events: number;
  readonly printed: number;
}

function widened(doubt: Doubt, extent: number = Extent.value): Doubt {
  return doubt.extent >= extent ? doubt : { what: doubt.what, extent };
}

function joined(a: Doubt | undefined, b: Doubt | undefined): Doubt | undefined {
  return a && b && a !== b ? widened(a, Math.max(b.extent, Extent.value)) : (a ?? b);
}

export class Doubts {
  /** Until the first guess there is nothing to follow, and nothing is spent on it. */
  isFollowing = false;
  /** Set once a guess has decided a branch or an address. */
  watershed: Watershed | undefined = undefined;
  /** Set once a guess has been printed. */
  inOutput: Watershed | undefined = undefined;
  inResult: Doubt | undefined = undefined;
  /** The doubt about what the instruction under way gives and writes. */
  current: Doubt | undefined = undefined;
  private written: [MemoryObject, number, number][] = [];
  private incoming = new Map<Value, Doubt | undefined>();
  private readonly lastWrite = {
    step: -1,
    object: undefined as MemoryObject | undefined,
    offset: 0,
    size: 0,
  };

  constructor(private readonly machine: Machine) {}

  now(what: string): Watershed {
    const { outside, output } = this.machine;
    return { what, events: outside.events.length, printed: output.stdout.length };
  }

  /** The result of the instruction under way is a guess, and so is what it writes. */
  aboutResult(what: string, extent: number): void {
    if (this.watershed || !this.machine.isChecking) return;
    const { step, object, offset, size } = this.lastWrite;
    const { steps, frame } = this.machine;
    // The arguments of the outermost call are bound outside any instruction.
    if (steps === 0) return this.aboutAll(what);
    if (!this.isFollowing && object && step === steps) this.written = [[object, offset, size]];
    this.isFollowing = true;
    const inst = frame.instruction;
    const { type } = inst.opcode === 'store' ? inst.value : inst;
    this.current = joined(this.current, { what, extent, type });
  }

  /** From here on, the run might have gone another way. */
  aboutAll(what: string, events = this.machine.outside.events.length): void {
    this.watershed ??= { ...this.now(what), events };
    this.isFollowing = false;
    this.current = undefined;
  }

  /** The instruction has undefined behaviour if the true value is as far off as this. */
  require(extent: number): void {
    if (this.current && this.current.extent >= extent) this.aboutAll(this.current.what);
  }

  /** A value is held to a promise, which the true value might break. */
  notePromise(limitsValue: boolean, mustBeDefined: boolean): void {
    if (limitsValue && this.current) this.current = widened(this.current, Extent.poison);
    if (mustBeDefined) this.require(Extent.undef);
  }

  notePrinting(): void {
    if (this.current) this.inOutput ??= this.now(this.current.what);
  }

  noteAccess(object: MemoryObject, offset: number, size: number, access: number): void {
    if (!this.isFollowing) {
      if (!(access & Access.write)) return;
      const last = this.lastWrite;
      last.step = this.machine.steps;
      last.object = object;
      last.offset = offset;
      last.size = size;
      return;
    }
    if (access & Access.write) this.written.push([object, offset, size]);
    if (!(access & Access.read) || !object.doubts) return;
    const inst = this.machine.frame.instruction;
    const bytes = Array.from(object.doubts.slice(offset, offset + size));
    const [first] = bytes;
    const isWhole = inst.opcode === 'load' && first?.type === inst.type && bytes.length === size;
    if (isWhole && bytes.every((doubt) => doubt === first)) {
      if (first.extent !== Extent.nanBits) this.current = joined(this.current, first);
    } else {
      for (const doubt of bytes) this.current = joined(this.current, doubt && widened(doubt));
    }
  }

  beforeStep(frame: Frame): void {
    const inst = frame.instruction;
    this.written = [];
    this.current = undefined;
    if (inst.opcode === 'phi') return this.beforePhi(frame, inst);
    for (let index = 0; index < inst.operandCount; index++) {
      const doubt = doubtOn(frame, inst.operand(index));
      if (!doubt) continue;
      if (decidesCourse(inst, index, doubt)) return this.aboutAll(doubt.what);
      this.current = joined(this.current, passedOn(inst, doubt));
    }
  }

  /** All the phis of a block read at once, before the first of them is written. */
  private beforePhi(frame: Frame, inst: Instruction): void {
    const { cameFrom } = frame;
    if (!inst.previous && cameFrom) {
      const { phis } = inst.block;
      this.incoming = new Map(phis.map((phi) => [phi, doubtOn(frame, phi.valueFrom(cameFrom))]));
    }
    const doubt = this.incoming.get(inst);
    this.current = doubt && passedOn(inst, doubt);
  }

  afterStep(frame: Frame): void {
    const { current, machine } = this;
    const inst = frame.instruction;
    const stored = current && inst.opcode !== 'store' ? widened(current) : current;
    for (const [object, offset, size] of this.written) {
      if (!stored && !object.doubts) continue;
      const doubts = (object.doubts ??= []);
      for (let at = offset; at < offset + size; at++) doubts[at] = stored;
    }
    this.written = [];
    const result = current?.extent === Extent.nanBits ? widened(current) : current;
    const callee = machine.frame.caller === frame ? machine.frame : undefined;
    if (inst.opcode === 'ret') this.afterReturn(frame, result);
    else if (callee && isCallLike(inst)) this.afterEntering(frame, inst, callee);
    else if (result || frame.doubts) (frame.doubts ??= [])[frame.at] = result;
  }

  private afterReturn({ caller, call }: Frame, doubt: Doubt | undefined): void {
    if (!caller) this.inResult = doubt;
    else if (call) (caller.doubts ??= [])[caller.at] = doubt;
    else if (doubt) this.aboutAll(doubt.what);
  }

  private afterEntering(caller: Frame, call: CallLike, callee: Frame): void {
    const { current } = this;
    const { fn, instructions } = callee.code;
    if (caller.doubts) caller.doubts[caller.at] = undefined;
    if (!current) return;
    const doubts = call.args.map((arg) => doubtOn(caller, arg));
    const isInArguments = doubts.some(Boolean);
    if (!isInArguments || !callee.call || fn.functionType.variadic) {
      return this.aboutAll(current.what);
    }
    callee.doubts = [];
    for (const [index, doubt] of doubts.entries()) {
      callee.doubts[instructions.length + index] = doubt && widened(doubt, current.extent);
    }
  }
}

function doubtOn({ doubts, code }: Frame, value: Value): Doubt | undefined {
  const hasSlot = value.kind === 'instruction' || value.kind === 'argument';
  return doubts && hasSlot ? doubts[code.slotOf(value)] : undefined;
}

/** Whether another value of this operand could lead elsewhere, or to undefined behaviour. */
function decidesCourse(inst: Instruction, index: number, doubt: Doubt): boolean {
  if (isIntegerDivision(inst.opcode)) {
    const divisor = inst.operand(1);
    return divisor.kind !== 'int' || divisor.signed === -1n;
  }
  if (isCallLike(inst)) return decidesCall(inst, index, doubt);
  switch (inst.opcode) {
    case 'store':
      return index === 1;
    case 'ret':
      return false;
    case 'load':
    case 'alloca':
    case 'atomicrmw':
    case 'cmpxchg':
    case 'va_arg':
      return true;
    default:
      return inst.isTerminator;
  }
}

function decidesCall(call: CallLike, index: number, doubt: Doubt): boolean {
  const callee = call.calledFunction;
  if (!callee || index >= call.argumentCount) return true;
  const { kind } = scalarType(call.operand(index).type);
  if (kind === 'pointer') return true;
  if (!callee.isDeclaration || callee.attributes.fn.has('speculatable')) return false;
  // An integer may be a length, unless it is one of the values that `printf` prints.
  return doubt.extent > Extent.value || (kind === 'integer' && index < callee.args.length);
}

/** What a doubt about an operand becomes in the result. */
function passedOn(inst: Instruction, doubt: Doubt): Doubt | undefined {
  if (hasPoisonAnnotations(inst)) return widened(doubt, Extent.poison);
  if (inst.opcode === 'freeze') return { ...doubt, extent: Math.min(doubt.extent, Extent.value) };
  if (inst.opcode === 'phi' || inst.opcode === 'store' || inst.opcode === 'ret') return doubt;
  if (doubt.extent < Extent.value && testsOnly(inst, doubt.extent)) return undefined;
  return widened(doubt, mayMakePoison(inst) ? Extent.poison : Extent.value);
}

export function mayMakePoison(inst: Instruction): boolean {
  const isFunction = isCallLike(inst) && !inst.intrinsic;
  return hasPoisonAnnotations(inst) || (!isFunction && canCreatePoison(inst));
}

/** Whether it is a comparison that looks at no more than the sign, or at no more than zero. */
function testsOnly(inst: Instruction, extent: number): boolean {
  if (inst.opcode !== 'icmp' || inst.right.kind !== 'int') return false;
  const test = `${inst.details.predicate} ${inst.right.signed}`;
  if (test === 'eq 0' || test === 'ne 0') return true;
  return extent === Extent.sameSign && /^(s.. 0|slt 1|sgt -1)$/.test(test);
}
