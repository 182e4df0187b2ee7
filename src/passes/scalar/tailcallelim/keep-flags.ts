/**
 * Which flags of an accumulator stay true once its operations run in the opposite order.
 *
 * The recursion computes `t1 + (t2 + (... + base))` and the loop `((t1 + t2) + ...) + base`. If the
 * recursion gives poison, the loop may give anything. Otherwise no step of it wrapped, so the exact
 * total fits the type. The loop does not wrap either if each of its partial results lies between
 * the identity and that total, which is so when every term, `base` too, pushes the same way:
 *
 *   add nuw: always              add nsw: all are >= 0, or all are <= 0
 *   mul nuw: none is 0           mul nsw: all are > 0
 *
 * `or disjoint` says that no two terms share a bit, which does not depend on their order.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import { queryAt } from '../../../core/analysis/values/query';
import { valueRange } from '../../../core/analysis/values/value-range';
import type { BasicBlock } from '../../../core/ir/block';
import { Flag, POISON_FLAGS } from '../../../core/ir/flags';
import { is, isBinary, type Instruction } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { IntegerRange, type Interval } from '../../../core/numeric/range';
type Term = readonly [value: Value, at: Instruction];

/** A set of numbers, and the operations that cannot lead out of it unless they give poison. */
interface Sign {
  readonly predicate: IntegerPredicate;
  readonly closedUnder: readonly string[];
  readonly flag: number;
}

const SIGNS: Readonly<Partial<Record<string, readonly Sign[]>>> = {
  add: [
    { flag: Flag.nsw, predicate: 'sge', closedUnder: ['add', 'mul'] },
    { flag: Flag.nsw, predicate: 'sle', closedUnder: ['add'] },
  ],
  mul: [
    { flag: Flag.nsw, predicate: 'sgt', closedUnder: ['add', 'mul'] },
    { flag: Flag.nuw, predicate: 'ne', closedUnder: ['add', 'mul'] },
  ],
};

/** The flags to drop. Ask before the function is made a loop. */
export function flagsLostByReordering(accumulator: Instruction): number {
  const { opcode, fn, flags } = accumulator;
  // Floats are accumulated only under `reassoc`, which allows the other order outright.
  if (flags === 0 || accumulator.has(Flag.reassoc)) return 0;
  let kept = opcode === 'add' ? Flag.nuw : Flag.disjoint;
  const terms: Term[] = accumulator.operands.map((operand) => [operand, accumulator]);
  for (const { terminator } of fn.blocks) {
    if (is(terminator, 'ret')) terms.push([terminator.operand(0), terminator]);
  }
  for (const sign of SIGNS[opcode] ?? []) {
    if (accumulator.has(sign.flag) && allHaveSign(terms, sign)) kept |= sign.flag;
  }
  return flags & POISON_FLAGS & ~kept;
}

/**
 * The terms include all that the function returns. So by induction on the depth of the recursion,
 * what it gets back from calling itself may be taken to have the sign.
 */
function allHaveSign(terms: readonly Term[], { predicate, closedUnder, flag }: Sign): boolean {
  const pending = [...terms];
  const opened = new Set<Value>();
  for (const [value, at] of pending) {
    if (is(value, 'call') && value.calledFunction === at.fn) continue;
    const wanted = IntegerRange.where(predicate, 0n, scalarWidth(value.type));
    if (opened.has(value) || wanted.contains(rangeAt(value, at))) continue;
    opened.add(value);
    if (is(value, 'phi')) {
      for (const entry of value.incoming) pending.push([entry.value, entry.block.terminator]);
    } else if (is(value, 'select')) {
      pending.push([value.trueValue, value], [value.falseValue, value]);
    } else if (isBinary(value) && closedUnder.includes(value.opcode) && value.has(flag)) {
      pending.push([value.left, value], [value.right, value]);
    } else {
      return false;
    }
  }
  return true;
}

const MAX_GUARDS = 16;

/** The value's range, narrowed by the branches on the only way to `at`. */
function rangeAt(value: Value, at: Instruction): IntegerRange {
  let range = valueRange(value, queryAt(at), 'signed');
  let { block } = at;
  for (let steps = 0; steps < MAX_GUARDS; steps++) {
    const source = block.uniquePredecessor;
    if (!source) break;
    range = range.intersect(rangeOnEdge(value, source.terminator, block));
    block = source;
  }
  return range;
}

function rangeOnEdge(value: Value, exit: Instruction, target: BasicBlock): IntegerRange {
  const width = scalarWidth(value.type);
  if (is(exit, 'switch') && exit.condition === value && exit.defaultBlock !== target) {
    const cases = exit.cases.filter(({ block }) => block === target);
    const points = cases.map(({ value: key }): Interval => [key.value, key.value]);
    return IntegerRange.covering(width, points);
  }
  const test = isConditional(exit) && !exit.block.uniqueSuccessor ? exit.condition : undefined;
  if (!is(test, 'icmp') || test.left !== value || test.right.kind !== 'int') {
    return IntegerRange.full(width);
  }
  const whereTrue = IntegerRange.where(test.details.predicate, test.right.value, width);
  return exit.successors[0] === target ? whereTrue : whereTrue.inverse();
}
