/** The state of a machine as plain data, for a debugger. */
import type { Instruction } from '../core/ir/instruction';
import type { Value } from '../core/ir/values';
import { textOfBytes } from '../core/support/bytes';
import type { Frame } from './frame';
import type { Machine } from './machine';
import { UNDEF_CELL, type MemoryObject, type ObjectKind } from './memory';
import { explainPoison, showValue } from './show';
import type { Outcome } from './stop';
import { Poison, scalarsOf } from './values';

/** An instruction or an argument: its id, and where it starts in the text it came from, or -1. */
export interface Position {
  readonly valueId: number;
  readonly sourceOffset: number;
}

interface ValueView extends Position {
  readonly name: string;
  readonly text: string;
  /** If it is poison: why. */
  readonly poison?: string;
}

export interface FrameView {
  readonly functionName: string;
  /** The instruction that runs next; in a caller, the call. */
  readonly at: Position;
  /** The arguments, then the latest value of each instruction that has run. */
  readonly values: readonly ValueView[];
}

export interface ObjectView {
  readonly id: number;
  readonly name: string;
  readonly kind: ObjectKind;
  readonly address: string;
  readonly size: number;
  readonly isLive: boolean;
  /** Its first bytes. One with any undef bit counts as undef. */
  readonly bytes: readonly (number | 'undef' | 'poison')[];
}

export interface OutcomeView {
  readonly kind: Outcome['kind'];
  /** The returned value, or what stopped the run. */
  readonly text: string;
  readonly at: Position;
  /** The poison that was returned or that led to undefined behaviour. */
  readonly poison?: { readonly text: string; readonly at?: Position };
}

export interface Snapshot {
  readonly steps: number;
  /** Only once the run has ended. */
  readonly outcome?: OutcomeView;
  /** The innermost calls, innermost first, out of `depth`. */
  readonly stack: readonly FrameView[];
  readonly depth: number;
  /** The newest objects, oldest first, out of `objectCount`. */
  readonly objects: readonly ObjectView[];
  readonly objectCount: number;
  readonly stdout: string;
  readonly stderr: string;
}

interface InstructionCount extends Position {
  readonly opcode: string;
  readonly count: number;
}

const MAX_FRAMES = 64;
const MAX_OBJECTS = 256;
const MAX_BYTES = 256;

function positionOf(value: Value): Position {
  return { valueId: value.id, sourceOffset: 'sourceOffset' in value ? value.sourceOffset : -1 };
}

export function inspect(machine: Machine): Snapshot {
  const stack = [frameView(machine, machine.frame, machine.instruction)];
  for (let frame = machine.frame.caller; frame; frame = frame.caller) {
    if (stack.length === MAX_FRAMES) break;
    stack.push(frameView(machine, frame, frame.instruction));
  }
  const objects = [...machine.memory.objects].filter(({ kind }) => kind !== 'function');
  return {
    steps: machine.steps,
    outcome: machine.outcome && outcomeView(machine, machine.outcome),
    stack,
    depth: machine.depth,
    objects: objects.slice(-MAX_OBJECTS).map((object) => objectView(machine, object)),
    objectCount: objects.length,
    stdout: textOfBytes(machine.output.stdout),
    stderr: textOfBytes(machine.output.stderr),
  };
}

/** Each instruction that has run, and how often. */
export function instructionCounts(machine: Machine): InstructionCount[] {
  return [...machine.counts].flatMap(([code, counts]) =>
    code.instructions.flatMap((inst, at) => {
      return counts[at] === 0
        ? []
        : { ...positionOf(inst), opcode: inst.opcode, count: counts[at] };
    }),
  );
}

export function outcomeView(machine: Machine, outcome: Outcome): OutcomeView {
  const at = positionOf(machine.instruction);
  const blame = (poison: Poison | undefined): OutcomeView['poison'] =>
    poison && {
      text: explainPoison(machine, poison),
      at: poison.origin && positionOf(poison.origin),
    };
  if (outcome.kind !== 'returned') {
    const poison = outcome.kind === 'undefined' ? blame(outcome.poison) : undefined;
    return { kind: outcome.kind, text: outcome.message, at, poison };
  }
  const { kind, value } = outcome;
  if (value === undefined) return { kind, text: 'void', at };
  const text = showValue(machine, value, machine.fn.functionType.result);
  return { kind, text, at, poison: blame(scalarsOf(value).find((one) => one instanceof Poison)) };
}

function frameView(machine: Machine, { code, values }: Frame, at: Instruction): FrameView {
  const views = [...code.fn.args, ...code.instructions].flatMap((local): ValueView[] => {
    const value = values[code.slotOf(local)];
    if (value === undefined) return [];
    const [name, text] = [machine.labels.of(local), showValue(machine, value, local.type)];
    const poison = value instanceof Poison ? explainPoison(machine, value) : undefined;
    return [{ ...positionOf(local), name, text, poison }];
  });
  return { functionName: machine.labels.of(code.fn), at: positionOf(at), values: views };
}

function objectView(machine: Machine, object: MemoryObject): ObjectView {
  const { id, kind, size, cells, marks } = object;
  const bytes = Array.from(cells.subarray(0, MAX_BYTES), (cell, at) => {
    if (marks?.[at] instanceof Poison) return 'poison';
    return cell & UNDEF_CELL ? 'undef' : cell;
  });
  const address = `0x${object.address.toString(16)}`;
  const isLive = object.state === 'live';
  return { id, name: machine.nameOf(object), kind, address, size, isLive, bytes };
}
