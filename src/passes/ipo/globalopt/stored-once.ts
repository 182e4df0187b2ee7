/** A variable to which only one value is ever stored holds either that or its initializer. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { accessAt, liveUses } from '../../../core/analysis/global-uses';
import { Builder } from '../../../core/ir/builder';
import {
  FALSE,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  TRUE,
} from '../../../core/ir/constants';
import type { Constant } from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { erase, setInitializer, takeName } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import type { GlobalVariable } from '../../../core/ir/globals';
import { is, type Load, type Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { allocationSize } from '../../../core/ir/type-layout';
import { I1, scalarType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { replaceAndErase } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Placement } from '../shared/placement';
import { describeAsFlag } from '../shared/variable-debug-info';
import { treatAsConstant } from './accesses';
import { useOnlyPointer } from './null-or-pointer';
import type { Usage } from './usage';

export function useOnlyStoredValue(
  variable: GlobalVariable,
  store: Store,
  usage: Usage,
  placement: Placement,
  cx: PassContext<unknown>,
): void {
  const { value } = store;
  const first = present(variable.initializer, 'the initializer of an internal variable');
  const { layout } = variable.module;
  // The shared memory of a GPU cannot be given an initializer.
  const mustStayUndefined = isUndefOrPoison(first) && variable.type.addressSpace !== 0;
  const fits = allocationSize(layout, value.type) === allocationSize(layout, first.type);
  if (isConstant(value) && isUndefOrPoison(first) && fits && !mustStayUndefined) {
    const reason = why`${variable} now starts as ${value}: until it was given that, it was undefined`;
    cx.rewrite(reason, () => setInitializer(variable, value));
    return treatAsConstant(variable, false, cx);
  }
  if (useOnlyPointer(variable, value, placement, cx)) return;
  if (!isConstant(value)) {
    return cx.missed(why`${variable} is not a constant: ${store.fn} stores ${value} in it`);
  }
  if (usage.writes.length === 1 && forward(store, variable, cx)) return;
  if (!usage.isAtomic && !mustStayUndefined) shrinkToFlag(variable, first, value, cx);
}

/** After the only store, the variable holds the constant for good. */
function forward(store: Store, variable: GlobalVariable, cx: PassContext<unknown>): boolean {
  const { fn, value } = store;
  const loads = variable.users.filter(
    (user): user is Load =>
      is(user, 'load') &&
      user.fn === fn &&
      user.type === value.type &&
      isSimpleAccess(user) &&
      dominatorTree(fn).isAvailableAt(store, user),
  );
  for (const load of loads) {
    cx.rewrite(why`${load} is ${value}: it comes after the only store to ${variable}`, () =>
      replaceAndErase(load, value),
    );
  }
  return loads.length > 0;
}

/** One bit can say which of the two it holds, and later passes then see that there are only two. */
function shrinkToFlag(
  variable: GlobalVariable,
  first: Constant,
  second: Constant,
  cx: PassContext<unknown>,
): void {
  const { valueType } = variable;
  // A choice between floats or pointers would cost more than the load that it replaces.
  const isDear =
    valueType.kind === 'vector' || ['float', 'pointer'].includes(scalarType(valueType).kind);
  if (valueType === I1 || isDear) return;
  const accesses = liveUses(variable).map(accessAt);
  if (!accesses.every((it): it is Load | Store => !!it && accessedType(it) === valueType)) return;

  cx.rewrite(why`Shrank ${variable} to one bit: it is either ${first} or ${second}`, () => {
    setInitializer(variable, FALSE);
    describeAsFlag(variable, first, second);
    const flags = new Map<Value, Value>([
      [first, FALSE],
      [second, TRUE],
    ]);
    for (const load of accesses.filter((access) => is(access, 'load'))) {
      const builder = new Builder(load);
      const flag = builder.add(createLoad(I1, variable, plainAccess(1)), `${load.name}.b`);
      const isZeroOrOne = isNullValue(first) && integerValue(second) === 1n;
      const wide = isZeroOrOne
        ? builder.cast('zext', flag, valueType)
        : builder.select(flag, second, first);
      flags.set(wide, flag);
      takeName(wide, load);
      replaceAndErase(load, wide);
    }
    for (const store of accesses.filter((access) => is(access, 'store'))) {
      const flag = present(flags.get(store.value), 'one of the two values, or a copy');
      new Builder(store).add(createStore(flag, variable, plainAccess(1)));
      erase(store);
    }
  });
}
