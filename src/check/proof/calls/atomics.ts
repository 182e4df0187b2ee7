/**
 * An atomic access that orders, or a fence, is taken for a call of an unknown function, since other
 * threads have a say in what it does. So both sides must make it, and nothing is forwarded past it.
 */
import { Flag } from '../../../core/ir/flags';
import type { Instruction } from '../../../core/ir/instruction';
import { parseAttributeList } from '../../../core/syntax/intrinsic-declarations';
import type { Execution } from '../execution/execution';
import { Promises } from '../execution/promises';
import { checkAccess } from '../memory/access';
import { usePointer } from '../memory/addresses';
import { isInvariant, tagsOf } from '../memory/tags';
import { sizeOf } from '../memory/values';
import { notCovered } from '../no-proof';
import { constant } from '../terms/term';
import { defined, type Lanes } from '../values/lanes';
import { callOutside } from './outside';

function factsOf(more: string): Promises {
  const fn = `nounwind willreturn nocallback ${more}`;
  return new Promises([parseAttributeList({ fn, result: '', parameters: [] })]);
}

/** A monotonic access says nothing of other addresses. */
const MONOTONIC = factsOf('memory(argmem: readwrite) nofree nosync');
const SYNCHRONIZING = factsOf('');

export function isOrdered({ details: { ordering } }: Instruction): boolean {
  return ordering !== undefined && ordering !== 'unordered';
}

export function encodeOrdered(cx: Execution, inst: Instruction, values: readonly Lanes[]): Lanes {
  const { opcode, details, flags, operands } = inst;
  if (flags & Flag.volatile) notCovered('volatile atomic accesses');
  if (opcode !== 'fence') checkLocation(cx, inst, values);
  const { keys } = cx.setting;
  const types = operands.map(({ type }) => type);
  const signature = [inst.type, ...types].map((type) => keys.ofType(type));
  const isMonotonic = [details.ordering, details.failureOrdering ?? 'monotonic'].every(
    (ordering) => ordering === 'monotonic',
  );
  const facts = isMonotonic ? MONOTONIC : SYNCHRONIZING;
  const callee = {
    identity: `${opcode} ${flags} ${keys.ofDetails(details)} ${signature.join()}`,
    name: opcode,
    pointer: defined(constant(0, 1)),
    facts,
    promises: facts,
  };
  return callOutside(cx, inst, callee, { values, types, copied: new Map(), hidden: [] }).lanes;
}

function checkLocation(cx: Execution, inst: Instruction, values: readonly Lanes[]): void {
  const { opcode, details } = inst;
  const index = opcode === 'store' ? 1 : 0;
  const pointer = usePointer(cx, values[index][0], inst.operand(index).type);
  const { type } = opcode === 'load' ? inst : inst.operand(1 - index);
  const size = constant(sizeOf(cx, type), pointer.address.width);
  // A `cmpxchg` that fails writes nothing.
  const isWrite = opcode === 'store' || opcode === 'atomicrmw';
  if (isInvariant(inst)) notCovered('an ordered load that is invariant');
  checkAccess(cx, pointer, size, details.align ?? 1, isWrite, tagsOf(cx, inst));
}
