/**
 * Variable arguments. Clang expands `va_arg` into code that reads the target's own `va_list`, so
 * `llvm.va_start` fills that in to say that the registers are used up and all is on the stack.
 */
import type { CallLike, InstructionOf } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { abiAlignment, alignUp, allocationSize } from '../../core/ir/type-layout';
import { I32, PTR, type Type } from '../../core/ir/types';
import { Random } from '../../core/support/random';
import { codecOf, copyBytes } from '../bytes';
import type { Code, Frame, Step } from '../frame';
import type { Machine } from '../machine';
import { readerOf } from '../operands';
import { undefinedBehaviour } from '../stop';
import { wellDefined } from '../undef';
import { NULL, Pointer, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';

interface ListLayout {
  /** Where the pointer to the next argument on the stack is. */
  readonly cursor: number;
  readonly otherFields: readonly [offset: number, type: Type, value: RuntimeValue][];
}

const PLAIN_POINTER: ListLayout = { cursor: 0, otherFields: [] };
const SYSTEM_V: ListLayout = {
  cursor: 8,
  otherFields: [
    [0, I32, 48n],
    [4, I32, 176n],
    [16, PTR, NULL],
  ],
};
const AARCH64: ListLayout = {
  cursor: 0,
  otherFields: [
    [8, PTR, NULL],
    [16, PTR, NULL],
    [24, I32, 0n],
    [28, I32, 0n],
  ],
};

function listLayout({ module: { triple } }: Machine): ListLayout {
  if (/^(x86_64|amd64)-/.test(triple)) return /windows/.test(triple) ? PLAIN_POINTER : SYSTEM_V;
  const isAarch64 = /^(aarch64|arm64)/.test(triple) && !/apple|windows/.test(triple);
  return isAarch64 ? AARCH64 : PLAIN_POINTER;
}

function read(machine: Machine, pointer: Pointer, type: Type): RuntimeValue {
  const codec = codecOf(machine.layout, type);
  const { object, offset } = machine.memory.locate(pointer, codec.size, 1, Access.read, 'va_arg');
  return codec.read(machine, object, offset);
}

function write(machine: Machine, pointer: Pointer, type: Type, value: RuntimeValue): void {
  const codec = codecOf(machine.layout, type);
  const place = machine.memory.locate(pointer, codec.size, 1, Access.write, 'the va_list');
  codec.write(machine, place.object, place.offset, value);
}

/** Where an argument goes if the free space starts at `position`, and where it ends. */
function slotFor({ layout }: Machine, type: Type, position: bigint): [bigint, bigint] {
  const word = Number(allocationSize(layout, PTR));
  const start = alignUp(position, Math.max(word, abiAlignment(layout, type)));
  return [start, start + alignUp(allocationSize(layout, type), word)];
}

const STACK_ALIGNMENT = 64;
/** How many bytes of arguments a function that is checked is given for its `...`. */
const MADE_UP_BYTES = 128n;

/** Puts the arguments for `...` in an object of the callee's frame. */
export function layOutVariadic(
  machine: Machine,
  frame: Frame,
  args: readonly RuntimeValue[],
  call: CallLike | undefined,
): Pointer {
  const fixed = frame.code.fn.args.length;
  let end = 0n;
  const slots = (call?.args ?? []).slice(fixed).map(({ type }, index) => {
    const copied = call?.details.attributes.parameter(fixed + index).get('byval')?.type;
    const [start, next] = slotFor(machine, copied ?? type, end);
    end = next;
    return { type, copied, value: args[fixed + index], at: Number(start) };
  });
  const isMadeUp = machine.isChecking && !frame.caller;
  const size = isMadeUp ? MADE_UP_BYTES : end;
  const area = machine.memory.allocate('stack', 'the variable arguments', size, STACK_ALIGNMENT);
  frame.objects.push(area);
  if (isMadeUp) {
    const random = new Random(machine.outside.seed, 'variable arguments');
    for (let at = 0; at < area.size; at += 4) area.cells[at] = random.below(256);
  }
  for (const { type, copied, value, at } of slots) {
    if (!copied) {
      codecOf(machine.layout, type).write(machine, area, at, value);
      continue;
    }
    const length = Number(allocationSize(machine.layout, copied));
    const from = machine.memory.locateByValue(value, length, Access.read);
    copyBytes(area, at, from.object, from.offset, length);
  }
  return area.start;
}

const listAt = (value: RuntimeValue): Pointer => wellDefined(value, 'the va_list') as Pointer;

function fillList(machine: Machine, list: Pointer, next: RuntimeValue): void {
  const { cursor, otherFields } = listLayout(machine);
  write(machine, list.plus(cursor), PTR, next);
  for (const [offset, type, value] of otherFields) write(machine, list.plus(offset), type, value);
}

export const vaStart: Builtin = (machine, [list]) => {
  const { variadic } = machine.frame;
  if (!variadic) undefinedBehaviour('llvm.va_start is called in a function without ...');
  fillList(machine, listAt(list), variadic);
};

export const vaCopy: Builtin = (machine, [to, from]) => {
  fillList(machine, listAt(to), read(machine, listAt(from).plus(listLayout(machine).cursor), PTR));
};

/** Takes the next argument from a `va_list`. */
export function nextArgument(machine: Machine, list: RuntimeValue, type: Type): RuntimeValue {
  const cursor = listAt(list).plus(listLayout(machine).cursor);
  const { address, object } = listAt(read(machine, cursor, PTR));
  const [start, end] = slotFor(machine, type, address);
  write(machine, cursor, PTR, new Pointer(end, object));
  return read(machine, new Pointer(start, object), type);
}

export function compileVaArg(inst: InstructionOf<'va_arg'>, code: Code): Step {
  const readList = readerOf(inst.operand(0), code);
  return (machine, frame) => nextArgument(machine, readList(machine, frame), inst.type);
}
