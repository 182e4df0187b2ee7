/**
 * Finds, together, which edges can be taken and what each value can be. It starts from the hope
 * that nothing runs, and gives up only what it must.
 */
import {
  evaluate,
  declaredState,
  type OperandStates,
} from '../../../core/analysis/lattice/evaluate';
import {
  constantOf,
  exactly,
  isPending,
  meet,
  constrained,
  UNKNOWN,
  OVERDEFINED,
  type LatticeValue,
} from '../../../core/analysis/lattice/value';
import { PredicateInfo, type PiNode, type SSAName } from '../../../core/analysis/predicate-info';
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { FALSE, memberOf } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, NONE, type Instruction, type Phi } from '../../../core/ir/instruction';
import { VOID, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { Worklist } from '../../../core/support/worklist';

const MAX_PHI_SIZE = 64;
/** How often the result of a recursive call may widen. */
const MAX_CALL_WIDENINGS = 10;

const ONE_FIELD = [0];

/** The numbers under which a value of this type has lattice values. */
export function fieldsOf(type: Type): readonly number[] {
  if (type === VOID) return NONE;
  return type.kind === 'struct' ? type.fields.map((_, index) => index) : ONE_FIELD;
}

interface Cell {
  state: LatticeValue;
  /** How often its range has grown. A loop counter would otherwise grow one step at a time. */
  widenings: number;
}

/** What is worked out again when a lattice value that it rests on changes. */
type Dependent = Instruction | PiNode;

export class Solver {
  readonly predicateInfo: PredicateInfo;
  /** Found when first needed, which in code without joins is never. */
  private dependents: ReadonlyMap<SSAName, readonly Dependent[]> | undefined;
  private hasRecursed = false;
  /** The cells of the function itself hold what it returns. */
  private readonly cells = new Map<SSAName, Cell[]>();
  private readonly edges = new Map<BasicBlock, Set<BasicBlock>>();
  private readonly visited = new Set<BasicBlock>();
  private readonly newBlocks = new Worklist<BasicBlock>();
  private readonly stale = new Worklist<Dependent>();
  /** Where the first walk through a block has got to. */
  private cursor: Instruction | undefined;

  constructor(private readonly fn: IRFunction) {
    this.predicateInfo = new PredicateInfo(fn);
    for (const argument of fn.args) {
      for (const field of fieldsOf(argument.type)) {
        this.cell(argument, field).state = declaredState(argument);
      }
    }
    this.edges.set(fn.entry, new Set());
    this.newBlocks.add(fn.entry);
    do this.propagate();
    while (this.giveUpOnUnknowns());
  }

  stateOf(name: SSAName, field = 0): LatticeValue {
    if (name.kind === 'pi' || !isConstant(name)) {
      return this.cells.get(name)?.[field]?.state ?? UNKNOWN;
    }
    const constant = name.type.kind === 'struct' ? memberOf(name, field) : name;
    return constant ? exactly(constant) : OVERDEFINED;
  }

  /** False for an instruction that was made after the search. */
  knows(name: SSAName): boolean {
    return name.kind !== 'instruction' || this.cells.has(name);
  }

  /** The lattice value at one use, where a test may have constrained it. */
  stateAt(use: Use, field = 0): LatticeValue {
    return this.stateOf(this.predicateInfo.nameAt(use), field);
  }

  private readonly statesAt =
    (user: Instruction): OperandStates =>
    (value, field) => {
      const use = user.operandUses.find((candidate) => candidate.value === value);
      return use ? this.stateAt(use, field) : OVERDEFINED;
    };

  /** What the function returns, if this definition is sure to be the one that is called. */
  get returned(): LatticeValue {
    return this.isFinalDefinition ? this.cell(this.fn, 0).state : OVERDEFINED;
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

  private cell(value: SSAName, field: number): Cell {
    let cells = this.cells.get(value);
    if (!cells) this.cells.set(value, (cells = [{ state: UNKNOWN, widenings: 0 }]));
    return (cells[field] ??= { state: UNKNOWN, widenings: 0 });
  }

  private findDependents(): Map<SSAName, Dependent[]> {
    const dependents = new Map<SSAName, Dependent[]>();
    const add = (name: SSAName, dependent: Dependent): void => {
      if (name.kind !== 'pi' && (!name.tracksUses || name.kind === 'block')) return;
      addTo(dependents, name, dependent);
    };
    for (const inst of this.fn.instructions) {
      for (const use of inst.operandUses) add(this.predicateInfo.nameAt(use), inst);
      const source = inst.opcode === 'extractvalue' ? inst.operand(0) : undefined;
      if (!is(source, 'call')) continue;
      // The fields of `sadd.with.overflow` and its kin are worked out from the call's arguments.
      for (const use of source.operandUses) add(this.predicateInfo.nameAt(use), inst);
    }
    for (const piNodes of this.predicateInfo.byTest.values()) {
      for (const pi of piNodes) {
        add(pi.source, pi);
        add(pi.bound, pi);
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
          for (const pi of this.predicateInfo.byTest.get(this.cursor) ?? NONE) {
            this.visit(pi);
          }
          this.visit(this.cursor);
        }
      }
    }
  }

  private revisit(dependent: Dependent): void {
    const inst = dependent.kind === 'pi' ? dependent.test : dependent;
    const isAhead = this.cursor?.block === inst.block && !comesBefore(inst, this.cursor);
    if (!isAhead && this.visited.has(inst.block)) this.stale.add(dependent);
  }

  private lower(value: SSAName, field: number, added: LatticeValue, maxWidenings = Infinity): void {
    const cell = this.cell(value, field);
    const old = cell.state;
    cell.state = meet(old, added);
    if (cell.state === old) return;
    const hasGrown =
      old.kind === 'range' && cell.state.kind === 'range' && !old.range.equals(cell.state.range);
    if (hasGrown && ++cell.widenings > maxWidenings) cell.state = OVERDEFINED;
    if (!this.mayHaveBeenRead(value)) return;
    this.dependents ??= this.findDependents();
    for (const dependent of this.dependents.get(value)?.toReversed() ?? []) this.revisit(dependent);
  }

  /** The first walk meets a definition before any of its uses can run. */
  private mayHaveBeenRead(value: SSAName): boolean {
    if (value === this.fn) return this.hasRecursed;
    return (value.kind === 'pi' ? value.test : value) !== this.cursor;
  }

  private visitPiNode(pi: PiNode): void {
    const { source, predicate, bound, value } = pi;
    const state = constrained(this.stateOf(source), predicate, this.stateOf(bound), value.type);
    this.lower(pi, 0, state);
  }

  private visit(inst: Dependent): void {
    if (inst.kind === 'pi') return this.visitPiNode(inst);
    for (const field of fieldsOf(inst.type)) {
      if (this.stateOf(inst, field) === OVERDEFINED) continue;
      if (inst.opcode === 'phi') this.visitPhi(inst, field);
      else if (!this.isRecursiveCall(inst)) {
        this.lower(inst, field, evaluate(inst, field, this.statesAt));
      } else {
        this.hasRecursed = true;
        this.lower(inst, field, this.cell(this.fn, field).state, MAX_CALL_WIDENINGS);
      }
    }
    if (inst.opcode === 'ret' && inst.returnValue) {
      const { returnValue } = inst;
      for (const field of fieldsOf(returnValue.type)) {
        this.lower(this.fn, field, this.stateAt(inst.operandUses[0], field));
      }
    }
    if (inst.isTerminator) {
      for (const target of this.possibleTargets(inst)) this.take(inst.block, target);
    }
  }

  /** Only the edges that can be taken count. That is what makes the propagation conditional. */
  private visitPhi(phi: Phi, field: number): void {
    if (phi.operandCount > MAX_PHI_SIZE) return this.lower(phi, field, OVERDEFINED);
    const cell = this.cell(phi, field);
    const live = phi.operandUses.filter(({ index }) =>
      this.canTake(phi.incomingBlocks[index], phi.block),
    );
    const merged = live.reduce((state, use) => meet(state, this.stateAt(use, field)), cell.state);
    this.lower(phi, field, merged, live.length + 1);
    cell.widenings = Math.max(cell.widenings, live.length);
  }

  private possibleTargets(exit: Instruction): BasicBlock[] {
    const { successors } = exit;
    const isChoice =
      exit.opcode === 'indirectbr' ||
      ((is(exit, 'br') || is(exit, 'switch')) && successors.length > 1);
    if (!isChoice) return successors;
    const state = this.stateAt(exit.operandUses[0]);
    // To branch on undef is undefined behaviour.
    if (isPending(state)) return [];
    const constant = constantOf(state, exit.operand(0).type);
    if (constant?.kind === 'blockaddress') {
      return successors.filter((block) => block === constant.block);
    }
    if (exit.opcode === 'br' && constant?.kind === 'int') {
      return [successors[Number(constant === FALSE)]];
    }
    if (exit.opcode !== 'switch' || state.kind !== 'range' || (state.orUndef && !constant)) {
      return successors;
    }
    const reached = exit.cases
      .filter(({ value }) => state.range.has(value.value))
      .map(({ block }) => block);
    return state.range.size > reached.length ? [exit.defaultBlock, ...reached] : reached;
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
    const giveUp = (name: SSAName, field: number): void => {
      if (this.stateOf(name, field).kind !== 'unknown') return;
      this.lower(name, field, OVERDEFINED);
      hasChanged = true;
    };
    for (const inst of this.fn.instructions) {
      if (!this.canRun(inst.block)) continue;
      for (const pi of this.predicateInfo.byTest.get(inst) ?? NONE) giveUp(pi, 0);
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
