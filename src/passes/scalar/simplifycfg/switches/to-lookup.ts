/**
 * Turns a switch that only chooses constants into a look-up.
 *
 *   switch (x) { case 3: r = 55; case 4: r = 7; case 5: r = 123; default: ... }
 *   =>
 *   if (x - 3 <u 3) r = table[x - 3]; else ...
 */
import { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { constantInt, FALSE, integerOfType, TRUE } from '../../../../core/ir/constants';
import { createBranch, createJump } from '../../../../core/ir/create';
import { addIncoming, erase, insertBlock, replaceAllUses } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { foldCompare } from '../../../../core/ir/fold';
import { is, type Instruction, type Phi, type Switch } from '../../../../core/ir/instruction';
import { I1, integerType } from '../../../../core/ir/types';
import { isConstant, type Value } from '../../../../core/ir/values';
import { setWeights, totalWeight, weightsOf } from '../../../../core/transform/branch-weights';
import {
  addPredecessorLike,
  removeEdges,
  removePredecessor,
} from '../../../../core/transform/phis';
import { why } from '../../../reason';
import type { Context } from '../options';
import { planLookup, type Column, type LookupPlan } from './lookup-plan';
import type { Table } from './tables';

const DESCRIPTIONS: Readonly<Record<Table['kind'], string>> = {
  constant: 'one constant',
  linear: 'arithmetic',
  bitmap: 'bits packed in an integer',
  array: 'a table',
};

export function turnSwitchIntoLookup(inst: Switch, cx: Context): boolean {
  const plan =
    cx.options.switchToLookup || cx.options.switchToArithmetic ? planLookup(inst, cx) : undefined;
  if (!plan) return false;
  const kinds = new Set(plan.columns.map(({ table }) => DESCRIPTIONS[table.kind]));
  const means = [...kinds].join(' and ');
  const reason = why`The switch in ${inst.block} only chose constants for ${plan.join.phis}:
    they now come from ${means}`;
  cx.rewrite(reason, () => build(inst, plan));
  return true;
}

function build(inst: Switch, plan: LookupPlan): void {
  const { block, condition, defaultBlock, fn, successors } = inst;
  const { join, base, length, mask, needsRangeCheck } = plan;
  const builder = new Builder(inst);
  const constant = (value: bigint | number): Value => integerOfType(condition.type, value);
  const flags = plan.isIndexExact ? Flag.nsw : 0;
  const index =
    base === 0n
      ? condition
      : builder.binary('sub', condition, constant(base), 'switch.tableidx', flags);
  const inRange = needsRangeCheck ? builder.compare('ult', index, constant(length)) : undefined;

  const first = insertBlock(new BasicBlock(mask ? 'switch.hole_check' : 'switch.lookup'), fn, join);
  const lookup = mask ? insertBlock(new BasicBlock('switch.lookup'), fn, join) : first;
  const entry = builder.add(
    inRange ? createBranch(inRange, first, defaultBlock) : createJump(first),
  );
  builder.position = first;
  if (mask) {
    builder.add(createBranch(testBit(builder, mask, index, length), lookup, defaultBlock));
    addPredecessorLike(defaultBlock, first, block);
  }
  if (!inRange) removePredecessor(defaultBlock, block, true);
  const weights = weightsOf(inst);
  if (weights && inRange) setWeights(entry, [totalWeight(weights.slice(1)), weights[0]]);

  builder.position = lookup;
  const hasHoles = length > inst.keys.length;
  join.phis.forEach((phi, at) => {
    const column = plan.columns[at];
    if (inRange && !hasHoles) reuseRangeCheck(phi, column, inRange, entry);
    addIncoming(phi, column.table.read(builder, index), lookup);
  });
  builder.add(createJump(join));
  const targets = successors.slice(1);
  const arms = targets.filter((target) => target !== defaultBlock);
  const toDefault = targets.filter((target) => target === defaultBlock);
  removeEdges(block, [...arms, ...toDefault]);
  erase(inst);
}

function testBit(builder: Builder, mask: bigint, index: Value, length: number): Value {
  const type = integerType(Math.max(8, 2 ** Math.ceil(Math.log2(length))));
  const position = builder.resize('zext', index, type, 'switch.maskindex');
  const shifted = builder.binary('lshr', constantInt(type, mask), position, 'switch.shifted');
  return builder.cast('trunc', shifted, I1, 'switch.lobit');
}

/** A comparison that tells the default's result from all others only repeats the range check. */
function reuseRangeCheck(
  phi: Phi,
  { entries, fallback }: Column,
  inRange: Value,
  entry: Instruction,
): void {
  const { block: head } = entry;
  const isFromSwitch = (source: BasicBlock): boolean =>
    source === head || source.uniquePredecessor === head;
  if (!fallback || !phi.incomingBlocks.every(isFromSwitch)) return;
  for (const compare of phi.users) {
    if (!is(compare, 'icmp') || compare.left !== phi || !isConstant(compare.right)) continue;
    const { right, details } = compare;
    const usual = foldCompare(details.predicate, fallback, right);
    if (usual?.kind !== 'int') continue;
    const opposite = usual === TRUE ? FALSE : TRUE;
    if (!entries.every((value) => foldCompare(details.predicate, value, right) === opposite)) {
      continue;
    }
    replaceAllUses(
      compare,
      usual === TRUE ? new Builder(entry).not(inRange, 'inverted.cmp') : inRange,
    );
  }
}
