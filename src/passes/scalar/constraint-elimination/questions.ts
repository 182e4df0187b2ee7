/** What the facts can simplify: comparisons, and the intrinsics that compare. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { comparisonOf, type Comparison } from '../../../core/analysis/values/comparison';
import { Builder } from '../../../core/ir/builder';
import { FALSE, integerOfType } from '../../../core/ir/constants';
import { replaceAllUses, setUse } from '../../../core/ir/edit';
import {
  intrinsicOf,
  is,
  type CallLike,
  type Instruction,
  type IntegerCompare,
} from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import type { Use } from '../../../core/ir/use';
import { isInstruction, type Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { logicalOperands } from '../../../core/pattern/match';
import { present } from '../../../core/support/invariant';
import { retargetRecords } from '../../../core/transform/debug-info/retarget';
import { setIncomingValue } from '../../../core/transform/phis';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { EXTREMA, factsOfCondition } from './facts';
import type { Fact, Knowledge } from './knowledge';
import { isNotNegative } from './linear';

export interface Context extends PassContext<unknown> {
  readonly knowledge: Knowledge;
  /** Replaced everywhere. Facts may still name them, so they are erased at the end. */
  readonly replaced: Set<Instruction>;
}

const SYMBOLS: Readonly<Record<string, string>> = { lt: '<', le: '<=', gt: '>', ge: '>=' };

/** "%i <u %n (%loop went to %body) and %n <=u 8 (it is assumed)" */
function listed(facts: readonly Fact[]): Reason {
  const parts = facts.map(({ predicate, left, right, origin }) => {
    const order = `${SYMBOLS[predicate.slice(1)]}${predicate[0]}`;
    return why`${left} ${predicate === 'eq' ? '==' : predicate === 'ne' ? '!=' : order} ${right} (${origin})`;
  });
  if (parts.length === 0) return why`of how its operands are computed`;
  return parts.reduce(
    (list, part, at) => why`${list}${at < parts.length - 1 ? ',' : ' and'} ${part}`,
  );
}

/** A phi uses its operand at the end of the block that it comes from. */
export function placeOfUse({ user, index }: Use): Instruction | undefined {
  if (is(user, 'phi')) return user.incomingBlocks[index].terminator;
  return isInstruction(user) ? user : undefined;
}

/** Each use is settled by what is known at its own `place`. */
export function settleCompare(use: Use, place: Instruction, cx: Context): void {
  const { value: compare, user } = use;
  // An assumption that is known to be true would be deleted, and with it what it says.
  if (!is(compare, 'icmp') || intrinsicOf(user) === 'llvm.assume') return;
  const comparison = present(comparisonOf(compare), 'a comparison');
  const verdict = cx.knowledge.decide(comparison);
  if (!verdict) {
    const isSettled = settleByOtherSide(compare, comparison, place, cx);
    if (!isSettled && use === compare.firstUse) reportNearMiss(compare, comparison, cx);
    return;
  }
  const tree = dominatorTree(compare.fn);
  const constant = integerOfType(compare.type, verdict.outcome);
  const reason = why`${compare} is ${String(verdict.outcome)} in ${place.block}, because
    ${listed(verdict.facts)}`;
  cx.rewrite(reason, () => {
    if (is(user, 'phi')) setIncomingValue(user, place.block, constant);
    else setUse(use, constant);
    retargetRecords(compare, (block) =>
      tree.strictlyDominates(place.block, block) ? constant : undefined,
    );
  });
  if (!compare.hasUses) cx.replaced.add(compare);
}

function reportNearMiss(compare: IntegerCompare, comparison: Comparison, cx: Context): void {
  const facts = cx.isQuiet ? [] : cx.knowledge.factsAbout(comparison);
  if (facts.length === 0) return;
  cx.missed(
    why`${compare} stays: it is known that ${listed(facts.slice(-3))}, but that does not settle it`,
  );
}

/** In `a && b`, `b` matters only where `a` is true. */
function settleByOtherSide(
  compare: IntegerCompare,
  comparison: Comparison,
  join: Instruction,
  cx: Context,
): boolean {
  const conjuncts = logicalOperands(join, 'and');
  const sides = conjuncts ?? logicalOperands(join, 'or');
  if (!sides?.includes(compare) || !join.hasUses) return false;
  // A `select` keeps poison in its second side from mattering, so that side proves nothing.
  if (sides[0] === compare && is(join, 'select')) return false;
  const other = sides[sides[0] === compare ? 1 : 0];
  const holds = conjuncts !== undefined;
  const { knowledge } = cx;
  const { mark } = knowledge;
  const origin = why`where ${other} is ${String(holds)}`;
  for (const fact of factsOfCondition(other, holds, origin)) knowledge.learnAlone(fact);
  const verdict =
    knowledge.mark.some((size, at) => size > mark[at]) && knowledge.decide(comparison);
  knowledge.forgetSince(mark);
  if (!verdict) return false;
  const result = verdict.outcome === holds ? other : integerOfType(join.type, verdict.outcome);
  replace(
    join,
    result,
    why`${compare} is ${String(verdict.outcome)} given ${listed(verdict.facts)}`,
    cx,
  );
  return true;
}

function replace(inst: Instruction, value: Value, cause: Reason, cx: Context): void {
  cx.rewrite(why`${inst} is ${value}, because ${cause}`, () => replaceAllUses(inst, value));
  cx.replaced.add(inst);
}

export function comparesOperands(call: CallLike): boolean {
  const name = operatorOf(call);
  return name in EXTREMA || name === 'scmp' || name === 'ucmp' || name === 'ssub.with.overflow';
}

export function settleIntrinsic(call: CallLike, cx: Context): void {
  const name = operatorOf(call);
  const [left, right] = call.args;
  if (name === 'ssub.with.overflow') return dropOverflowCheck(call, cx);
  const extremum = EXTREMA[name];
  if (extremum) {
    for (const [first, second] of [call.args, call.args.reverse()]) {
      const verdict = cx.knowledge.decide({ predicate: extremum, left: first, right: second });
      if (verdict)
        return replace(call, verdict.outcome ? first : second, listed(verdict.facts), cx);
    }
    return;
  }
  const orders: IntegerPredicate[] = name === 'scmp' ? ['sgt', 'eq', 'slt'] : ['ugt', 'eq', 'ult'];
  for (const [at, predicate] of orders.entries()) {
    const verdict = cx.knowledge.decide({ predicate, left, right });
    if (verdict?.outcome)
      return replace(call, integerOfType(call.type, 1 - at), listed(verdict.facts), cx);
  }
}

/** `a - b` cannot overflow where `a >= b >= 0`. */
function dropOverflowCheck(call: CallLike, cx: Context): void {
  const [left, right] = call.args;
  const claims = [{ predicate: 'sge', left, right } as const, isNotNegative(right)];
  const verdicts = claims.map((claim) => cx.knowledge.decide(claim));
  const fields = call.users.filter((user) => is(user, 'extractvalue'));
  if (!verdicts.every((verdict) => verdict?.outcome) || left.type.kind !== 'integer') return;
  const facts = new Set(verdicts.flatMap((verdict) => verdict?.facts ?? []));
  if (fields.length > 0) {
    cx.rewrite(why`${call} cannot overflow, because ${listed([...facts])}`, () => {
      let difference: Value | undefined;
      for (const field of fields) {
        const isFlag = field.details.positions[0] === 1;
        cx.replaced.add(field);
        replaceAllUses(
          field,
          isFlag ? FALSE : (difference ??= new Builder(call).binary('sub', left, right)),
        );
      }
    });
  }
  cx.replaced.add(call);
}
