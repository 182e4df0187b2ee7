/**
 * A trampoline is a little code that calls a nested function with its `nest` argument. A call of
 * one whose contents are known calls that function itself.
 */
import { AttributeList } from '../../../core/ir/attributes';
import { setOperand } from '../../../core/ir/edit';
import { mayWriteMemory } from '../../../core/ir/effects';
import { intrinsicOf, is, type CallLike } from '../../../core/ir/instruction';
import { functionType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { callWith } from '../../../core/transform/calls';
import { why } from '../../reason';
import { combine } from '../combine';

function initializes(user: Value, memory: Value): user is CallLike {
  return (
    is(user, 'call') && user.intrinsic === 'llvm.init.trampoline' && user.operand(0) === memory
  );
}

/** The call that filled the memory: the only one of a private slot, or the last write above. */
function initializationOf(adjustment: CallLike): CallLike | undefined {
  const memory = adjustment.operand(0);
  if (is(memory, 'alloca')) {
    const [only, ...others] = memory.users.filter(
      (user) => intrinsicOf(user) !== 'llvm.adjust.trampoline',
    );
    if (only && others.length === 0 && initializes(only, memory)) return only;
  }
  let inst = adjustment.previous;
  while (inst && !mayWriteMemory(inst)) inst = inst.previous;
  return inst && initializes(inst, memory) ? inst : undefined;
}

export const TRAMPOLINE = combine(['call', 'invoke'], (call, cx) => {
  const { callee, details } = call;
  if (!is(callee, 'call') || callee.intrinsic !== 'llvm.adjust.trampoline') return false;
  const [, nested, chain] = initializationOf(callee)?.args ?? [];
  if (nested?.kind !== 'function' || details.attributes.parameters.some((set) => set.has('nest')))
    return false;
  const nest = nested.args.find(({ attributes }) => attributes.has('nest'));
  const { result, parameters, variadic } = details.functionType;
  if (nest && (nest.type !== chain.type || nest.index > parameters.length)) return false;
  const reason = why`${callee} is a trampoline to ${nested}, which ${call} now calls itself`;
  if (!nest) return cx.change(call, reason, () => setOperand(call, call.operandCount - 1, nested));
  return cx.erase(call, reason, (b) => {
    const withChain = <T>(list: readonly T[], item: T): T[] => list.toSpliced(nest.index, 0, item);
    const old = details.attributes;
    const sets = withChain(
      call.args.map((_, index) => old.parameter(index)),
      nest.attributes,
    );
    const changes = {
      functionType: functionType(result, withChain(parameters, nest.type), variadic),
      attributes: new AttributeList(old.fn, old.result, sets),
    };
    return b.add(
      callWith(call, { callee: nested, args: withChain(call.args, chain), details: changes }),
    );
  });
});
