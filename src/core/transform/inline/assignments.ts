/** With assignment tracking, a write in the copy to a variable of the caller's gets its `#dbg_assign`. */
import { baseAndOffset } from '../../analysis/pointers';
import { isNullValue, poison } from '../../ir/constants';
import { debugExpression } from '../../ir/debug-expression';
import { debugNode, nodeField, variableSize } from '../../ir/debug-nodes';
import { DebugRecord, debugUsers } from '../../ir/debug-record';
import { addDebugRecords, setMetadata } from '../../ir/edit';
import { is, type CallLike, type Instruction } from '../../ir/instruction';
import { isMemoryIntrinsic, isMemset } from '../../ir/memory-operations';
import { moduleFlag } from '../../ir/module-flags';
import { isScalable, sizeInBits } from '../../ir/type-layout';
import { I1 } from '../../ir/types';
import type { Value } from '../../ir/values';
import { present } from '../../support/invariant';
import { fragmentExpression } from '../debug-info/variables';
import { blocksOf, type CopiedBody } from './copy-body';

interface Write {
  readonly address: Value;
  readonly bits: number;
  readonly value: Value;
}

function writeOf(inst: Instruction): Write | undefined {
  if (is(inst, 'store') && !isScalable(inst.value.type)) {
    const { pointer: address, value } = inst;
    return { address, bits: Number(sizeInBits(inst.fn.module.layout, value.type)), value };
  }
  const length = isMemoryIntrinsic(inst) ? inst.operand(2) : undefined;
  if (length?.kind !== 'int') return undefined;
  const value = isMemset(inst) && isNullValue(inst.operand(1)) ? inst.operand(1) : poison(I1);
  return { address: inst.operand(0), bits: 8 * Number(length.value), value };
}

/** The records that tie the slot to the caller's own variables. */
function variablesIn(slot: Value): DebugRecord[] {
  const id = is(slot, 'alloca') ? slot.metadata('DIAssignID') : undefined;
  const records = id ? debugUsers(slot).filter(({ assignId }) => assignId === id) : [];
  return records.filter(({ debugLocation }) => !nodeField(debugLocation, 'inlinedAt'));
}

export function trackAssignments({ args, fn: { module } }: CallLike, body: CopiedBody): void {
  if (!moduleFlag(module, 'debug-info-assignment-tracking')?.integerAt(2)) return;
  const pointers = args.filter(({ type }) => type.kind === 'pointer');
  const slots = pointers.map((pointer) => baseAndOffset(module.layout, pointer).base);
  const variables = new Map(slots.map((slot) => [slot, variablesIn(slot)]));
  for (const inst of blocksOf(body).flatMap((block) => block.instructions)) {
    const write = writeOf(inst);
    if (!write) continue;
    const { base, offset } = baseAndOffset(module.layout, write.address);
    if (offset < 0n) continue;
    for (const declared of variables.get(base) ?? [])
      describe(inst, write, 8 * Number(offset), declared);
  }
}

function describe(inst: Instruction, write: Write, offset: number, declared: DebugRecord): void {
  const { module } = inst.fn;
  const { variable } = declared;
  const whole = variableSize(variable) ?? Infinity;
  const size = Math.min(write.bits, whole - offset);
  const id = inst.metadata('DIAssignID') ?? debugNode(module, 'DIAssignID', {}, true);
  setMetadata(inst, 'DIAssignID', id);
  if (size <= 0) return;
  const empty = debugExpression(module, []);
  const scope = nodeField(declared.debugLocation, 'scope');
  const record = new DebugRecord('assign', {
    variable,
    location: write.value,
    expression: size === whole ? empty : fragmentExpression(module, empty, { offset, size }),
    debugLocation: debugNode(module, 'DILocation', { scope }),
    assignment: { id, address: write.address, addressExpression: empty },
  });
  addDebugRecords(present(inst.next, 'what follows a write'), [record], 'first');
}
