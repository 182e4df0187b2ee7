/**
 * A load or store of a struct or array becomes one for each scalar in it.
 *
 *   store { i32, i8 } %v, ptr %p  =>  store i32 (extractvalue %v, 0), ptr (getelementptr %p, 0, 0)
 *                                     store i8 (extractvalue %v, 1), ptr (getelementptr %p, 0, 1)
 */
import { Builder } from '../../../core/ir/builder';
import { constantInt, poison } from '../../../core/ir/constants';
import {
  createCall,
  createLoad,
  createStore,
  plainAccess,
  plainCall,
} from '../../../core/ir/create';
import { erase } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import { INBOUNDS } from '../../../core/ir/flags';
import { is, type CallLike, type Load, type Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { isScalable, structLayout } from '../../../core/ir/type-layout';
import { I32, isAggregate, memberCount, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { alignmentAt } from '../../../core/numeric/integer';
import type { DataLayout } from '../../../core/target/data-layout';
import { describePart } from '../../../core/transform/access-metadata';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { bytesAllocated } from './sizes';
import type { State } from './state';

/** A short type can describe any number of scalars, and each would take three instructions. */
const MAX_MEMBERS = 65_536;

interface Member {
  readonly type: Type;
  readonly path: readonly number[];
  readonly offset: number;
}

function scalarsIn(layout: DataLayout, aggregate: Type): Member[] | undefined {
  const scalars: Member[] = [];
  const stack: Member[] = [{ type: aggregate, path: [], offset: 0 }];
  let budget = MAX_MEMBERS;
  for (let member = stack.pop(); member; member = stack.pop()) {
    const { type, path, offset } = member;
    if (!isAggregate(type)) {
      scalars.push(member);
      continue;
    }
    budget -= memberCount(type);
    if (budget < 0) return undefined;
    for (let index = memberCount(type) - 1; index >= 0; index--) {
      const [inner, start] =
        type.kind === 'struct'
          ? [type.fields[index], Number(structLayout(layout, type).offsets[index])]
          : [type.element, index * bytesAllocated(layout, type.element)];
      stack.push({ type: inner, path: [...path, index], offset: offset + start });
    }
  }
  return scalars;
}

function isFakeUse(call: CallLike): boolean {
  return call.intrinsic === 'llvm.fake.use' && call.argumentCount === 1;
}

export function splitAggregateAccess(access: Load | Store, { cx, assignments }: State): void {
  const whole = accessedType(access);
  if (!isAggregate(whole) || !isSimpleAccess(access) || isScalable(whole)) return;
  const scalars = scalarsIn(access.fn.module.layout, whole);
  if (!scalars) return cx.note(why`${access} has over ${MAX_MEMBERS} members, so it is not split`);

  cx.rewrite(why`Split ${access} into one ${access.opcode} for each member`, () => {
    const builder = new Builder(access);
    const stem = access.opcode === 'load' ? access.name : access.value.name;
    // A use that only keeps the value alive for a debugger is split too.
    const fakeUses = access.users.filter((user) => is(user, 'call')).filter(isFakeUse);
    let loaded: Value = poison(whole);
    for (const { type, path, offset } of scalars) {
      const name = [stem, 'fca', ...path].join('.');
      const details = plainAccess(alignmentAt(access.details.align, offset));
      const indices = [0, ...path].map((index) => constantInt(I32, index));
      const address = (): Value =>
        builder.address(whole, access.pointer, indices, `${name}.gep`, INBOUNDS);
      if (access.opcode === 'store') {
        const member = builder.extractValue(access.value, path, `${name}.extract`);
        const store = builder.add(createStore(member, address(), details));
        describePart(access, store, offset);
        assignments.splitOutside(access, store, scalars.length === 1);
      } else {
        const member = builder.add(createLoad(type, address(), details), `${name}.load`);
        describePart(access, member, offset);
        for (const fake of fakeUses) {
          new Builder(fake).add(
            createCall(fake.callee, [member], plainCall(fake.details.functionType)),
          );
        }
        loaded = builder.insertValue(loaded, member, path, `${name}.insert`);
      }
    }
    for (const fake of fakeUses) erase(fake);
    assignments.forget(access);
    if (access.opcode === 'load') replaceAndErase(access, loaded);
    else erase(access);
  });
}
