/** Finds what a declared function does. */
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Code } from '../frame';
import type { Signature } from '../operations/lanes';
import { unsupported } from '../stop';
import type { Builtin } from './builtin';
import { CONSTRAINED, constrainedIntrinsic } from './constrained';
import { allocatorOf } from './heap';
import { assumption, INTRINSICS_WITH_EFFECTS } from './intrinsics';
import { libraryFunction, libraryIntrinsic } from './libc';
import { pureIntrinsic } from './pure';

function signatureOf(call: CallLike): Signature {
  return { result: call.type, operands: call.args.map(({ type }) => type), flags: call.flags };
}

/** Nothing, for a function that only the outside world knows. */
export function builtinOf(callee: IRFunction, call: CallLike, code: Code): Builtin | undefined {
  if (!isReserved(callee)) {
    return libraryFunction(callee, signatureOf(call)) ?? allocatorOf(callee);
  }
  const name = callee.intrinsic?.name ?? callee.name;
  if (name === 'llvm.assume') return assumption(call, code);
  if (name.startsWith(CONSTRAINED)) return constrainedIntrinsic(name, call);
  return (
    INTRINSICS_WITH_EFFECTS.get(name) ??
    pureIntrinsic(name, signatureOf(call)) ??
    libraryIntrinsic(name, signatureOf(call)) ??
    unsupported(`the intrinsic ${name}`)
  );
}
