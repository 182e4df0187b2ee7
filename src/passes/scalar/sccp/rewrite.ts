/** Rewrites a function by what the solver has found. */
import {
  constantOf,
  isEqualAddress,
  isPending,
  OVERDEFINED,
  type LatticeValue,
} from '../../../core/analysis/lattice/value';
import type { PiNode } from '../../../core/analysis/predicate-info';
import { constantAggregate, undef, type Constant } from '../../../core/ir/constants';
import { erase, replaceAllUses, setUse } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { isCallLike, type Instruction, type Phi } from '../../../core/ir/instruction';
import { memberType, VOID, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { wouldBeDeadIfUnused } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { prune } from './prune';
import { fieldsOf, type Solver } from './solver';
import { mayUseRanges, useRanges } from './use-ranges';

export function applyFindings(fn: IRFunction, solver: Solver, cx: PassContext<unknown>): void {
  const instructions = fn.instructions.filter(
    ({ block, type }) => type !== VOID && solver.canRun(block),
  );
  const stateAt = statesBeforeEdits(instructions, solver);
  replaceTestedValues(fn, solver, cx);
  for (const inst of instructions) {
    const constant = constantFor(inst, solver);
    if (constant) replaceByConstant(inst, constant, evidenceFor(inst, solver), cx);
    else if (inst.opcode === 'phi') explainPhi(inst, solver, cx);
    else if (mayUseRanges(inst)) useRanges(inst, stateAt, cx);
  }
  prune(fn, solver, cx);
}

/** A use keeps its lattice value, even when its value gives way to an equal one. */
function statesBeforeEdits(
  users: readonly Instruction[],
  solver: Solver,
): (use: Use) => LatticeValue {
  const states = new Map<Use, LatticeValue>();
  for (const user of users.filter(mayUseRanges)) {
    for (const use of user.operandUses) {
      if (!isConstant(use.value)) states.set(use, solver.stateAt(use));
    }
  }
  // An instruction that this pass made has no lattice value, unless a test constrains it.
  return (use) => (solver.knows(solver.nameAt(use)) && states.get(use)) || OVERDEFINED;
}

/** Below `if (x == 3)`, `x` is 3. */
function replaceTestedValues(fn: IRFunction, solver: Solver, cx: PassContext<unknown>): void {
  const usesOf = new Map<PiNode, Use[]>();
  for (const [use, pi] of solver.predicateInfoOf(fn).byUse) {
    if (use.user.kind !== 'instruction' || !solver.canRun(use.user.block)) continue;
    addTo(usesOf, pi, use);
  }
  for (const [pi, uses] of usesOf) {
    const { value, test, predicate, bound } = pi;
    const users = [...new Set(uses.map(({ user }) => user))];
    const constant = constantOf(solver.stateOf(pi), value.type);
    if (constant && !constantOf(solver.stateOf(value), value.type)) {
      cx.rewrite(why`After the test in ${test.block}, ${value} is ${constant} for ${users}`, () => {
        for (const use of uses) setUse(use, constant);
      });
    } else if (!constant && predicate === 'eq' && isEqualAddress(solver.stateOf(bound))) {
      const risk = 'it may point just past another object';
      cx.note(
        why`${value} stays, though opt replaces it by the address it was found to equal: ${risk}`,
      );
    }
  }
}

/** What such a call returns has to be handed on as it is. */
export function isResultTied(inst: Instruction): boolean {
  if (!isCallLike(inst)) return false;
  const { tail, bundles } = inst.details;
  if (bundles.some(({ tag }) => tag === 'clang.arc.attachedcall')) return true;
  return tail === 'musttail' && !wouldBeDeadIfUnused(inst);
}

/** The constant that the lattice values of its fields spell, if they do. */
export function constantIn(
  type: Type,
  stateOf: (field: number) => LatticeValue,
): Constant | undefined {
  const fields = fieldsOf(type).map((field) => {
    const state = stateOf(field);
    const fieldType = (type.kind === 'struct' && memberType(type, field)) || type;
    return isPending(state) ? undef(fieldType) : constantOf(state, fieldType);
  });
  if (!fields.every((field) => field !== undefined)) return undefined;
  return type.kind === 'struct' ? constantAggregate(type, fields) : fields[0];
}

function constantFor(inst: Instruction, solver: Solver): Constant | undefined {
  if (solver.stateOf(inst) === OVERDEFINED || isResultTied(inst)) return undefined;
  return constantIn(inst.type, (field) => solver.stateOf(inst, field));
}

function replaceByConstant(
  inst: Instruction,
  constant: Constant,
  evidence: Reason,
  cx: PassContext<unknown>,
): void {
  const isRemovable = inst.opcode === 'load' || wouldBeDeadIfUnused(inst);
  if (!isRemovable && !inst.hasUses) return;
  cx.rewrite(why`${inst} is always ${constant}${evidence}`, () => {
    replaceAllUses(inst, constant);
    if (isRemovable) erase(inst);
  });
}

function evidenceFor(inst: Instruction, solver: Solver): Reason {
  if (inst.opcode === 'phi') {
    const dead = inst.incomingBlocks.filter((block) => !solver.canTake(block, inst.block));
    return dead.length > 0 ? why`, because control never comes from ${dead}` : why`, on every path`;
  }
  if (isCallLike(inst) && inst.calledFunction?.isDeclaration === false) {
    return why`, because that is all that ${inst.callee} returns`;
  }
  if (inst.opcode === 'load' && inst.pointer.kind === 'variable') {
    return why`, because ${inst.pointer} never holds anything else`;
  }
  for (const use of inst.operandUses.filter(({ value }) => !isConstant(value))) {
    const [operand, state] = [use.value, solver.stateAt(use)];
    if (state.kind === 'range') return why`, because ${operand} is ${state.range.toString()}`;
    if (state.kind === 'not') return why`, because ${operand} is not ${state.value}`;
  }
  return inst.operands.every(isConstant) ? why`, because its operands are constants` : why``;
}

/** A phi is where a constant is usually lost. */
function explainPhi(phi: Phi, solver: Solver, cx: PassContext<unknown>): void {
  const live = phi.incoming.filter(({ block }) => solver.canTake(block, phi.block));
  const first = live.find(({ value }) => isConstant(value));
  const other = live.find(({ value }) => value !== first?.value && value !== phi);
  if (!first || !other) return;
  const [one, another] = [first, other].map(({ value, block }) => why`${value} from ${block}`);
  cx.missed(why`${phi} is not a constant: it is ${one}, but ${another}`);
}
