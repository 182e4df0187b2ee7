/** On 32-bit Windows, some arguments are built in the very place where the callee finds them. */
import { Builder } from '../../../core/ir/builder';
import { bundlesOf } from '../../../core/ir/bundles';
import { integerValue } from '../../../core/ir/constants';
import { createAlloca } from '../../../core/ir/create';
import { erase, setAttachments, takeName } from '../../../core/ir/edit';
import { is, isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { preferredAlignment } from '../../../core/ir/type-layout';
import { pointerType } from '../../../core/ir/types';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { callWith } from '../../../core/transform/calls';
import { replaceAndErase } from '../../../core/transform/dead-code';

/** Gives each such argument of the call an ordinary slot, which lasts until the call returns. */
export function allocateOnStack(old: CallLike): void {
  const setup = bundlesOf(old).find(({ tag }) => tag === 'preallocated')?.values[0];
  if (!is(setup, 'call') || !setup.next || !old.next) return;
  const { module } = old.fn;
  const { layout } = module;
  const stack = [pointerType(layout.allocaSpace)];
  const saved = new Builder(setup).call(declareIntrinsic(module, 'llvm.stacksave', stack), []);
  new Builder(old.next).call(declareIntrinsic(module, 'llvm.stackrestore', stack), [saved]);

  const bundles = bundlesOf(old).filter(({ tag }) => tag !== 'preallocated');
  const call = new Builder(old).add(callWith(old, { bundles }));
  setAttachments(call, old.attachments);
  takeName(call, old);
  replaceAndErase(old, call);

  const slots = new Map<bigint | undefined, Instruction>();
  for (const user of setup.users.filter(isCallLike)) {
    const type = user.details.attributes.fn.get('preallocated')?.type;
    if (!type) {
      erase(user);
      continue;
    }
    const index = integerValue(user.operand(1));
    const align = preferredAlignment(layout, type);
    const slot =
      slots.get(index) ??
      new Builder(setup.next).add(createAlloca(type, align, layout.allocaSpace), 'paarg');
    slots.set(index, slot);
    replaceAndErase(user, slot);
  }
  erase(setup);
}
