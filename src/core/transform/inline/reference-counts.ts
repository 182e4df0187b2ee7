/**
 * In Objective-C, a `clang.arc.attachedcall` bundle stands for a call that takes over the result: it
 * either retains the object or only claims it. Each `ret` of the copy must now do that itself.
 */
import { basePointer } from '../../ir/base-pointer';
import { Builder } from '../../ir/builder';
import { bundlesOf, findBundle } from '../../ir/bundles';
import { erase } from '../../ir/edit';
import { is, isCast, type CallLike, type Instruction, type Return } from '../../ir/instruction';
import type { IntrinsicName } from '../../ir/intrinsics';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import { rebuildCall } from './bundles';

const TAG = 'clang.arc.attachedcall';

export function takeOverResult(call: CallLike, exit: Return): void {
  const values = findBundle(call, TAG);
  if (!values?.length || !exit.returnValue) return;
  const retains = values[0].name.endsWith('retainAutoreleasedReturnValue');
  const object = basePointer(exit.returnValue);
  const count = (name: IntrinsicName, place: Instruction): void => {
    new Builder(place).call(declareIntrinsic(call.fn.module, name), [object]);
  };
  let last = exit.previous;
  while (last && isCast(last)) last = last.previous;
  const isHandOver = is(last, 'call') && last.intrinsic === 'llvm.objc.autoreleaseReturnValue';
  if (last && isHandOver && !last.hasUses && basePointer(last.operand(0)) === object) {
    // To autorelease and then retain is to do nothing.
    if (!retains) count('llvm.objc.release', last);
    erase(last);
  } else if (is(last, 'call') && last === object && !last.intrinsic && !findBundle(last, TAG)) {
    rebuildCall(last, { bundles: [...bundlesOf(last), { tag: TAG, values }] });
  } else if (retains) count('llvm.objc.retain', exit);
}
