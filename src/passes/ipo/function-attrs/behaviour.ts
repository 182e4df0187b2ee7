/** What the functions never do: throw, free, synchronize, recurse, return or run for ever. */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import { depthFirstSearch } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import { setFunctionAttributes } from '../../../core/ir/edit';
import { callHas, isUnorderedAccess, mayThrow, willReturn } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { Access, declaredEffects } from '../../../core/ir/memory-effects';
import { isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import { why } from '../../reason';
import { findInstruction, onlyReadsMemory, type Group } from './group';

/** An attribute that holds of the whole group, unless one instruction of a member breaks it. */
interface Guarantee {
  readonly name: string;
  readonly verb: string;
  readonly isBrokenBy: (inst: Instruction) => boolean;
  readonly isImplied?: (fn: IRFunction) => boolean;
}

const GUARANTEES: readonly Guarantee[] = [
  { name: 'nounwind', verb: 'throw', isBrokenBy: mayUnwind },
  {
    name: 'nofree',
    verb: 'free memory',
    isBrokenBy: (inst) => isCallLike(inst) && !callHas(inst, 'nofree'),
    isImplied: onlyReadsMemory,
  },
  { name: 'nosync', verb: 'synchronize with another thread', isBrokenBy: maySynchronize },
];

/** The unwinder first searches the stack for a handler, and in that search it passes a cleanup. */
function mayUnwind(inst: Instruction): boolean {
  if (is(inst, 'invoke') && inst.successors[1].firstNonPhi.has(Flag.cleanup)) return true;
  return inst.opcode === 'cleanuppad' || mayThrow(inst);
}

function maySynchronize(inst: Instruction): boolean {
  if (isVolatile(inst)) return true;
  if (isCallLike(inst)) return !callHas(inst, 'nosync') && !isMemoryIntrinsic(inst);
  if (is(inst, 'load') || is(inst, 'store')) return !isUnorderedAccess(inst);
  if (is(inst, 'fence')) return inst.details.syncScope !== 'singlethread';
  return is(inst, 'cmpxchg') || is(inst, 'atomicrmw');
}

export function inferGuarantees(group: Group): void {
  for (const { name, verb, isBrokenBy, isImplied } of GUARANTEES) {
    const open = group.members.filter((fn) => !fn.attributes.fn.has(name) && !isImplied?.(fn));
    if (!open.every(isExactDefinition)) continue;
    const breaks = (inst: Instruction): boolean => isBrokenBy(inst) && !group.callsMember(inst);
    const culprit = open.reduce<Instruction | undefined>((found, fn) => {
      return found ?? findInstruction(fn, breaks);
    }, undefined);
    if (culprit) group.cx.missed(why`${culprit.fn} is not ${name}: ${culprit} may ${verb}`);
    else for (const fn of open) group.markFunction(fn, { name }, `nothing in it can ${verb}`);
  }
}

export function dropConvergent(group: Group): void {
  const marked = group.members.filter((fn) => fn.attributes.fn.has('convergent'));
  const needsIt = (inst: Instruction): boolean =>
    isCallLike(inst) && callHas(inst, 'convergent') && !group.callsMember(inst);
  if (marked.some((fn) => findInstruction(fn, needsIt))) return;
  for (const fn of marked) {
    const attributes = fn.attributes.withFunction(fn.attributes.fn.without('convergent'));
    const reason = why`${fn} need not be convergent: it calls nothing that is`;
    group.cx.rewrite(reason, () => setFunctionAttributes(fn, attributes));
  }
}

function makesCall(block: BasicBlock, attribute: string): boolean {
  return block.instructions.some((inst) => isCallLike(inst) && callHas(inst, attribute));
}

export function inferHowItEnds(group: Group): void {
  for (const fn of group.exactMembers) {
    const { fn: attributes } = fn.attributes;
    if (attributes.has('noreturn') || canReturn(fn)) continue;
    group.markFunction(fn, { name: 'noreturn' }, 'no path reaches a ret');
  }
  for (const fn of group.exactMembers) {
    const { fn: attributes } = fn.attributes;
    if (attributes.has('cold') || attributes.has('hot') || !isColdOnEveryPath(fn)) continue;
    group.markFunction(fn, { name: 'cold' }, 'every path makes a cold call');
  }
  for (const fn of group.exactMembers) {
    const because = fn.attributes.fn.has('willreturn') ? undefined : whyItEnds(fn);
    if (because) group.markFunction(fn, { name: 'willreturn' }, because);
  }
}

function canReturn(fn: IRFunction): boolean {
  const { preorder } = depthFirstSearch(fn.entry, (block) => block.successors);
  return preorder.some((block) => is(block.terminator, 'ret') && !makesCall(block, 'noreturn'));
}

/** It gives up where two paths meet before the cold call, since that may be a loop. */
function isColdOnEveryPath(fn: IRFunction): boolean {
  const isCold = new Map([[fn.entry, false]]);
  const pending = [fn.entry];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (makesCall(block, 'cold')) {
      isCold.set(block, true);
      continue;
    }
    if (block.successors.length === 0) return false;
    for (const next of block.successors) {
      if (isCold.get(next) === false) return false;
      if (isCold.has(next)) continue;
      isCold.set(next, false);
      pending.push(next);
    }
  }
  return true;
}

function whyItEnds(fn: IRFunction): string | undefined {
  if (fn.attributes.fn.has('mustprogress') && onlyReadsMemory(fn)) {
    return 'it must make progress, and without a side effect it can only do so by ending';
  }
  if (findInstruction(fn, (inst) => !willReturn(inst)) || hasCycle(fn)) return undefined;
  return 'it has no loop, and each call in it is sure to end';
}

function hasCycle(fn: IRFunction): boolean {
  const finished = new Set<BasicBlock>();
  for (const block of depthFirstSearch(fn.entry, (from) => from.successors).postorder) {
    if (block.successors.some((next) => !finished.has(next))) return true;
    finished.add(block);
  }
  return false;
}

export function inferNoRecurse(group: Group): void {
  const [fn, other] = group.members;
  if (other || !isExactDefinition(fn) || fn.attributes.fn.has('norecurse')) return;
  const mayComeBack = (inst: Instruction): boolean => {
    if (!isCallLike(inst)) return false;
    const callee = inst.calledFunction;
    if (!callee || callee === fn) return true;
    const { fn: attributes } = callee.attributes;
    return !attributes.has('norecurse') && !(callee.isDeclaration && attributes.has('nocallback'));
  };
  if (findInstruction(fn, mayComeBack)) return;
  group.markFunction(fn, { name: 'norecurse' }, 'no call in it can lead back to it');
}

/** These follow from the other attributes, and so hold of any definition that has those. */
export function addImplied(fn: IRFunction, group: Group): void {
  const { fn: attributes } = fn.attributes;
  const add = (name: string, holds: boolean, because: string): void => {
    if (holds && !attributes.has(name)) group.markFunction(fn, { name }, because);
  };
  const isPure = declaredEffects(attributes) === Access.none && !attributes.has('convergent');
  add('nosync', isPure, 'it touches no memory');
  add('nofree', onlyReadsMemory(fn), 'it writes no memory');
  add('mustprogress', attributes.has('willreturn'), 'it is sure to end');
}
