/** Changing the arguments and operand bundles of a call, and making or dropping an assumption. */
import type { Builder } from '../ir/builder';
import { bundlesOf, type BundleValues } from '../ir/bundles';
import { poison, TRUE } from '../ir/constants';
import { setDetails, setUse } from '../ir/edit';
import { is, newInstruction, type CallDetails, type CallLike } from '../ir/instruction';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { declareIntrinsic } from '../syntax/intrinsic-declarations';

export interface CallParts {
  readonly callee?: Value;
  readonly args?: readonly Value[];
  readonly bundles?: readonly BundleValues[];
  readonly details?: Partial<CallDetails>;
}

/** A call, `invoke` or `callbr` like this one but for the given parts, in no block. */
export function callWith(
  call: CallLike,
  { callee = call.callee, args = call.args, bundles = bundlesOf(call), details }: CallParts,
): CallLike {
  const all = {
    ...call.details,
    ...details,
    bundles: bundles.map(({ tag, values }) => ({ tag, size: values.length })),
  };
  const operands = [
    ...args,
    ...bundles.flatMap(({ values }) => values),
    ...call.successors,
    callee,
  ];
  const { result } = all.functionType;
  return newInstruction(call.opcode, result, operands, result === call.type ? call.flags : 0, all);
}

/** Blanks out the condition of an `llvm.assume`, or the one bundle, that this use is in. */
export function dropAssumption(use: Use): void {
  const { user } = use;
  if (!is(user, 'call')) return;
  if (use.index === 0) return setUse(use, TRUE);
  let end = user.argumentCount;
  const bundles = user.details.bundles.map((bundle) => {
    const start = end;
    end += bundle.size;
    return start <= use.index && use.index < end ? { ...bundle, tag: 'ignore' } : bundle;
  });
  setUse(use, poison(use.value.type));
  setDetails(user, { bundles });
}

export function assume(builder: Builder, condition: Value): CallLike {
  return builder.call(declareIntrinsic(builder.fn.module, 'llvm.assume'), [condition]);
}
