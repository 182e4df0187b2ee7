/**
 * A variable that starts as null, and is only ever given one pointer. To go through null is
 * undefined behaviour, so whatever goes through the loaded pointer may assume that it is that one.
 */
import { callAt, accessAt, liveUses } from '../../../core/analysis/global-uses';
import { isNullPointerValid } from '../../../core/analysis/pointers';
import { basePointer } from '../../../core/ir/base-pointer';
import { addressExpression, castExpression } from '../../../core/ir/constant-expression';
import { isNullValue, type Constant } from '../../../core/ir/constants';
import { erase, replaceOperand, setUse } from '../../../core/ir/edit';
import type { GlobalVariable } from '../../../core/ir/globals';
import { is, type Instruction, type Load } from '../../../core/ir/instruction';
import type { Use } from '../../../core/ir/use';
import { isConstant, type User, type Value } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Placement } from '../shared/placement';
import { dropWrites } from './accesses';
import { allocateStatically } from './heap';

export function useOnlyPointer(
  variable: GlobalVariable,
  stored: Value,
  placement: Placement,
  cx: PassContext<unknown>,
): boolean {
  const { initializer, valueType, module } = variable;
  const pointer = basePointer(stored);
  if (valueType.kind !== 'pointer' || pointer.type.kind !== 'pointer') return false;
  if (!initializer || !isNullValue(initializer) || isNullPointerValid(valueType, undefined))
    return false;
  if (is(pointer, 'call')) return allocateStatically(variable, pointer, placement, cx);
  if (!isConstant(stored) || stored.type !== valueType) return false;

  const { version } = module;
  for (const load of variable.users.filter((user) => is(user, 'load'))) {
    if (load.type === valueType && !isNullPointerValid(valueType, load.fn)) {
      bypass(load, stored, variable, cx);
    }
  }
  if (liveUses(variable).every(({ user }) => is(user, 'store'))) {
    dropWrites(variable, why`nothing reads it any more`, cx);
  }
  return module.version !== version;
}

function bypass(
  load: Load,
  pointer: Constant,
  variable: GlobalVariable,
  cx: PassContext<unknown>,
): void {
  const known = new Map<Instruction, Constant>([[load, pointer]]);
  const trapping: [Use, Constant][] = [];
  for (const [inst, constant] of known) {
    for (const use of inst.uses) {
      const { user } = use;
      const derived = derivedFrom(constant, user);
      if (accessAt(use) ?? callAt(use)) trapping.push([use, constant]);
      else if (derived && user.kind === 'instruction') known.set(user, derived);
    }
  }
  if (trapping.length === 0 && load.hasUses) return;
  const reason = why`Used ${pointer} for ${load}: otherwise ${variable} is null, and to go through
    null is undefined behaviour`;
  cx.rewrite(reason, () => {
    for (const [use, constant] of trapping) {
      const call = callAt(use);
      if (call) replaceOperand(call, use.value, constant);
      else setUse(use, constant);
    }
    for (const inst of [...known.keys()].reverse()) if (!inst.hasUses) erase(inst);
  });
}

function derivedFrom(pointer: Constant, user: User): Constant | undefined {
  if (is(user, 'addrspacecast')) return castExpression('addrspacecast', pointer, user.type);
  if (!is(user, 'getelementptr')) return undefined;
  const { indices, details } = user;
  return indices.every(isConstant) ? addressExpression(pointer, indices, details) : undefined;
}
