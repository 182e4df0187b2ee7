/**
 * A `#dbg_declare` ties a variable to its stack slot, which later rewrites may stop using. So the
 * variable is described by the values that go into the slot and come out of it instead.
 *
 *     #dbg_declare(ptr %x, !7, …)     =>       #dbg_value(i32 1, !7, …)
 *   store i32 1, ptr %x                      store i32 1, ptr %x
 */
import { integerValue } from '../../core/ir/constants';
import { withDeref, debugExpression, operationsOf } from '../../core/ir/debug-expression';
import type { DebugRecord } from '../../core/ir/debug-record';
import { addDebugRecords, eraseDebugRecord } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { is, type Alloca } from '../../core/ir/instruction';
import { isVolatile } from '../../core/ir/memory-operations';
import { isAggregate } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { isLifetimeMarker } from '../../core/transform/dead-code';
import { describeValueAt, redundantRecords, valueRecord } from '../../core/transform/debug-info';
import type { PassContext } from '../pass';
import { why } from '../reason';

export function lowerDeclares(fn: IRFunction, cx: PassContext<unknown>): void {
  let hasLowered = false;
  for (const inst of fn.instructions) {
    for (const record of inst.debugRecords) {
      const slot = record.kind === 'declare' ? record.values.at(0) : undefined;
      if (!is(slot, 'alloca') || !holdsOneValue(slot)) continue;
      const reason = why`Described the variable in ${slot} by the values that it takes`;
      cx.rewrite(reason, () => lower(record, slot));
      hasLowered = true;
    }
  }
  const redundant = hasLowered ? fn.blocks.flatMap(redundantRecords) : [];
  if (redundant.length === 0) return;
  cx.rewrite(why`Deleted the debug records that say nothing new`, () => {
    for (const record of redundant) eraseDebugRecord(record);
  });
}

/** A slot with a volatile access is sure to stay, so its declaration stays true. */
function holdsOneValue(slot: Alloca): boolean {
  if (integerValue(slot.operand(0)) !== 1n || isAggregate(slot.details.elementType)) return false;
  return !slot.users.some((user) => (is(user, 'load') || is(user, 'store')) && isVolatile(user));
}

function lower(declared: DebugRecord, slot: Alloca): void {
  const { module } = slot.fn;
  const pointers = new Set<Value>([slot]);
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses) {
      if (is(user, 'load') || (is(user, 'store') && index === 1)) describeValueAt(declared, user);
      else if (is(user, 'bitcast')) pointers.add(user);
      else if (is(user, 'call') && !isLifetimeMarker(user) && declared.expression) {
        // The callee may write the slot, so the debugger must look there.
        const expression = debugExpression(module, withDeref(operationsOf(declared.expression)));
        addDebugRecords(user, [valueRecord(module, declared, slot, expression)]);
      }
    }
  }
  eraseDebugRecord(declared);
}
