/**
 * A pointer that a loop moves along, and compares with a fixed end of the same object, is replaced by
 * its offset. The comparison is then one of integers, whose trip count later passes can work out.
 *
 *   %p = phi ptr [ %base, %entry ], [ %next, %loop ]     %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
 *   %next = getelementptr inbounds i8, ptr %p, i64 4     %i.next = add nsw i64 %i, 4
 *   %c = icmp eq ptr %next, %base.plus.40                %c = icmp eq i64 %i.next, 40
 */
import { asAddress, baseAndOffset, constantOffsetOf } from '../../../core/analysis/pointers';
import type { Comparison } from '../../../core/analysis/values/comparison';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, isNullValue, nullValue } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import { addIncoming, replaceAllUses } from '../../../core/ir/edit';
import { ADDRESS_FLAGS, Flag } from '../../../core/ir/flags';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import { indexType } from '../../../core/ir/type-layout';
import { I8, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { spendFuel } from '../../../core/support/fuel';
import { present } from '../../../core/support/invariant';
import { buildOffset } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import type { Combiner } from '../combiner';
import type { IntegerCompare } from './questions';

/** The phis and steps between `base` and `pointer`, each step after its operand, if there is nothing else. */
function webOf(pointer: Value, base: Value): Instruction[] | undefined {
  const web = new Set<Instruction>();
  const starts = [pointer];
  for (const start of starts) {
    const steps = new Set<Instruction>();
    for (let link = start; link !== base; link = link.operand(0)) {
      spendFuel();
      if (link.kind !== 'instruction' || steps.has(link)) return undefined;
      if (web.has(link)) break;
      steps.add(link);
      if (is(link, 'phi')) {
        if (!link.block.firstInsertionPoint) return undefined;
        starts.push(...link.operands.toReversed());
        break;
      }
      if (!is(link, 'getelementptr') || !link.has(Flag.inbounds)) return undefined;
      if (link.indices.filter((index) => !isConstant(index)).length > 1) return undefined;
    }
    for (const step of [...steps].reverse()) web.add(step);
  }
  return [...web];
}

/** Within a rewrite: gives each pointer of the web an offset, and computes it from that. */
function rebase(
  web: readonly Instruction[],
  base: Value,
  type: Type,
  cx: Combiner,
): Map<Value, Value> {
  const flags = web.reduce(
    (all, link) => (is(link, 'phi') ? all : all & link.flags),
    ADDRESS_FLAGS,
  );
  const offsets = new Map<Value, Value>([[base, nullValue(type)]]);
  const offsetOf = (pointer: Value): Value => present(offsets.get(pointer), 'an offset');
  const phis = new Map<Phi, Phi>();
  for (const link of web) {
    const builder = new Builder(link);
    if (is(link, 'phi')) {
      const phi = builder.add(createPhi(type), `${link.name}.idx`);
      phis.set(link, phi);
      offsets.set(link, phi);
      continue;
    }
    const [before, added] = [offsetOf(link.operand(0)), buildOffset(builder, link)];
    const noWrap = Flag.nsw | (flags & Flag.nuw);
    offsets.set(
      link,
      isNullValue(before)
        ? added
        : builder.binary('add', before, added, `${link.operand(0).name}.add`, noWrap),
    );
  }
  for (const [old, phi] of phis)
    for (const { value, block } of old.incoming) addIncoming(phi, offsetOf(value), block);
  for (const link of web) {
    const place = present(is(link, 'phi') ? link.block.firstInsertionPoint : link.next, 'a place');
    cx.worklist.pushUsers(link);
    cx.worklist.push(link);
    replaceAllUses(
      link,
      new Builder(place).address(I8, base, [offsetOf(link)], `${link.name}.ptr`, flags),
    );
  }
  return offsets;
}

export function asIndexedLoop(
  inst: IntegerCompare,
  { predicate, left: end, right: pointer }: Comparison,
  cx: Combiner,
): boolean {
  const { layout } = cx.query;
  const address = end.type.kind === 'pointer' && asAddress(end);
  if (!address || constantOffsetOf(layout, address) === undefined) return false;
  const { base, offset } = baseAndOffset(layout, end, Flag.inbounds);
  const web = base === end ? undefined : webOf(pointer, base);
  if (!web) return false;
  const type = indexType(layout, end.type);
  const reason = why`${pointer} always lies at an offset from ${base}, so ${inst} can compare offsets`;
  return cx.replace(inst, reason, (builder) =>
    builder.compare(
      predicate.replace(/^u/, 's') as IntegerPredicate,
      integerOfType(type, offset),
      present(rebase(web, base, type, cx).get(pointer), 'the offset of the pointer'),
    ),
  );
}
