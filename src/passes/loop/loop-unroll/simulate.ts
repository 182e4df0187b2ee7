/**
 * What would fold away after full unrolling? This runs through the iterations with the counter as a
 * constant. A load from a constant table is then a constant too, a branch on that goes one way, and
 * whatever only fed such things is dead.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import { readConstant, fixedContents } from '../../../core/analysis/fold/loads';
import {
  baseOf,
  isPointer,
  isRecurrence,
  signedConstant,
} from '../../../core/analysis/scalar-evolution/expressions';
import { atIteration } from '../../../core/analysis/scalar-evolution/recurrences';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { queryAnywhere } from '../../../core/analysis/values/query';
import { isLoweredToCall } from '../../../core/facts/target/capabilities';
import { costOf, costWithOperands } from '../../../core/facts/target/costs';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, isUndefOrPoison } from '../../../core/ir/constants';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import {
  is,
  isBinary,
  isCast,
  isCompare,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import { applyTo } from '../../../core/ir/operation';
import { isSignedPredicate } from '../../../core/ir/predicates';
import { isInstruction, type Value } from '../../../core/ir/values';
import { compareIntegers } from '../../../core/numeric/integer';
import { destinationFor } from '../../../core/transform/terminators';
import { costKindFor } from '../../shared/costs';
import { ephemeralValues, instructionsOf } from '../shared/body';
import type { Site } from './options';

export interface Costs {
  /** Of what is left of all the copies. */
  readonly unrolled: number;
  /** Of what the loop runs, over all its iterations. */
  readonly rolled: number;
}

/** Nothing, if the copies would cost more than `limit`, hold a call, or save nothing. */
export function simulateUnrolling(site: Site, count: number, limit: number): Costs | undefined {
  if (site.loop.children.length > 0) return undefined;
  const simulation = new Simulation(site);
  for (let number = 0; number < count; number++) {
    const isPromising = simulation.runIteration() && simulation.unrolled <= limit;
    if (!isPromising || simulation.unrolled === simulation.rolled) return undefined;
  }
  simulation.chargeResults();
  return simulation;
}

class Simulation implements Costs {
  unrolled = 0;
  rolled = 0;
  private readonly ephemeral: ReadonlySet<Value>;
  /** For each iteration, the instructions that it runs and that nothing has needed so far. */
  private readonly uncharged: Map<Value, 'free' | 'costly'>[] = [];
  private readonly exits = new Map<BasicBlock, Set<BasicBlock>>();
  private iteration: Iteration | undefined;

  constructor(private readonly site: Site) {
    this.ephemeral = ephemeralValues(instructionsOf(site.loop));
  }

  /** False if it meets a call, whose cost nobody can tell. */
  runIteration(): boolean {
    const { loop } = this.site;
    const iteration = (this.iteration = new Iteration(this.site, this.iteration));
    const met = new Map<Value, 'free' | 'costly'>();
    this.uncharged.push(met);
    const reached = new Set([loop.header]);
    for (const block of reached) {
      for (const inst of block.instructions.filter((each) => !this.ephemeral.has(each))) {
        this.rolled += costOf(inst, costKindFor(inst.fn));
        const isFree = iteration.folds(inst);
        met.set(inst, isFree ? 'free' : 'costly');
        if (isFree) continue;
        if (is(inst, 'call') && (!inst.calledFunction || isLoweredToCall(inst.calledFunction)))
          return false;
        if (mayHaveSideEffects(inst)) this.charge(inst);
      }
      const only = iteration.destinationOf(block.terminator);
      if (!only) this.charge(block.terminator);
      for (const next of only ? [only] : block.successors) {
        if (loop.has(next)) reached.add(next);
        else this.exits.set(next, (this.exits.get(next) ?? new Set<BasicBlock>()).add(block));
      }
    }
    return true;
  }

  /** What is used after the loop is needed too. */
  chargeResults(): void {
    for (const [exit, sources] of this.exits) {
      for (const phi of exit.phis) for (const source of sources) this.charge(phi.valueFrom(source));
    }
  }

  /** Counts a value of the latest iteration, with all that it needs from that and earlier ones. */
  private charge(root: Value): void {
    const { header, latches } = this.site.loop;
    const pending = [{ value: root, number: this.uncharged.length - 1 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { value, number } = next;
      const state = number < 0 ? undefined : this.uncharged[number].get(value);
      if (!state || !isInstruction(value)) continue;
      this.uncharged[number].delete(value);
      if (is(value, 'phi') && value.block === header) {
        pending.push({ value: value.valueFrom(latches[0]), number: number - 1 });
        continue;
      }
      if (state === 'costly') {
        const operands = value.operands.map(
          (operand) => this.iteration?.valueOf(operand) ?? operand,
        );
        this.unrolled += costWithOperands(value, operands, costKindFor(value.fn));
      }
      for (const operand of value.operands) pending.push({ value: operand, number });
    }
  }
}

/** What is known in one iteration. */
class Iteration {
  private readonly number: number;
  private readonly values = new Map<Value, Value>();
  private readonly addresses = new Map<Value, { base: Value; offset: bigint }>();

  constructor(
    private readonly site: Site,
    previous: Iteration | undefined,
  ) {
    const { header, latches, entrances } = site.loop;
    this.number = previous ? previous.number + 1 : 0;
    const incoming = (phi: Phi): Value =>
      previous ? previous.valueOf(phi.valueFrom(latches[0])) : phi.valueFrom(entrances[0]);
    for (const phi of header.phis) this.values.set(phi, incoming(phi));
  }

  valueOf(value: Value): Value {
    return this.values.get(value) ?? value;
  }

  destinationOf(test: Instruction): BasicBlock | undefined {
    if (!isConditional(test) && !is(test, 'switch')) return undefined;
    const condition = this.valueOf(test.condition);
    if (isUndefOrPoison(condition)) return test.successors[0];
    return condition.kind === 'int' ? destinationFor(test, condition) : undefined;
  }

  /** Whether this iteration's copy of the instruction would vanish. */
  folds(inst: Instruction): boolean {
    const value = this.simplified(inst);
    if (value) this.values.set(inst, value);
    if (value || is(inst, 'load')) return value !== undefined;
    return this.followEvolution(inst) || (is(inst, 'phi') && inst.block === this.site.loop.header);
  }

  private simplified(inst: Instruction): Value | undefined {
    const { layout } = inst.fn.module;
    if (is(inst, 'load')) {
      const address = this.addresses.get(inst.pointer);
      const contents = address && fixedContents(address.base);
      return contents && readConstant(layout, contents, address.offset, inst.type);
    }
    if (!isBinary(inst) && !isCast(inst) && !isCompare(inst)) return undefined;
    const operands = inst.operands.map((operand) => this.valueOf(operand));
    const [left, right] = operands.map((operand) => this.addresses.get(operand));
    if (
      is(inst, 'icmp') &&
      left &&
      left.base === right?.base &&
      !isSignedPredicate(inst.details.predicate)
    ) {
      const [a, b] = [left, right].map(({ offset }) => BigInt.asUintN(64, offset));
      return integerOfType(inst.type, compareIntegers(inst.details.predicate, a, b, 64));
    }
    return simplifyOperation(applyTo(inst, operands), queryAnywhere(layout))?.value;
  }

  private followEvolution(inst: Instruction): boolean {
    const { se, loop } = this.site;
    if (!se.has(inst)) return false;
    const expression = se.of(inst);
    const recurs = isRecurrence(expression, loop);
    const now = recurs
      ? atIteration(se, expression, se.constant(BigInt(this.number), 64))
      : expression;
    if (now.constant !== undefined && !isPointer(now)) {
      this.values.set(inst, integerOfType(inst.type, now.constant));
      return true;
    }
    // The copies of an invariant are merged with the first.
    if (!recurs) return this.number > 0 && se.isInvariant(expression, loop);
    const base = baseOf(expression);
    const offset = base.value && signedConstant(se.minus(now, base));
    if (base.value && offset !== undefined) this.addresses.set(inst, { base: base.value, offset });
    return false;
  }
}
