/** Reads a tree of one operation as a list of terms, and writes a list back as a tree. */
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { queryAnywhere } from '../../../core/analysis/values/query';
import { poison } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { debugUsers } from '../../../core/ir/debug-record';
import { insert, move, setFlags, setOperand, swapOperands } from '../../../core/ir/edit';
import { FAST_MATH, Flag, NO_WRAP } from '../../../core/ir/flags';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { negationToProduct } from './canonicalize';
import { allowsRegrouping, familyOf, isFloat, isInner, negatedValue } from './forms';
import type { State } from './state';

export interface Tree {
  readonly root: BinaryInstruction;
  /** Equal terms stand next to each other. */
  readonly terms: readonly Value[];
  /** The flags that hold however the terms are grouped. */
  readonly flags: number;
}

/** `whole` is taken as one term, even if it could be opened up. */
export function readTree(root: BinaryInstruction, state: State, whole?: Value): Tree {
  const family = familyOf(root);
  const counts = new Map<Value, number>();
  let flags = root.flags;
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    flags &= node.flags;
    for (const operand of node.operands) {
      const canOpen = operand !== whole && operand.kind === 'instruction' && operand.hasOneUse;
      const negated =
        canOpen && family === 'mul' && allowsRegrouping(operand) && negatedValue(operand);
      if (canOpen && negated) waiting.push(negationToProduct(operand, negated, state));
      else if (canOpen && isInner(operand, family)) waiting.push(operand);
      else counts.set(operand, (counts.get(operand) ?? 0) + 1);
    }
  }
  const terms = [...counts].flatMap(([term, count]) => Array<Value>(count).fill(term));
  return { root, terms, flags: isFloat(root) ? root.flags : lastingFlags(root, terms, flags) };
}

/** If no step overflows and no term can bring the total back down, no other order overflows. */
function lastingFlags(root: BinaryInstruction, terms: readonly Value[], flags: number): number {
  if (!(flags & NO_WRAP)) return flags;
  const query = queryAnywhere(root.fn.module.layout);
  if (root.opcode === 'mul' && !terms.every((term) => isKnownNonZero(term, query))) return 0;
  if (flags & Flag.nuw) return flags;
  return terms.every((term) => isKnownNonNegative(term, query)) ? flags : 0;
}

/** Whether it is already `((... op terms[2]) op terms[1]) op terms[0]`, as `writeTree` has it. */
export function isWrittenAs(root: BinaryInstruction, terms: readonly Value[]): boolean {
  let node = root;
  for (const term of terms.slice(0, -2)) {
    const { left, right } = node;
    if (right !== term || !isInner(left, familyOf(root))) return false;
    node = left;
  }
  return node.left === terms.at(-2) && node.right === terms.at(-1);
}

/** Rebuilds the tree from its own instructions, so that the last two terms are combined first. */
export function writeTree({ root, flags }: Tree, terms: readonly Value[], { again }: State): void {
  const leaves = new Set(terms);
  const isNode = (value: Value): value is BinaryInstruction =>
    isInner(value, familyOf(root)) && !leaves.has(value);
  const spare: BinaryInstruction[] = [];
  /** From the root down; and the places in it of the nodes that have a new operand. */
  const spine = [root];
  const changed: number[] = [];
  const put = (node: BinaryInstruction, index: number, value: Value): void => {
    const old = node.operand(index);
    if (old === value) return;
    if (isNode(old)) spare.push(old);
    setOperand(node, index, value);
    changed.push(spine.length - 1);
  };

  let node = root;
  for (const term of terms.slice(0, -2)) {
    if (node.right !== term && node.left === term) swapOperands(node);
    put(node, 1, term);
    const below = isNode(node.left) ? node.left : (spare.pop() ?? newNode(root));
    put(node, 0, below);
    spine.push((node = below));
  }
  const [left, right] = terms.slice(-2);
  if (left !== right && node.left === right && node.right === left) swapOperands(node);
  put(node, 0, left);
  put(node, 1, right);

  for (let at = changed.at(-1) ?? -1; at >= 0; at--) {
    if (at >= changed[0]) setFlags(spine[at], flags);
    // It computes something else now, so it no longer stands for any variable of the source.
    if (at > changed[0]) forgetInDebugInfo(spine[at]);
    if (at > 0) move(spine[at], root);
  }
  for (const unused of spare.toReversed()) again.add(unused);
}

function newNode(root: BinaryInstruction): BinaryInstruction {
  const blank = poison(root.type);
  return insert(createBinary(root.opcode, blank, blank, root.flags & FAST_MATH), root);
}

function forgetInDebugInfo(inst: BinaryInstruction): void {
  for (const record of debugUsers(inst)) {
    for (const mention of record.locations) {
      if (mention.kind === 'value') mention.retarget(poison(mention.value.type));
    }
  }
}
