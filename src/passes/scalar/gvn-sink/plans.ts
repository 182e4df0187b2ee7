/**
 * Walks up the predecessors in step. A *row* is the instructions at one distance from their
 * blocks' ends. Each row that can be sunk gives a plan: to sink it, and all the rows below it.
 */
import type { BasicBlock } from '../../../core/ir/block';
import { callHas } from '../../../core/ir/effects';
import { is, isCallLike, type Incoming, type Instruction } from '../../../core/ir/instruction';
import { TOKEN } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { canOperandVary } from '../../../core/transform/fixed-operands';
import { isSameOperation } from '../../../core/transform/merge-instructions';
import type { Row } from '../../../core/transform/sinking';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import type { Plan } from './cost';
import { NeededPhis } from './needed-phis';
import type { ValueTable } from './value-table';

export interface Search {
  readonly plans: Plan[];
  /** What stopped the walk, if it was more than running out of matches. */
  readonly obstacle?: Reason;
}

export function findPlans(
  join: BasicBlock,
  sources: readonly BasicBlock[],
  table: ValueTable,
  cx: PassContext<object>,
): Search {
  const plans: Plan[] = [];
  const phis = new NeededPhis(join);
  const originalPhis = phis.count;
  const passed = new Set<Value>();
  let row: Row = sources.map((block) => block.terminator);
  for (;;) {
    const above = row.flatMap((inst) => inst.previous ?? []);
    row = largestMatch(above, table);
    if (row.length < 2) return { plans, obstacle: explainMismatch(above) };
    const blocks = row.map((inst) => inst.block);
    if (row.length < above.length) phis.restrictTo(new Set(blocks));

    const obstacle =
      operationObstacle(row, cx) ??
      userObstacle(row, join, phis, passed) ??
      addOperandPhis(row, phis, cx);
    if (obstacle) return { plans, obstacle };
    for (const inst of row) passed.add(inst);
    plans.push({
      blocks,
      rows: plans.length + 1,
      extraPhis: phis.count - originalPhis,
      leavesSomeOut: blocks.length < sources.length,
    });
  }
}

/** Where two groups are equally large, LLVM takes the one that comes first in its hash table. */
function tieRank(number: number): number {
  return (number * 37) % 64;
}

/** The most instructions that share a number. The blocks of the others drop out of the walk. */
function largestMatch(row: Row, table: ValueTable): Row {
  const groups = new Map<number, Instruction[]>();
  for (const inst of row) {
    addTo(groups, table.numberOf(inst), inst);
  }
  const ranked = [...groups].sort(
    ([a, x], [b, y]) => y.length - x.length || tieRank(a) - tieRank(b),
  );
  return ranked[0]?.[1] ?? [];
}

/** Instructions of one opcode look as if they should match, so say why they do not. */
function explainMismatch([a, b]: Row): Reason | undefined {
  if (!b || a.opcode !== b.opcode || a.opcode === 'phi') return undefined;
  const pair = why`${a} in ${a.block} and ${b} in ${b.block}`;
  if (a.details.ordering) return why`${pair} are atomic`;
  return isSameOperation(a, b)
    ? why`${pair} are not used alike`
    : why`${pair} are different operations`;
}

function operationObstacle(row: Row, cx: PassContext<object>): Reason | undefined {
  const [first] = row;
  const odd = row.find((inst) => !isSameOperation(first, inst));
  if (odd) {
    return why`${first} in ${first.block} and ${odd} in ${odd.block} are different operations`;
  }
  if (first.type === TOKEN) return why`${first} is a token, which cannot pass through a phi`;
  if (row.some((inst) => isCallLike(inst) && callHas(inst, 'convergent'))) {
    const reason = why`${first} is convergent: merged,
      it would work across other threads than it does now`;
    cx.note(why`${reason}. LLVM 22 merges such calls, which is wrong`);
    return reason;
  }
  return undefined;
}

function entriesOf(row: Row, pick: (inst: Instruction) => Value): Incoming[] {
  return row.map((inst) => ({ value: pick(inst), block: inst.block }));
}

/**
 * A phi of exactly this row is no longer needed once the row is one instruction. Any other use is.
 */
function userObstacle(
  row: Row,
  join: BasicBlock,
  phis: NeededPhis,
  passed: ReadonlySet<Value>,
): Reason | undefined {
  phis.remove(entriesOf(row, (inst) => inst));
  const held = row.find((inst) => phis.holds(inst));
  if (held) return why`${held} is needed by a phi that also takes other values`;
  for (const inst of row) {
    const isSunkToo = (user: Instruction): boolean => passed.has(user) && user.block === inst.block;
    const isJoinPhi = (user: Instruction): boolean => is(user, 'phi') && user.block === join;
    const stray = inst.users.find(
      (u) => u.kind === 'instruction' && !isSunkToo(u) && !isJoinPhi(u),
    );
    if (stray) return why`${inst} is also used by ${stray}`;
  }
  return undefined;
}

/** Each operand that differs along the row needs a phi. */
function addOperandPhis(row: Row, phis: NeededPhis, cx: PassContext<object>): Reason | undefined {
  const [first] = row;
  for (let index = 0; index < first.operandCount; index++) {
    const entries = entriesOf(row, (inst) => inst.operand(index));
    const values = [...new Set(entries.map(({ value }) => value))];
    if (values.length === 1) continue;
    const isCallee = isCallLike(first) && index === first.operandCount - 1;
    if (isCallee && values.some(isConstant) && !phis.has(entries)) {
      return why`a phi of ${values} would turn direct calls into an indirect one`;
    }
    if (!row.every((inst) => canOperandVary(inst, index))) {
      const reason = why`${values} differ, and that operand of ${first} cannot be a phi`;
      const isThreadLocal = isCallLike(first) && first.intrinsic === 'llvm.threadlocal.address';
      if (isThreadLocal) cx.note(why`${reason}; LLVM 22 makes one, which is invalid IR`);
      return reason;
    }
    phis.add(entries);
  }
  return undefined;
}
