/**
 * Finds, together, which edges can be taken and what each value can be. It starts from the hope
 * that nothing runs, and gives up only what it must.
 */
import { isResultKnown } from '../../../core/analysis/global-uses';
import {
  evaluate,
  declaredState,
  receivedBy,
  type OperandStates,
} from '../../../core/analysis/lattice/evaluate';
import {
  exactly,
  meet,
  constrained,
  UNKNOWN,
  OVERDEFINED,
  type LatticeValue,
} from '../../../core/analysis/lattice/value';
import { PredicateInfo, type PiNode, type SSAName } from '../../../core/analysis/predicate-info';
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { memberOf } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import type { GlobalVariable } from '../../../core/ir/globals';
import {
  is,
  isCallLike,
  NONE,
  type CallLike,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import { VOID, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { Worklist } from '../../../core/support/worklist';
import { findDependents, type Dependent, type Dependents } from './dependents';
import { possibleTargets } from './targets';

const MAX_PHI_SIZE = 64;
/** How often a range may widen that comes through a call or a variable. */
const MAX_WIDENINGS = 10;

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

/** How much of the program the solver follows. */
export interface Scope {
  readonly functions: readonly IRFunction[];
  /** These run only if a call of them can, and their parameters are what those calls pass. */
  readonly calledOnlyHere?: ReadonlySet<IRFunction>;
  /** These hold only what they start with, and what the functions store in them. */
  readonly variables?: ReadonlySet<GlobalVariable>;
}

export class Solver {
  private readonly predicateInfos = new Map<IRFunction, PredicateInfo>();
  /** Found when first needed, which in code without joins is never. */
  private readonly dependents = new Map<IRFunction, Dependents>();
  /** The cells of a function hold what it returns, and that of a variable what is in it. */
  private readonly cells = new Map<SSAName, Cell[]>();
  /** The functions and variables whose cells have been read. */
  private readonly sources = new Set<Value>();
  private readonly edges = new Map<BasicBlock, Set<BasicBlock>>();
  private readonly visited = new Set<BasicBlock>();
  private readonly newBlocks = new Worklist<BasicBlock>();
  private readonly stale = new Worklist<Dependent>();
  /** Where the first walk through a block has got to. */
  private cursor: Instruction | undefined;

  constructor(private readonly scope: Scope) {
    for (const fn of scope.functions) {
      this.predicateInfos.set(fn, new PredicateInfo(fn));
      if (scope.calledOnlyHere?.has(fn)) continue;
      for (const argument of fn.args) {
        for (const field of fieldsOf(argument.type)) {
          this.cell(argument, field).state = declaredState(argument);
        }
      }
      this.reach(fn.entry);
    }
    for (const variable of scope.variables ?? NONE) {
      this.cell(variable, 0).state = exactly(present(variable.initializer, 'an initializer'));
    }
    do this.propagate();
    while (this.giveUpOnUnknowns());
  }

  predicateInfoOf(fn: IRFunction): PredicateInfo {
    return present(this.predicateInfos.get(fn), 'the predicate info of a function in scope');
  }

  /** What the use refers to, once tests are counted. */
  nameAt(use: Use): SSAName {
    const { user } = use;
    return user.kind === 'instruction' ? this.predicateInfoOf(user.fn).nameAt(use) : use.value;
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
    return this.stateOf(this.nameAt(use), field);
  }

  private readonly statesAt =
    (user: Instruction): OperandStates =>
    (value, field) => {
      const use = user.operandUses.find((candidate) => candidate.value === value);
      return use ? this.stateAt(use, field) : OVERDEFINED;
    };

  /** What the function returns, if this definition is sure to be the one that is called. */
  resultOf(fn: IRFunction, field = 0): LatticeValue {
    return this.followsResult(fn) ? this.cell(fn, field).state : OVERDEFINED;
  }

  contentsOf(variable: GlobalVariable): LatticeValue {
    return this.cell(variable, 0).state;
  }

  canRun(block: BasicBlock): boolean {
    return this.edges.has(block);
  }

  canTake(from: BasicBlock, to: BasicBlock): boolean {
    return this.edges.get(from)?.has(to) ?? false;
  }

  private followsResult(fn: IRFunction): boolean {
    return this.predicateInfos.has(fn) && isResultKnown(fn);
  }

  /** The function or variable in whose cells the instruction finds its value, if there is one. */
  private sourceOf(inst: Instruction): IRFunction | GlobalVariable | undefined {
    if (inst.opcode === 'load') return this.variableAt(inst.pointer);
    const callee = isCallLike(inst) ? inst.calledFunction : undefined;
    return callee && this.followsResult(callee) ? callee : undefined;
  }

  private variableAt(pointer: Value): GlobalVariable | undefined {
    return pointer.kind === 'variable' && this.scope.variables?.has(pointer) ? pointer : undefined;
  }

  private cell(value: SSAName, field: number): Cell {
    let cells = this.cells.get(value);
    if (!cells) this.cells.set(value, (cells = [{ state: UNKNOWN, widenings: 0 }]));
    return (cells[field] ??= { state: UNKNOWN, widenings: 0 });
  }

  private propagate(): void {
    for (let isBusy = true; isBusy;) {
      for (const dependent of this.stale) this.visit(dependent);
      isBusy = false;
      for (const block of this.newBlocks) {
        isBusy = true;
        this.visited.add(block);
        const { byTest } = this.predicateInfoOf(block.fn);
        for (this.cursor = block.first; this.cursor; this.cursor = this.cursor.next) {
          for (const pi of byTest.get(this.cursor) ?? NONE) this.visit(pi);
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
    for (const dependent of this.dependentsOf(value)) this.revisit(dependent);
  }

  private dependentsOf(value: SSAName): readonly Dependent[] {
    if (value.kind === 'function' || value.kind === 'variable') {
      return this.sources.has(value) ? value.users.filter(isInstruction) : NONE;
    }
    const place = value.kind === 'pi' ? value.test : value;
    if (place.kind !== 'instruction' && place.kind !== 'argument') return NONE;
    const { fn } = place;
    // The first walk meets a definition before any of its uses can run.
    if (place === this.cursor || !this.visited.has(fn.entry)) return NONE;
    const dependents = this.dependents.get(fn) ?? findDependents(fn, this.predicateInfoOf(fn));
    this.dependents.set(fn, dependents);
    return dependents.get(value)?.toReversed() ?? NONE;
  }

  private visitPiNode(pi: PiNode): void {
    const { source, predicate, bound, value } = pi;
    const state = constrained(this.stateOf(source), predicate, this.stateOf(bound), value.type);
    this.lower(pi, 0, state);
  }

  private visit(inst: Dependent): void {
    if (inst.kind === 'pi') return this.visitPiNode(inst);
    const source = this.sourceOf(inst);
    if (source) this.sources.add(source);
    for (const field of fieldsOf(inst.type)) {
      if (this.stateOf(inst, field) === OVERDEFINED) continue;
      if (inst.opcode === 'phi') this.visitPhi(inst, field);
      else if (source) this.lower(inst, field, this.cell(source, field).state, MAX_WIDENINGS);
      else this.lower(inst, field, evaluate(inst, field, this.statesAt));
    }
    if (isCallLike(inst)) this.passArguments(inst);
    const destination = is(inst, 'store')
      ? this.variableAt(inst.pointer)
      : is(inst, 'ret') && inst.fn;
    if (destination && inst.operandCount > 0) {
      for (const field of fieldsOf(inst.operand(0).type)) {
        this.lower(destination, field, this.stateAt(inst.operandUses[0], field));
      }
    }
    if (inst.isTerminator) {
      const targets = possibleTargets(inst, () => this.stateAt(inst.operandUses[0]));
      for (const target of targets) this.take(inst.block, target);
    }
  }

  /** A parameter is like a phi, with an edge from each call. */
  private passArguments(call: CallLike): void {
    const callee = call.calledFunction;
    if (!callee || !this.scope.calledOnlyHere?.has(callee)) return;
    this.reach(callee.entry);
    for (const parameter of callee.args) {
      for (const field of fieldsOf(parameter.type)) {
        const passed = this.stateAt(call.operandUses[parameter.index], field);
        this.lower(parameter, field, receivedBy(parameter, passed), MAX_WIDENINGS);
      }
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

  private take(from: BasicBlock, to: BasicBlock): void {
    if (this.canTake(from, to)) return;
    this.edges.get(from)?.add(to);
    if (this.canRun(to)) for (const phi of to.phis) this.revisit(phi);
    this.reach(to);
  }

  private reach(block: BasicBlock): void {
    if (this.canRun(block)) return;
    this.edges.set(block, new Set());
    this.newBlocks.add(block);
  }

  /** What is computed from undef has waited in vain for a value. Tells whether there was any. */
  private giveUpOnUnknowns(): boolean {
    let hasChanged = false;
    const giveUp = (name: SSAName, field: number): void => {
      if (this.stateOf(name, field).kind !== 'unknown') return;
      this.lower(name, field, OVERDEFINED);
      hasChanged = true;
    };
    for (const inst of this.scope.functions.flatMap((fn) => fn.instructions)) {
      if (!this.canRun(inst.block)) continue;
      for (const pi of this.predicateInfoOf(inst.fn).byTest.get(inst) ?? NONE) giveUp(pi, 0);
      // A load from undef or null, or a call that never returns, has no value to find.
      const mayStay =
        inst.type.kind === 'struct'
          ? is(inst, 'insertvalue') || is(inst, 'extractvalue')
          : is(inst, 'load');
      if (mayStay || this.sourceOf(inst)) continue;
      for (const field of fieldsOf(inst.type)) giveUp(inst, field);
    }
    return hasChanged;
  }
}
