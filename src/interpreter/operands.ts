/** How a compiled instruction gets at its operands and its successors. */
import type { BasicBlock } from '../core/ir/block';
import type { Value } from '../core/ir/values';
import { present } from '../core/support/invariant';
import type { Code, Frame } from './frame';
import type { Machine } from './machine';
import type { RuntimeValue } from './values';

export type Reader<T = RuntimeValue> = (machine: Machine, frame: Frame) => T;

export function readerOf(value: Value, code: Code): Reader {
  if (value.kind === 'instruction' || value.kind === 'argument') {
    const slot = code.slotOf(value);
    // The verifier has seen to it that a definition runs before its uses.
    return (_, frame) => frame.values[slot] as RuntimeValue;
  }
  if (value.kind === 'int') {
    const bits = value.value;
    return () => bits;
  }
  return (machine) => machine.globals.valueOf(value);
}

export function listReader(values: readonly Value[], code: Code): Reader<RuntimeValue[]> {
  const readers = values.map((value) => readerOf(value, code));
  const [first, second] = readers;
  if (readers.length === 1) return (machine, frame) => [first(machine, frame)];
  if (readers.length === 2) return (m, frame) => [first(m, frame), second(m, frame)];
  return (machine, frame) => readers.map((read) => read(machine, frame));
}

/** Follows an edge. All phis read their values now, so none sees the new value of another. */
export function jumpAlong(from: BasicBlock, to: BasicBlock, code: Code): Reader<void> {
  const position = code.slotOf(present(to.first, 'the first instruction of a block'));
  const values = to.phis.map((phi) => phi.valueFrom(from));
  const readIncoming = values.length > 0 ? listReader(values, code) : undefined;
  return (machine, frame) => {
    if (readIncoming) frame.incoming = readIncoming(machine, frame);
    frame.cameFrom = from;
    frame.next = position;
  };
}
