/**
 * The cost of inlining one call. It walks the callee as if the arguments were in place, along the
 * branches that they leave open, and charges for each instruction that would be left.
 */
import { hasLiveUses } from '../../../core/analysis/global-uses';
import { loopsOf } from '../../../core/analysis/loops';
import { cachedAnalysis } from '../../../core/analysis/manager';
import { assumptionsIn } from '../../../core/analysis/values/assumptions';
import type { BasicBlock } from '../../../core/ir/block';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import type { Argument, IRFunction } from '../../../core/ir/function';
import {
  intrinsicOf,
  is,
  isCallLike,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { destinationFor } from '../../../core/transform/terminators';
import { why } from '../../reason';
import type { Account, Item } from './account';
import { costOfCalling, isFreeCall, numberOn } from './calls';
import { Forecast } from './forecast';
import { isFree } from './instructions';
import { isJudgedByPayoff, payoffOf } from './payoff';
import { Tally } from './tally';
import { allowanceFor, type Allowance, type Site } from './threshold';

/** On a call that came from inlining a recursive function. It doubles with each further round. */
export const COST_MULTIPLIER = 'function-inline-cost-multiplier';

const COLD_CONVENTION = 9;
const COLD_CONVENTION_PENALTY = 2000;
const LOOP_PENALTY = 25;
const INDIRECT_CALL_THRESHOLD = 100;
const MAX_STACK_IN_RECURSION = 1024n;

export interface Depth {
  /** How far past the threshold to go on counting, for the sake of an explanation. */
  readonly overrun: number;
  readonly hidden?: Argument;
  /** Whether this is about a call inside a callee, where indirect calls are followed no further. */
  readonly isNested?: boolean;
}

export function estimate(site: Site, depth: Depth): Account {
  return new Estimate(site, depth).account();
}

/** Assumptions, and what is computed only for them. None of it becomes machine code. */
const ephemeralValues = cachedAnalysis('function', (fn) => {
  const found = new Set<Value>(assumptionsIn(fn));
  for (const value of found) {
    for (const operand of value.kind === 'instruction' ? value.operands : []) {
      if (operand.kind !== 'instruction' || operand.isTerminator) continue;
      if (mayHaveSideEffects(operand)) continue;
      if (operand.users.every((user) => found.has(user))) found.add(operand);
    }
  }
  return found;
});

function itemFor(inst: Instruction): Item {
  if (isCallLike(inst)) return 'calls';
  if (inst.opcode === 'load' || inst.opcode === 'store') return 'loads and stores';
  if (inst.opcode === 'alloca') return 'stack slots';
  if (inst.opcode === 'switch') return 'switches';
  return inst.isTerminator ? 'branches' : 'other instructions';
}

class Estimate {
  private readonly tally: Tally;
  private readonly allowance: Allowance;
  private readonly isLastCall: boolean;
  /** Kept only for a call that is judged by its payoff. */
  private readonly blockCosts: Map<BasicBlock, number> | undefined;
  private isStraight = true;
  private instructionCount = 0;
  private vectorCount = 0;
  /** Whether the cost has at some point passed all that the threshold could still come to. */
  private hasOverrun = false;

  constructor(
    private readonly site: Site,
    private readonly depth: Depth,
  ) {
    const { call, callee, options } = site;
    this.tally = new Tally(new Forecast(call, callee, depth.hidden), options);
    this.allowance = allowanceFor(site);
    this.blockCosts = isJudgedByPayoff(site) ? new Map() : undefined;
    this.isLastCall = callee.hasLocalLinkage && call.callee === callee && !hasLiveUses(callee, 2);
  }

  account(): Account {
    const { cost, forecast } = this.tally;
    const { threshold } = this.allowance;
    this.chargeForSite();
    const isPartial = !this.walk();
    this.settle();
    const obstacle = this.tally.obstacle;
    const weighsPayoff = this.blockCosts && threshold.total !== 0;
    const payoff = weighsPayoff
      ? payoffOf(this.site, forecast, cost.total, this.blockCosts)
      : undefined;
    const isCheap = !this.hasOverrun && cost.total < Math.max(threshold.total, 1);
    const isAffordable = !obstacle && (payoff ? payoff.saved >= payoff.needed : isCheap);
    return { payoff, cost, threshold, isPartial, isAffordable, obstacle };
  }

  private chargeForSite(): void {
    const { call, callee, options } = this.site;
    const { cost } = this.tally;
    cost.add(why`the call itself goes away`, -costOfCalling(call, options));
    if (this.isLastCall) {
      const reason = why`${callee} can be deleted, as this is its only call`;
      cost.add(reason, -this.allowance.lastCallBonus);
    }
    if (callee.properties.callingConvention === COLD_CONVENTION) {
      cost.add(why`${callee} is coldcc`, COLD_CONVENTION_PENALTY);
    }
  }

  /** Says whether it came to the end. */
  private walk(): boolean {
    const { callee } = this.site;
    const { tally } = this;
    if (callee.isDeclaration) return true;
    const ephemeral = ephemeralValues(callee);
    const blocks = new Set<BasicBlock>([callee.entry]);
    for (const block of blocks) {
      if (block.address?.hasUses) tally.obstacle ??= why`it takes the address of a block`;
      const before = tally.cost.total;
      for (let inst = block.first; inst; inst = inst.next) {
        if (this.mustStop()) return false;
        if (!ephemeral.has(inst) && intrinsicOf(inst) !== 'llvm.pseudoprobe') this.count(inst);
      }
      this.blockCosts?.set(block, tally.cost.total - before);
      if (this.mustStop()) return false;
      for (const next of this.successorsOf(block)) blocks.add(next);
    }
    return !this.mustStop();
  }

  private mustStop(): boolean {
    const { threshold, straightBonus, vectorBonus } = this.allowance;
    const most = threshold.total + vectorBonus + (this.isStraight ? straightBonus : 0);
    const excess = this.blockCosts ? -Infinity : this.tally.cost.total - most;
    if (excess >= 0) this.hasOverrun = true;
    return excess >= this.depth.overrun || this.tally.obstacle !== undefined;
  }

  private count(inst: Instruction): void {
    const { tally } = this;
    spendFuel();
    this.instructionCount++;
    if (inst.type.kind === 'vector' || inst.opcode === 'extractelement') this.vectorCount++;
    if (isCallLike(inst)) {
      const bonus = numberOn(inst, 'call-threshold-bonus');
      if (bonus) this.allowance.threshold.add(why`an attribute of ${inst} says so`, bonus);
    }
    const gainFrom = this.depth.isNested ? undefined : this.gainFrom;
    if (isCallLike(inst) ? isFreeCall(inst, tally, gainFrom) : isFree(inst, tally)) return;
    tally.cost.add(itemFor(inst), tally.options.instructionCost, 1);
  }

  /** What would be left of a small threshold, if the function that is called were inlined too. */
  private readonly gainFrom = (call: CallLike, callee: IRFunction): number => {
    const { site } = this;
    const options = { ...site.options, threshold: INDIRECT_CALL_THRESHOLD };
    const inner = { ...site, call, callee, options, frequency: 1 };
    const { cost, threshold, isAffordable } = estimate(inner, { overrun: 0, isNested: true });
    return isAffordable ? Math.max(threshold.total - cost.total, 0) : 0;
  };

  private successorsOf(block: BasicBlock): BasicBlock[] {
    const { forecast } = this.tally;
    const { terminator, successors } = block;
    if ((is(terminator, 'br') || is(terminator, 'switch')) && terminator.condition) {
      const condition = forecast.constant(terminator.condition);
      const target = condition?.kind === 'int' && destinationFor(terminator, condition);
      if (target) {
        forecast.decide(block, target);
        return [target];
      }
    }
    if (successors.length > 1) this.isStraight = false;
    return successors;
  }

  /** What can be told only of the callee as a whole. */
  private settle(): void {
    const { call, callee } = this.site;
    const { cost, forecast } = this.tally;
    const { threshold, straightBonus, vectorBonus } = this.allowance;
    this.checkLimits();
    if (call.fn.attributes.fn.has('minsize') && !callee.isDeclaration) {
      const loops = loopsOf(callee).roots.filter(({ header }) => !forecast.deadBlocks.has(header));
      cost.add(why`loops count extra under minsize`, loops.length * LOOP_PENALTY);
    }
    if (this.isStraight) threshold.add(why`no branch would be left in ${callee}`, straightBonus);
    if (this.vectorCount > Math.floor(this.instructionCount / 10)) {
      const isMostly = this.vectorCount > Math.floor(this.instructionCount / 2);
      const bonus = isMostly ? vectorBonus : Math.ceil(vectorBonus / 2);
      threshold.add(why`${callee} is rich in vector code`, bonus);
    }
    const stated = why`an attribute says so`;
    cost.moveTo(stated, numberOn(call, 'function-inline-cost') ?? cost.total);
    const multiplier = numberOn(call, COST_MULTIPLIER) ?? 1;
    cost.moveTo(why`the call came from inlining a recursive function`, cost.total * multiplier);
    threshold.moveTo(stated, numberOn(call, 'function-inline-threshold') ?? threshold.total);
  }

  private checkLimits(): void {
    const { tally } = this;
    const { fn: caller } = this.site.call;
    const { stackBytes } = tally;
    if (tally.hasUniqueCall && !this.isLastCall) {
      tally.obstacle ??= why`it makes a noduplicate call`;
    }
    if (stackBytes > Number(caller.attributes.fn.string('inline-max-stacksize') ?? Infinity)) {
      tally.obstacle ??= why`its ${stackBytes} bytes of stack are more than ${caller} allows`;
    }
    if (stackBytes <= MAX_STACK_IN_RECURSION) return;
    if (caller.users.some((user) => isCallLike(user) && user.fn === caller)) {
      tally.obstacle ??= why`${caller} is recursive, and each level would take ${stackBytes} more bytes of stack`;
    }
  }
}
