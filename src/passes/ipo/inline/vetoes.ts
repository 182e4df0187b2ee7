/** What attributes and linkage decide, before any cost is counted. */
import { isLibraryName } from '../../../core/facts/library';
import { areInlineCompatible } from '../../../core/facts/target/inlining';
import type { AttributeSet } from '../../../core/ir/attributes';
import { argumentAttribute, callHas } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import { addressSpaceOf } from '../../../core/ir/types';
import { obstacleInCallee } from '../../../core/transform/inline/obstacles';
import { why, type Reason } from '../../reason';

/** Code that is instrumented in one of these ways must not be mixed with code that is not. */
const MUST_AGREE =
  /^(sanitize_.*|safestack|shadowcallstack|noprofile|"(use-sample-profile|sign-return-address(-key)?|branch-protection-pauth-lr))$/;

/** Why the call stays, whatever it costs. This ends the sentence "It was not inlined: ...". */
export function vetoOf(call: CallLike, callee: IRFunction): Reason | undefined {
  const { fn: caller } = call;
  const { allocaSpace } = caller.module.layout;
  const isCopiedElsewhere = call.args.some(({ type }, index) => {
    return argumentAttribute(call, index, 'byval') && addressSpaceOf(type) !== allocaSpace;
  });
  if (isCopiedElsewhere) return why`a byval argument is not in the address space of the stack`;
  if (call.details.attributes.fn.has('noinline')) return why`the call is marked noinline`;
  if (callHas(call, 'alwaysinline') || callee.attributes.fn.has('presplitcoroutine')) {
    const obstacle = obstacleInCallee(callee);
    return obstacle === undefined ? undefined : why`${obstacle}`;
  }
  const [ours, theirs] = [caller.attributes.fn, callee.attributes.fn];
  if (ours.has('optnone')) return why`${caller} is optnone`;
  if (theirs.has('noinline')) return why`${callee} is marked noinline`;
  if (callee.isInterposable || theirs.has('"loader-replaceable')) {
    return why`another definition may take the place of ${callee} when the program is linked`;
  }
  if (!areInlineCompatible(caller, callee)) {
    return why`${callee} may use features of the processor that ${caller} does not have`;
  }
  const name = conflictBetween(ours, theirs);
  if (name === undefined) return undefined;
  return why`${caller} and ${callee} disagree on the attribute ${name.replace('"', '')}`;
}

function conflictBetween(ours: AttributeSet, theirs: AttributeSet): string | undefined {
  const unshared = [...ours.all, ...theirs.all].find(({ name }) => {
    if (ours.has(name) && ours.get(name)?.text === theirs.get(name)?.text && theirs.has(name)) {
      return false;
    }
    if (MUST_AGREE.test(name)) return true;
    if (ours.has(name)) return false;
    // The callee's code relies on these, and would lose them.
    const hidesBuiltin = name === '"no-builtins' || isLibraryName(name.replace('"no-builtin-', ''));
    if (hidesBuiltin) return !ours.has('"no-builtins');
    return name === 'null_pointer_is_valid';
  });
  return unshared?.name ?? conflictOfDenormals(ours, theirs);
}

const DENORMALS = ['denormal-fp-math', 'denormal-fp-math-f32'];

function conflictOfDenormals(ours: AttributeSet, theirs: AttributeSet): string | undefined {
  return DENORMALS.find((key) => {
    const [outer, inner] = [ours, theirs].map((set) => {
      const modes = (set.string(key) ?? set.string(DENORMALS[0]) ?? 'ieee').split(',');
      return [modes[0], modes.at(-1)];
    });
    return inner.some((mode, side) => mode !== 'dynamic' && mode !== outer[side]);
  });
}
