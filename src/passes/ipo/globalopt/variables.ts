/** What to do with one variable, by how it is read and written. */
import { foldConstant } from '../../../core/analysis/fold';
import { setInitializer } from '../../../core/ir/edit';
import type { GlobalVariable } from '../../../core/ir/globals';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Placement } from '../shared/placement';
import { dropWrites, treatAsConstant } from './accesses';
import { makeLocal } from './make-local';
import { split } from './split';
import { useOnlyStoredValue } from './stored-once';
import { changingWrites, isWholeStore, markUnnamedAddress, usageOf } from './usage';

export function improveVariable(
  variable: GlobalVariable,
  placement: Placement,
  cx: PassContext<unknown>,
): void {
  foldInitializer(variable, cx);
  const usage = usageOf(variable);
  markUnnamedAddress(variable, usage, cx);
  const { isConstant, externallyInitialized } = variable.properties;
  if (!variable.hasLocalLinkage || isConstant || variable.name.startsWith('llvm.')) return;
  if (usage.escape) {
    return cx.missed(why`${variable} stays as it is: through ${usage.escape}, it may be read or
      written in ways that cannot be followed`);
  }
  if (makeLocal(variable, usage, cx)) return;
  if (!usage.isRead) return dropWrites(variable, why`nothing reads it`, cx);

  const changes = changingWrites(variable, usage);
  if (changes.length === 0 && !externallyInitialized) {
    // An atomic load may be made of an instruction that also writes, so it needs writable memory.
    treatAsConstant(variable, !usage.isAtomic, cx);
    if (!variable.parent) return;
  }
  if (split(variable, placement, cx) || changes.length === 0 || externallyInitialized) return;

  const stores = changes.filter((write) => isWholeStore(write, variable));
  const other = changes.find(
    (write) => !isWholeStore(write, variable) || write.value !== stores[0].value,
  );
  if (!other) useOnlyStoredValue(variable, stores[0], usage, placement, cx);
  else cx.missed(why`${variable} is not a constant: ${other} in ${other.fn} changes it`);
}

function foldInitializer(variable: GlobalVariable, cx: PassContext<unknown>): void {
  const { initializer, module } = variable;
  const folded = initializer && foldConstant(initializer, module.layout);
  if (!folded || folded === initializer) return;
  cx.rewrite(why`Folded the initializer of ${variable}`, () => setInitializer(variable, folded));
}
