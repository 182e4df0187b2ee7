/** Finds what a declared function does. */
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Code } from '../frame';
import type { Signature } from '../operations/lanes';
import { isOwnFunction } from '../outside/library';
import { unsupported } from '../stop';
import type { Builtin } from './builtin';
import { CONSTRAINED, constrainedIntrinsic } from './constrained';
import { allocatorOf } from './heap';
import { assumption, INTRINSICS_WITH_EFFECTS } from './intrinsics';
import { libraryFunction } from './libc';
import { pureIntrinsic } from './pure';

function signatureOf(call: CallLike): Signature {
  return { result: call.type, operands: call.args.map(({ type }) => type), flags: call.flags };
}

/** Nothing, for a function that only the outside world knows. */
export function builtinOf(
  callee: IRFunction | undefined,
  call: CallLike,
  code: Code,
): Builtin | undefined {
  if (!callee) return allocatorOf(callee, call);
  if (!isReserved(callee)) {
    const library = libraryFunction(callee, signatureOf(call));
    if (!library || !isOwnFunction(callee, call)) return library ?? allocatorOf(callee, call);
    // A program is still linked with the library, but a transformation may not count on that.
    const own = allocatorOf(callee, call);
    return (machine, args) => {
      if (!machine.isChecking) return library(machine, args, call);
      return own ? own(machine, args, call) : machine.outside.call(call, callee, args);
    };
  }
  const name = callee.intrinsic?.name ?? callee.name;
  if (name === 'llvm.assume') return assumption(call, code);
  if (name.startsWith(CONSTRAINED)) return constrainedIntrinsic(name, call);
  return (
    INTRINSICS_WITH_EFFECTS.get(name) ??
    pureIntrinsic(name, signatureOf(call)) ??
    unsupported(`the intrinsic ${name}`)
  );
}
