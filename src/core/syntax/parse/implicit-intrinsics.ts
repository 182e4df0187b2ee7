import { setUse } from '../../ir/edit';
import { isCallLike } from '../../ir/instruction';
import { findIntrinsic, matchIntrinsic } from '../../ir/intrinsics';
import { declareIntrinsic } from '../intrinsic-declarations';
import { typeText } from '../print/types';
import { failAt } from './reference';
import type { Parser } from './state';

/** An intrinsic may be called without a declaration. Each call's type says which one it means. */
export function declareUsedIntrinsics(p: Parser): void {
  const { pending } = p.globals;
  const byName = [...pending].sort(([a], [b]) => (String(a) < String(b) ? -1 : 1));
  for (const [name, { at, standIn }] of byName) {
    const intrinsic = findIntrinsic(String(name));
    if (!intrinsic) continue;
    for (const use of standIn.uses) {
      const call = use.user;
      if (!isCallLike(call) || use.index !== call.operandCount - 1) {
        failAt(at, `@${name} is an intrinsic, so it can only be called`);
      }
      const { functionType } = call.details;
      const overloads = matchIntrinsic(intrinsic, functionType);
      if (!overloads) failAt(at, `@${name} cannot be called as ${typeText(functionType)}`);
      setUse(use, declareIntrinsic(p.module, intrinsic.name, overloads));
    }
    pending.delete(name);
  }
}
