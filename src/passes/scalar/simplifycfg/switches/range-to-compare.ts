/**
 * Turns a switch that only tells one range of values from the rest into a comparison.
 *
 *   switch i32 %x, label %no [ i32 4, label %yes       %x.off = add i32 %x, -4
 *                              i32 5, label %yes ]  =>  %switch = icmp ult i32 %x.off, 2
 */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { queryAt } from '../../../../core/analysis/values/query';
import { evidentRange } from '../../../../core/analysis/values/value-range';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { integerOfType } from '../../../../core/ir/constants';
import { createBranch, createJump } from '../../../../core/ir/create';
import type { Switch } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { wrap } from '../../../../core/numeric/integer';
import { setWeights, totalWeight, weightsOf } from '../../../../core/transform/branch-weights';
import { narrowTerminator } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';
import { ascending, widthOf } from '../../../../core/transform/switch-cases';

/** The values from `low` to `high` go to `inside`, and all others to `outside`. */
interface Split {
  readonly low: bigint;
  readonly high: bigint;
  readonly inside: BasicBlock;
  readonly outside: BasicBlock;
}

export function turnRangeIntoCompare(inst: Switch, cx: Context): boolean {
  const split = findSplit(inst);
  if (!split) return false;
  const { block, condition } = inst;
  if (!cx.options.switchToCompare) {
    cx.missed(why`The switch in ${block} only tests a range, but switch-range-to-icmp is off`);
    return false;
  }
  const { low, high } = split;
  const constant = (value: bigint): Value => integerOfType(condition.type, value);
  const range = low === high ? constant(low) : why`from ${constant(low)} to ${constant(high)}`;
  const reason = why`The switch in ${block} only asks whether ${condition} is ${range},
    so it became a comparison`;
  cx.rewrite(reason, () => branchOnRange(inst, split));
  return true;
}

function branchOnRange(inst: Switch, { low, high, inside, outside }: Split): void {
  const { block, successors } = inst;
  const count = wrap(high - low + 1n, widthOf(inst));
  if (count === 0n) {
    // The range holds every value.
    narrowTerminator(block, createJump(inside), true);
    return;
  }
  const test = testRange(inst, low, count);
  const branch = narrowTerminator(block, createBranch(test, inside, outside), true);
  const weights = weightsOf(inst);
  if (!weights) return;
  const taken = totalWeight(weights.filter((_, edge) => successors[edge] === inside));
  setWeights(branch, [taken, totalWeight(weights) - taken]);
}

function testRange(inst: Switch, low: bigint, count: bigint): Value {
  const { condition } = inst;
  const builder = new Builder(inst);
  const constant = (value: bigint): Value => integerOfType(condition.type, value);
  if (count === 1n) return builder.compare('eq', condition, constant(low));
  const offset =
    low === 0n
      ? condition
      : builder.binary('add', condition, constant(-low), `${condition.name}.off`);
  return builder.compare('ult', offset, constant(count), 'switch');
}

function findSplit(inst: Switch): Split | undefined {
  const hasDefault = !isDeadEnd(inst.defaultBlock);
  const targets = [...new Set(inst.successors.slice(hasDefault ? 0 : 1))];
  if (targets.length !== 2) return undefined;
  const { cases } = inst;
  const sides = [targets, targets.toReversed()]
    .slice(hasDefault ? 1 : 0)
    .map(([inside, outside]) => {
      const values = cases.filter(({ block }) => block === inside).map(({ value }) => value.value);
      return { inside, outside, values: values.toSorted(ascending) };
    });
  const single = sides.filter(({ values }) => values.length === 1);
  for (const { inside, outside, values } of [...single, ...sides]) {
    const [low, high] = [values[0], values[values.length - 1]];
    const gaps = [...values.keys()].filter((at) => at > 0 && values[at] !== values[at - 1] + 1n);
    if (gaps.length === 0) return { low, high, inside, outside };
    // Cases at both ends of what the condition can be leave one range in the middle.
    const [least, greatest] = evidentRange(inst.condition, queryAt(inst)).bounds('unsigned');
    if (gaps.length === 1 && low === least && high === greatest) {
      return {
        low: values[gaps[0] - 1] + 1n,
        high: values[gaps[0]] - 1n,
        inside: outside,
        outside: inside,
      };
    }
  }
  return undefined;
}
