/**
 * Sparse conditional constant propagation (Wegman and Zadeck), widened to ranges of integers.
 *
 *   loop:                                           loop:
 *     %x = phi i32 [ 1, %entry ], [ %y, %loop ]
 *     %y = mul i32 %x, %x                      =>
 *     br i1 %again, label %loop, label %exit          br i1 %again, label %loop, label %exit
 *   exit:                                           exit:
 *     ret i32 %y                                      ret i32 1
 *
 * Folding one instruction at a time could not show this: `%x` and `%y` each wait for the other.
 */
import { constantAggregate, undef, type Constant } from '../../core/ir/constants';
import { erase, replaceAllUses } from '../../core/ir/edit';
import { isCallLike, type Instruction, type Phi } from '../../core/ir/instruction';
import { memberType, scalarWidth, VOID } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { IntegerRange } from '../../core/numeric/range';
import { wouldBeDeadIfUnused } from '../../core/transform/dead-code';
import { definePass, type PassContext } from '../pass';
import { why, type Reason } from '../reason';
import { constantOf, isPending, rangeOf } from './lattice';
import { prune } from './prune';
import { fieldsOf, Solver } from './solver';
import { describeResult, useRanges } from './use-ranges';

export const sccp = definePass({
  name: 'sccp',
  summary: 'Propagate constants and ranges along the branches that can be taken',
  whenIdle: 'no value is a constant, and every branch can go each way',
  run(fn, cx) {
    const solver = new Solver(fn);
    const known = new Set<Value>(fn.instructions);
    const ranges = (value: Value): IntegerRange => {
      const isNew = value.kind === 'instruction' && !known.has(value);
      return isNew
        ? IntegerRange.full(scalarWidth(value.type))
        : rangeOf(solver.beliefOf(value), value.type);
    };
    for (const inst of fn.instructions) {
      if (inst.type === VOID || !solver.canRun(inst.block)) continue;
      const constant = constantFor(inst, solver);
      if (constant) replaceByConstant(inst, constant, solver, cx);
      else if (inst.opcode === 'phi') explainPhi(inst, solver, cx);
      else useRanges(inst, ranges, cx);
    }
    prune(fn, solver, cx);
    describeResult(fn, solver.returned, cx);
  },
});

function constantFor(inst: Instruction, solver: Solver): Constant | undefined {
  const { type } = inst;
  // What these calls return has to be handed on as it is.
  if (isCallLike(inst) && !wouldBeDeadIfUnused(inst)) {
    const { tail, bundles } = inst.details;
    if (tail === 'musttail' || bundles.some(({ tag }) => tag === 'clang.arc.attachedcall'))
      return undefined;
  }
  const fields = fieldsOf(type).map((field) => {
    const belief = solver.beliefOf(inst, field);
    const fieldType = (type.kind === 'struct' && memberType(type, field)) || type;
    return isPending(belief) ? undef(fieldType) : constantOf(belief, fieldType);
  });
  if (!fields.every((field) => field !== undefined)) return undefined;
  return type.kind === 'struct' ? constantAggregate(type, fields) : fields[0];
}

function replaceByConstant(
  inst: Instruction,
  constant: Constant,
  solver: Solver,
  cx: PassContext<unknown>,
): void {
  const isRemovable = wouldBeDeadIfUnused(inst);
  if (!isRemovable && !inst.hasUses) return;
  cx.rewrite(why`${inst} is always ${constant}${evidenceFor(inst, solver)}`, () => {
    replaceAllUses(inst, constant);
    if (isRemovable) erase(inst);
  });
}

function evidenceFor(inst: Instruction, solver: Solver): Reason {
  if (inst.opcode === 'phi') {
    const dead = inst.incomingBlocks.filter((block) => !solver.canTake(block, inst.block));
    return dead.length > 0 ? why`, because control never comes from ${dead}` : why`, on every path`;
  }
  for (const operand of inst.operands.filter((value) => !isConstant(value))) {
    const belief = solver.beliefOf(operand);
    if (belief.kind === 'range') return why`, because ${operand} is ${belief.range.toString()}`;
    if (belief.kind === 'non-null') return why`, because ${operand} is never null`;
  }
  return inst.operands.every(isConstant) ? why`, because its operands are constants` : why``;
}

/** A phi is where a constant is usually lost. */
function explainPhi(phi: Phi, solver: Solver, cx: PassContext<unknown>): void {
  const live = phi.incoming.filter(({ block }) => solver.canTake(block, phi.block));
  const first = live.find(({ value }) => isConstant(value));
  const other = live.find(({ value }) => value !== first?.value && value !== phi);
  if (!first || !other) return;
  cx.missed(
    why`${phi} is not a constant: it is ${first.value} from ${first.block}, but ${other.value} from ${other.block}`,
  );
}
