/**
 * Turns a switch that only chooses among two or three constants into selects.
 *
 *   switch (x) { case 1: r = 10; case 8: r = 2; default: r = 9; }
 *   =>
 *   r = x == 1 ? 10 : x == 8 ? 2 : 9
 */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { queryAnywhere } from '../../../../core/analysis/values/query';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { integerOfType, type Constant, type ConstantInt } from '../../../../core/ir/constants';
import { createJump } from '../../../../core/ir/create';
import { addIncoming } from '../../../../core/ir/edit';
import { is, type Phi, type Switch } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { allOnes, bitLength, countOnes, wrap } from '../../../../core/numeric/integer';
import { lesser } from '../../../../core/numeric/range';
import {
  setWeights,
  totalWeight,
  weightsOf,
  type Weights,
} from '../../../../core/transform/branch-weights';
import { replaceTerminator } from '../../../../core/transform/edges';
import { removeEdges } from '../../../../core/transform/phis';
import { why } from '../../../reason';
import type { Context } from '../options';
import { resultOfCase } from './case-results';
import { widthOf } from '../../../../core/transform/switch-cases';

/** Builds the test for a set of cases. */
type Test = (builder: Builder) => Value;

export function turnSwitchIntoSelect(inst: Switch, cx: Context): boolean {
  const { block, condition, defaultBlock } = inst;
  const groups = new Map<Constant, ConstantInt[]>();
  let join: BasicBlock | undefined;
  for (const { value, block: target } of inst.cases) {
    const result = resultOfCase(inst, target, value);
    join ??= result?.join;
    if (!result || result.join !== join || result.constants.length > 1) return false;
    const values = [...(groups.get(result.constants[0]) ?? []), value];
    groups.set(result.constants[0], values);
    if (groups.size > 2 || values.length > cx.options.casesPerResult) return false;
  }
  const usual = resultOfCase(inst, defaultBlock);
  const fallback = usual?.join === join ? usual?.constants[0] : undefined;
  if (!join || (!fallback && !isDeadEnd(defaultBlock))) return false;

  const [[result, values]] = groups;
  const test = groups.size === 1 && fallback ? testFor(values, inst) : undefined;
  if (!test && !(groups.size === 2 && inst.keys.length === 2)) return false;
  const [phi] = join.phis;
  cx.rewrite(
    why`The switch on ${condition} in ${block} only chose a constant for ${phi},
      which a select can do`,
    () => {
      const builder = new Builder(inst);
      const weights = weightsOf(inst);
      if (!test || !fallback) {
        return jumpWith(inst, phi, chooseAmongTwo(builder, inst, [...groups.keys()], fallback));
      }
      const odds = weights && [totalWeight(weights.slice(1)), weights[0]];
      jumpWith(inst, phi, weighted(builder.select(test(builder), result, fallback), odds));
    },
  );
  return true;
}

/** Replaces the switch by a jump to the phi, which gets `value` that way. */
function jumpWith({ block, successors }: Switch, phi: Phi, value: Value): void {
  const join = phi.block;
  const direct = successors.filter((successor) => successor === join);
  const arms = successors.filter((successor) => successor !== join);
  removeEdges(block, direct, true);
  addIncoming(phi, value, block);
  removeEdges(block, arms);
  replaceTerminator(block, createJump(join));
}

function weighted(select: Value, weights: Weights | undefined): Value {
  if (is(select, 'select')) setWeights(select, weights);
  return select;
}

function chooseAmongTwo(
  builder: Builder,
  inst: Switch,
  results: readonly Constant[],
  fallback: Constant | undefined,
): Value {
  const weights = weightsOf(inst);
  const choose = (index: number, otherwise: Value, otherWeight: bigint): Value => {
    const test = builder.compare('eq', inst.condition, inst.cases[index].value, 'switch.selectcmp');
    const select = builder.select(test, results[index], otherwise, 'switch.select');
    return weighted(select, weights && [weights[index + 1], otherWeight]);
  };
  const [usual, first, second] = weights ?? [0n, 0n, 0n];
  return choose(0, fallback ? choose(1, fallback, usual + first) : results[1], usual + second);
}

function testFor(cases: readonly ConstantInt[], inst: Switch): Test | undefined {
  const { condition, fn } = inst;
  const constant = (value: bigint): Value => integerOfType(condition.type, value);
  const values = cases.map(({ value }) => value);
  const isEveryChoiceOf = (bits: bigint): boolean => 2 ** countOnes(bits) === cases.length;

  // The cases may be all the values that have certain bits set.
  const shared = values.reduce((bits, value) => bits & value);
  const span = allOnes(
    bitLength(knownBits(condition, queryAnywhere(fn.module.layout)).possibleOnes),
  );
  if (shared !== 0n && values.every((value) => value <= span) && isEveryChoiceOf(span & ~shared)) {
    return (builder) =>
      builder.compare('eq', builder.binary('and', condition, constant(shared)), constant(shared));
  }
  // Or they may be the least of them plus any choice of certain bits.
  const least = cases.map(({ signed }) => signed).reduce(lesser);
  const varying = values.reduce((bits, value) => bits | wrap(value - least, widthOf(inst)), 0n);
  if (isEveryChoiceOf(varying)) {
    return (builder) => {
      const offset = least === 0n ? condition : builder.binary('sub', condition, constant(least));
      const rest = builder.binary('and', offset, constant(~varying), 'switch.and');
      return builder.compare('eq', rest, constant(0n), 'switch.selectcmp');
    };
  }
  if (cases.length !== 2) return undefined;
  return (builder) => {
    const [a, b] = cases.map((value, at) =>
      builder.compare('eq', condition, value, `switch.selectcmp.case${at + 1}`),
    );
    return builder.binary('or', a, b, 'switch.selectcmp');
  };
}
