/**
 * When all successors hold only the same terminator, that terminator replaces the branch.
 * Where a phi below told the two sides apart, a select now does.
 *
 *   head: br i1 %c, label %a, label %b               head: %x.y = select i1 %c, i32 %x, i32 %y
 *   a:    br label %join                       =>          br label %join
 *   b:    br label %join                             join: phi [ %x.y, %head ], ...
 *   join: phi [ %x, %a ], [ %y, %b ], ...
 */
import { isConditional, type ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { copyInstruction } from '../../../../core/ir/create';
import { erase, insert, replaceAllUses, takeName } from '../../../../core/ir/edit';
import { is, type Instruction, type Phi, type Switch } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { eraseDeadChains } from '../../../../core/transform/dead-code';
import {
  keepCommonPromises,
  mayBeMerged,
  mergeLocations,
} from '../../../../core/transform/merge-instructions';
import { addPredecessorLike, setIncomingValue } from '../../../../core/transform/phis';
import { why } from '../../../reason';
import { faultCausedBy } from '../blocks/undefined-edges';
import type { Context } from '../options';
import { selectLike } from '../selects/hoisting';
import { hoistCommonRecords } from './common-records';

export function hoistCommonTerminator(
  branch: ConditionalBranch | Switch,
  row: readonly Instruction[],
  cx: Context,
): boolean {
  const [first] = row;
  const sides = row.map((inst) => inst.block);
  if (is(first, 'callbr') || (is(first, 'invoke') && is(branch, 'switch'))) return false;
  if (!row.every(mayBeMerged)) return false;
  const valuesOf = (phi: Phi): Value[] => sides.map((side) => phi.valueFrom(side));
  const phis = [...new Set(first.successors)]
    .flatMap((successor) => successor.phis)
    .filter((phi) => new Set(valuesOf(phi)).size > 1);
  const canSelect = (phi: Phi): boolean =>
    valuesOf(phi).every((value, at) => value !== row[at] && !faultCausedBy(value, phi));
  if (!phis.every((phi) => isConditional(branch) && canSelect(phi))) return false;

  const reason = why`${sides} hold nothing but the same ${first.opcode},
    so ${branch.block} does it itself`;
  cx.rewrite(reason, () => hoist(row, branch, phis));
  return true;
}

/** `phis` are those below that tell the sides apart. */
function hoist(
  row: readonly Instruction[],
  branch: ConditionalBranch | Switch,
  phis: readonly Phi[],
): void {
  const [first, ...others] = row;
  hoistCommonRecords(branch, row);
  const hoisted = insert(copyInstruction(first), branch);
  for (const inst of row) if (inst.hasUses) replaceAllUses(inst, hoisted);
  takeName(hoisted, first);
  for (const other of others) {
    mergeLocations(hoisted, other);
    if (is(hoisted, 'invoke')) keepCommonPromises(hoisted, other, true);
  }
  const sides = row.map((inst) => inst.block);
  if (isConditional(branch)) chooseBySelects(phis, sides, branch, hoisted);
  const { block, condition } = branch;
  for (const successor of first.successors) addPredecessorLike(successor, block, first.block);
  erase(branch);
  eraseDeadChains([condition]);
}

/** Phis that choose between the same two values share one select. */
function chooseBySelects(
  phis: readonly Phi[],
  sides: readonly BasicBlock[],
  branch: ConditionalBranch,
  before: Instruction,
): void {
  const selects = new Map<string, Value>();
  for (const phi of phis) {
    const values = sides.map((side) => phi.valueFrom(side));
    const key = values.map(({ id }) => id).join();
    const name = values.map((value) => value.name).join('.');
    const select = selects.get(key) ?? selectLike(branch, values, name, phi.flags, before);
    selects.set(key, select);
    for (const side of sides) setIncomingValue(phi, side, select);
  }
}
