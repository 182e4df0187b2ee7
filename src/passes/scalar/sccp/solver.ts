/**
 * Finds, together, which edges can be taken and what each value can be. It starts from the hope
 * that nothing runs, and gives up only what it must.
 */
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { FALSE, memberOf } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, NONE, type Instruction, type Phi } from '../../../core/ir/instruction';
import { VOID, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { Worklist } from '../../../core/support/worklist';
import { evaluate, statedBelief, type Beliefs } from './evaluate';
import {
  constantOf,
  exactly,
  isPending,
  meet,
  narrowed,
  UNKNOWN,
  VARYING,
  type Belief,
} from './lattice';
import { Narrowings, type Narrowing, type Subject } from './narrowings';

const MAX_PHI_SIZE = 64;
/** How often the result of a recursive call may widen. */
const MAX_CALL_WIDENINGS = 10;

const ONE_FIELD = [0];

/** The numbers under which a value of this type has beliefs. */
export function fieldsOf(type: Type): readonly number[] {
  if (type === VOID) return NONE;
  return type.kind === 'struct' ? type.fields.map((_, index) => index) : ONE_FIELD;
}

interface Cell {
  belief: Belief;
  /** How often its range has grown. A loop counter would otherwise grow one step at a time. */
  widenings: number;
}

/** What is worked out again when a belief that it rests on changes. */
type Dependent = Instruction | Narrowing;

export class Solver {
  readonly narrowings: Narrowings;
  /** Found when first needed, which in code without joins is never. */
  private dependents: ReadonlyMap<Subject, readonly Dependent[]> | undefined;
  private hasRecursed = false;
  /** The cells of the function itself hold what it returns. */
  private readonly cells = new Map<Subject, Cell[]>();
  private readonly edges = new Map<BasicBlock, Set<BasicBlock>>();
  private readonly visited = new Set<BasicBlock>();
  private readonly newBlocks = new Worklist<BasicBlock>();
  private readonly stale = new Worklist<Dependent>();
  /** Where the first walk through a block has got to. */
  private cursor: Instruction | undefined;

  constructor(private readonly fn: IRFunction) {
    this.narrowings = new Narrowings(fn);
    for (const argument of fn.args) {
      for (const field of fieldsOf(argument.type)) {
        this.cell(argument, field).belief = statedBelief(argument);
      }
    }
    this.edges.set(fn.entry, new Set());
    this.newBlocks.add(fn.entry);
    do this.propagate();
    while (this.giveUpOnUnknowns());
  }

  beliefOf(subject: Subject, field = 0): Belief {
    if (subject.kind === 'narrowing' || !isConstant(subject)) {
      return this.cells.get(subject)?.[field]?.belief ?? UNKNOWN;
    }
    const constant = subject.type.kind === 'struct' ? memberOf(subject, field) : subject;
    return constant ? exactly(constant) : VARYING;
  }

  /** False for an instruction that was made after the search. */
  knows(subject: Subject): boolean {
    return subject.kind !== 'instruction' || this.cells.has(subject);
  }

  /** What is believed of a value at one place, where a test may have narrowed it. */
  beliefAt(use: Use, field = 0): Belief {
    return this.beliefOf(this.narrowings.subjectOf(use), field);
  }

  private readonly beliefsAt =
    (user: Instruction): Beliefs =>
    (value, field) => {
      const use = user.operandUses.find((candidate) => candidate.value === value);
      return use ? this.beliefAt(use, field) : VARYING;
    };

  /** What the function returns, if this definition is sure to be the one that is called. */
  get returned(): Belief {
    return this.isFinalDefinition ? this.cell(this.fn, 0).belief : VARYING;
  }

  canRun(block: BasicBlock): boolean {
    return this.edges.has(block);
  }

  canTake(from: BasicBlock, to: BasicBlock): boolean {
    return this.edges.get(from)?.has(to) ?? false;
  }

  private get isFinalDefinition(): boolean {
    const { properties, attributes } = this.fn;
    return (
      ['external', 'internal', 'private'].includes(properties.linkage) &&
      !attributes.fn.has('naked')
    );
  }

  private isRecursiveCall(inst: Instruction): boolean {
    return isCallLike(inst) && inst.calledFunction === this.fn && this.isFinalDefinition;
  }

  private cell(value: Subject, field: number): Cell {
    let cells = this.cells.get(value);
    if (!cells) this.cells.set(value, (cells = [{ belief: UNKNOWN, widenings: 0 }]));
    return (cells[field] ??= { belief: UNKNOWN, widenings: 0 });
  }

  private findDependents(): Map<Subject, Dependent[]> {
    const dependents = new Map<Subject, Dependent[]>();
    const add = (subject: Subject, dependent: Dependent): void => {
      if (subject.kind !== 'narrowing' && (!subject.tracksUses || subject.kind === 'block')) return;
      addTo(dependents, subject, dependent);
    };
    for (const inst of this.fn.instructions) {
      for (const use of inst.operandUses) add(this.narrowings.subjectOf(use), inst);
      const source = inst.opcode === 'extractvalue' ? inst.operand(0) : undefined;
      if (!is(source, 'call')) continue;
      // The fields of `sadd.with.overflow` and its kin are worked out from the call's arguments.
      for (const use of source.operandUses) add(this.narrowings.subjectOf(use), inst);
    }
    for (const narrowings of this.narrowings.byTest.values()) {
      for (const narrowing of narrowings) {
        add(narrowing.source, narrowing);
        add(narrowing.bound, narrowing);
      }
    }
    return dependents;
  }

  private propagate(): void {
    for (let isBusy = true; isBusy;) {
      for (const dependent of this.stale) this.visit(dependent);
      isBusy = false;
      for (const block of this.newBlocks) {
        isBusy = true;
        this.visited.add(block);
        for (this.cursor = block.first; this.cursor; this.cursor = this.cursor.next) {
          for (const narrowing of this.narrowings.byTest.get(this.cursor) ?? NONE) {
            this.visit(narrowing);
          }
          this.visit(this.cursor);
        }
      }
    }
  }

  private revisit(dependent: Dependent): void {
    const inst = dependent.kind === 'narrowing' ? dependent.test : dependent;
    const isAhead = this.cursor?.block === inst.block && !comesBefore(inst, this.cursor);
    if (!isAhead && this.visited.has(inst.block)) this.stale.add(dependent);
  }

  private lower(value: Subject, field: number, added: Belief, mostWidenings = Infinity): void {
    const cell = this.cell(value, field);
    const old = cell.belief;
    cell.belief = meet(old, added);
    if (cell.belief === old) return;
    const hasGrown =
      old.kind === 'range' && cell.belief.kind === 'range' && !old.range.equals(cell.belief.range);
    if (hasGrown && ++cell.widenings > mostWidenings) cell.belief = VARYING;
    if (!this.mayHaveBeenRead(value)) return;
    this.dependents ??= this.findDependents();
    for (const dependent of this.dependents.get(value)?.toReversed() ?? []) this.revisit(dependent);
  }

  /** The first walk meets a definition before any of its uses can run. */
  private mayHaveBeenRead(value: Subject): boolean {
    if (value === this.fn) return this.hasRecursed;
    return (value.kind === 'narrowing' ? value.test : value) !== this.cursor;
  }

  private visitNarrowing(narrowing: Narrowing): void {
    const { source, predicate, bound, value } = narrowing;
    const belief = narrowed(this.beliefOf(source), predicate, this.beliefOf(bound), value.type);
    this.lower(narrowing, 0, belief);
  }

  private visit(inst: Dependent): void {
    if (inst.kind === 'narrowing') return this.visitNarrowing(inst);
    for (const field of fieldsOf(inst.type)) {
      if (this.beliefOf(inst, field) === VARYING) continue;
      if (inst.opcode === 'phi') this.visitPhi(inst, field);
      else if (!this.isRecursiveCall(inst)) {
        this.lower(inst, field, evaluate(inst, field, this.beliefsAt));
      } else {
        this.hasRecursed = true;
        this.lower(inst, field, this.cell(this.fn, field).belief, MAX_CALL_WIDENINGS);
      }
    }
    if (inst.opcode === 'ret' && inst.returnValue) {
      const { returnValue } = inst;
      for (const field of fieldsOf(returnValue.type)) {
        this.lower(this.fn, field, this.beliefAt(inst.operandUses[0], field));
      }
    }
    if (inst.isTerminator) {
      for (const target of this.possibleTargets(inst)) this.take(inst.block, target);
    }
  }

  /** Only the edges that can be taken count. That is what makes the propagation conditional. */
  private visitPhi(phi: Phi, field: number): void {
    if (phi.operandCount > MAX_PHI_SIZE) return this.lower(phi, field, VARYING);
    const cell = this.cell(phi, field);
    const live = phi.operandUses.filter(({ index }) =>
      this.canTake(phi.incomingBlocks[index], phi.block),
    );
    const merged = live.reduce(
      (belief, use) => meet(belief, this.beliefAt(use, field)),
      cell.belief,
    );
    this.lower(phi, field, merged, live.length + 1);
    cell.widenings = Math.max(cell.widenings, live.length);
  }

  private possibleTargets(exit: Instruction): BasicBlock[] {
    const { successors } = exit;
    const isChoice =
      exit.opcode === 'indirectbr' ||
      ((is(exit, 'br') || is(exit, 'switch')) && successors.length > 1);
    if (!isChoice) return successors;
    const belief = this.beliefAt(exit.operandUses[0]);
    // To branch on undef is undefined behaviour.
    if (isPending(belief)) return [];
    const constant = constantOf(belief, exit.operand(0).type);
    if (constant?.kind === 'blockaddress') {
      return successors.filter((block) => block === constant.block);
    }
    if (exit.opcode === 'br' && constant?.kind === 'int') {
      return [successors[Number(constant === FALSE)]];
    }
    if (exit.opcode !== 'switch' || belief.kind !== 'range' || (belief.orUndef && !constant)) {
      return successors;
    }
    const reached = exit.cases
      .filter(({ value }) => belief.range.has(value.value))
      .map(({ block }) => block);
    return belief.range.size > reached.length ? [exit.defaultBlock, ...reached] : reached;
  }

  private take(from: BasicBlock, to: BasicBlock): void {
    if (this.canTake(from, to)) return;
    this.edges.get(from)?.add(to);
    if (this.canRun(to)) {
      for (const phi of to.phis) this.revisit(phi);
    } else {
      this.edges.set(to, new Set());
      this.newBlocks.add(to);
    }
  }

  /** What is computed from undef has waited in vain for a value. Tells whether there was any. */
  private giveUpOnUnknowns(): boolean {
    let hasChanged = false;
    const giveUp = (subject: Subject, field: number): void => {
      if (this.beliefOf(subject, field).kind !== 'unknown') return;
      this.lower(subject, field, VARYING);
      hasChanged = true;
    };
    for (const inst of this.fn.instructions) {
      if (!this.canRun(inst.block)) continue;
      for (const narrowing of this.narrowings.byTest.get(inst) ?? NONE) giveUp(narrowing, 0);
      // A load from undef or null, or a call that never returns, has no value to find.
      const mayStay =
        inst.type.kind === 'struct'
          ? is(inst, 'insertvalue') || is(inst, 'extractvalue')
          : is(inst, 'load');
      if (mayStay || this.isRecursiveCall(inst)) continue;
      for (const field of fieldsOf(inst.type)) giveUp(inst, field);
    }
    return hasChanged;
  }
}
