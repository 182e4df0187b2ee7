/** Splits the caller at the call, puts a copy of the callee's blocks between, and joins them up. */
import { reversePostorder } from '../../core/analysis/graph-order';
import { BasicBlock } from '../../core/ir/block';
import { poison } from '../../core/ir/constants';
import { copyInstruction, createJump, createPhi } from '../../core/ir/create';
import { readLocation, withFields } from '../../core/ir/debug-nodes';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  move,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  setDetails,
  setName,
  setOperand,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { is, type CallLike, type Instruction } from '../../core/ir/instruction';
import type { MDNode } from '../../core/ir/metadata';
import { VOID } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import {
  mergeablePredecessor,
  mergeIntoPredecessor,
  replaceTerminator,
  splitBlock,
} from '../../core/transform/blocks';

/** These speak of one call of the callee, and would be wrong across two copies of it. */
const PER_CALL_METADATA = [
  'alias.scope',
  'noalias',
  'llvm.access.group',
  'llvm.loop',
  'DIAssignID',
];

const inlinedName = ({ name }: Value): string => (name === '' ? '' : `${name}.i`);

/** The callee's location, marked as reached through the call. */
function inlinedLocation(
  location: MDNode | undefined,
  call: CallLike,
  site: MDNode | undefined,
): MDNode | undefined {
  if (!location || !site) return call.debugLocation;
  const outer = readLocation(location).inlinedAt;
  const inlinedAt = outer ? inlinedLocation(outer, call, site) : site;
  return withFields(call.fn.module, location, { inlinedAt: inlinedAt ?? null });
}

/** Copies the reachable blocks in front of `next`, and gives the copy of each value. */
function copyBody(call: CallLike, callee: IRFunction, next: BasicBlock): Map<Value, Value> {
  const { fn, debugLocation } = call;
  const site = debugLocation && withFields(fn.module, debugLocation, {}, true);
  const copies = new Map<Value, Value>(callee.args.map((arg) => [arg, call.operand(arg.index)]));
  const reachable = new Set(reversePostorder(callee));
  const blocks = callee.blocks.filter((block) => reachable.has(block));
  for (const block of blocks) {
    const blockCopy = insertBlock(new BasicBlock(inlinedName(block)), fn, next);
    copies.set(block, blockCopy);
    for (const inst of block.instructions) {
      const copy = is(inst, 'phi') ? createPhi(inst.type, [], inst.flags) : copyInstruction(inst);
      setName(insert(copy, blockCopy), inlinedName(inst));
      setDebugLocation(copy, inlinedLocation(inst.debugLocation, call, site));
      setAttachments(
        copy,
        copy.attachments.filter(({ kind }) => !PER_CALL_METADATA.includes(kind)),
      );
      // The copy may be handed the caller's allocas, unless the call itself was known not to be.
      if (copy.details.tail === 'tail' && call.details.tail !== 'tail')
        setDetails(copy, { tail: '' });
      copies.set(inst, copy);
    }
  }
  for (const inst of blocks.flatMap((block) => block.instructions)) connect(inst, copies);
  return copies;
}

/** Makes an instruction's copy use the copies of its operands. */
function connect(inst: Instruction, copies: ReadonlyMap<Value, Value>): void {
  const copy = copies.get(inst);
  if (copy?.kind !== 'instruction') return;
  if (is(inst, 'phi') && is(copy, 'phi')) {
    for (const { value, block } of inst.incoming) {
      const source = copies.get(block);
      if (source?.kind === 'block') addIncoming(copy, copies.get(value) ?? value, source);
    }
  } else {
    inst.operands.forEach((operand, index) =>
      setOperand(copy, index, copies.get(operand) ?? operand),
    );
  }
}

/** Gives the instructions that it added. */
export function inlineCall(call: CallLike, callee: IRFunction): Instruction[] {
  const { block: head, fn } = call;
  const tail = splitBlock(call, `${callee.name}.exit`);
  const copies = [...copyBody(call, callee, tail).values()].slice(callee.args.length);
  const added = copies.filter((copy) => copy.kind === 'instruction');
  const start = added[0].block;
  replaceTerminator(head, createJump(start));

  // In the entry block an alloca is made once, even if the call was in a loop.
  const top = fn.entry.firstNonPhi;
  for (const inst of added) if (inst.opcode === 'alloca') move(inst, top);

  const returns = added.filter((inst) => inst.opcode === 'ret');
  if (call.type !== VOID) {
    const results = returns.map((ret) => ({ value: ret.operand(0), block: ret.block }));
    const merged = results.length > 1 ? insert(createPhi(call.type, results), call) : undefined;
    if (merged) setName(merged, call.name);
    replaceAllUses(call, merged ?? results[0]?.value ?? poison(call.type));
  }
  for (const ret of returns) replaceTerminator(ret.block, createJump(tail));
  erase(call);

  for (const block of [tail, start]) {
    const predecessor = mergeablePredecessor(block);
    if (predecessor) mergeIntoPredecessor(block, predecessor);
  }
  return added;
}
