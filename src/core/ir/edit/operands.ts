/** Changing operands, the entries of phis and the cases of switches. */
import type { BasicBlock } from '../block';
import type { ConstantInt } from '../constants';
import { NONE, type Instruction, type Phi, type Switch } from '../instruction';
import { positionsOfKey, setKey } from '../key-positions';
import { noteEdgeChange, reportDroppedOperand, reportEdge, reportEdit } from '../listeners';
import { relinkUse, unlinkUse, Use } from '../use';
import { isGlobal, type Value } from '../values';
import { writable } from '../writable';

/** Points one use, by an instruction or a global, at another value. */
export function setUse(use: Use, value: Value): void {
  const { user, value: old } = use;
  reportEdge(use, -1);
  relinkUse(use, value);
  reportEdge(use, 1);
  if (old !== value) reportDroppedOperand(user, old);
  if (user.kind === 'instruction' || isGlobal(user)) reportEdit('changed', user);
}

export function setOperand(inst: Instruction, index: number, value: Value): void {
  setUse(inst.operandUses[index], value);
}

/** Replaces each operand that is `from`. */
export function replaceOperand(inst: Instruction, from: Value, to: Value): void {
  for (const use of inst.operandUses) if (use.value === from) setUse(use, to);
}

/** Exchanges two operands. Each value keeps its place in its use list. */
export function swapOperands(inst: Instruction, first = 0, second = 1): void {
  const uses = inst.operandUses as Use[];
  [uses[first], uses[second]] = [uses[second], uses[first]];
  writable(uses[first]).index = first;
  writable(uses[second]).index = second;
  if (uses[first].value.kind === 'block') noteEdgeChange(inst.parent?.parent);
  reportEdit('changed', inst);
}

/** Adds a destination to an `indirectbr`, or a clause to a `landingpad`. */
function appendOperand(inst: Instruction, value: Value): void {
  const use = new Use(inst, inst.operandCount, value);
  (inst.operandUses as Use[]).push(use);
  reportEdge(use, 1);
  reportEdit('changed', inst);
}

/** The last operand takes the place of the removed one. */
export function removeOperand(inst: Instruction, index: number): void {
  const uses = inst.operandUses as Use[];
  const last = uses[uses.length - 1];
  const old = uses[index].value;
  reportEdge(uses[index], -1);
  if (index !== last.index) relinkUse(uses[index], last.value);
  unlinkUse(last);
  uses.pop();
  reportDroppedOperand(inst, old);
  reportEdit('changed', inst);
}

function keysOf(inst: Phi | Switch): (BasicBlock | ConstantInt)[] {
  if (inst.keys === NONE) writable(inst).keys = [];
  return inst.keys as (BasicBlock | ConstantInt)[];
}

function removeEntry(inst: Phi | Switch, index: number): void {
  const keys = keysOf(inst);
  removeOperand(inst, inst.operandCount - keys.length + index);
  setKey(keys, index, keys[keys.length - 1]);
  keys.pop();
}

export function addIncoming(phi: Phi, value: Value, block: BasicBlock): void {
  setKey(keysOf(phi), phi.keys.length, block);
  appendOperand(phi, value);
}

/** The last entry moves into the gap: `[e, a, b, c]` without `e` is `[c, a, b]`. */
export function removeIncoming(phi: Phi, index: number): void {
  removeEntry(phi, index);
}

export function setIncomingBlock(phi: Phi, index: number, block: BasicBlock): void {
  setKey(keysOf(phi), index, block);
  reportEdit('changed', phi);
}

/** Makes the phis of `block` take from `to` what they took from `from`. */
export function renamePredecessor(block: BasicBlock, from: BasicBlock, to: BasicBlock): void {
  for (const phi of block.phis) {
    for (const at of positionsOfKey(phi.keys, from)) setIncomingBlock(phi, at, to);
  }
}

export function addCase(inst: Switch, value: ConstantInt, block: BasicBlock): void {
  setKey(keysOf(inst), inst.keys.length, value);
  appendOperand(inst, block);
}

/** The last case moves into the gap. */
export function removeCase(inst: Switch, index: number): void {
  removeEntry(inst, index);
}

export function setCaseValue(inst: Switch, index: number, value: ConstantInt): void {
  setKey(keysOf(inst), index, value);
  reportEdit('changed', inst);
}
