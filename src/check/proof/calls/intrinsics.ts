/** The intrinsics that touch memory or control. `name` is always without `llvm.`. */
import type { CallLike } from '../../../core/ir/instruction';
import type { Execution } from '../execution/execution';
import { usePointer } from '../memory/addresses';
import { markLifetime, restoreStack, saveStack } from '../memory/allocation';
import { encodeCopy, encodeFill, encodeMasked, encodePatternFill } from '../memory/blocks';
import { requireRoom } from '../memory/bounds';
import { notCovered } from '../no-proof';
import { bitwise, resize } from '../terms/bits';
import { equals, isSet } from '../terms/compare';
import { and, ite, not } from '../terms/logic';
import { plus, subtract } from '../terms/sums';
import { encodePureIntrinsic } from '../values/intrinsics';
import type { Lanes } from '../values/lanes';

/** They are events, or unknown functions, as their declarations say. */
const OPAQUE =
  /^(trap|ubsantrap|debugtrap|sideeffect|frexp|modf|sincos(pi)?|l?l(round|rint)|[su](mul|div)\.fix.*|clmul|convert\..*)$/;

const OF_A_TARGET = /^(x86\.(sse|ssse|avx|bmi|aesni|pclmul|sha|fma)|(aarch64|arm)\.(neon|crc32))/;

export function isOpaqueIntrinsic(name: string): boolean {
  return OPAQUE.test(name) || OF_A_TARGET.test(name);
}

/** `operands` are the arguments, then those of the bundles. */
export function encodeIntrinsic(
  cx: Execution,
  call: CallLike,
  name: string,
  operands: readonly Lanes[],
): Lanes {
  switch (name) {
    case 'donothing':
    case 'fake.use':
    case 'prefetch':
    case 'var.annotation':
      return [];
    case 'assume':
      cx.undefinedIf(not(isSet(cx.wellDefined(operands[0][0]).bits)));
      assumeBundles(cx, call, operands);
      return [];
    case 'lifetime.start':
    case 'lifetime.end':
      markLifetime(cx, operands[0][0], name === 'lifetime.start');
      return [];
    case 'stacksave':
      return [saveStack(cx, call)];
    case 'stackrestore':
      restoreStack(cx, call, operands[0][0]);
      return [];
    case 'experimental.memset.pattern':
      encodePatternFill(cx, call, operands);
      return [];
    case 'experimental.noalias.scope.decl':
      declareScopes(cx, call);
      return [];
    case 'memcpy':
    case 'memcpy.inline':
    case 'memmove':
    case 'memcpy.element.unordered.atomic':
    case 'memmove.element.unordered.atomic':
      encodeCopy(cx, call, operands, name.startsWith('memmove'));
      return [];
    case 'memset':
    case 'memset.inline':
    case 'memset.element.unordered.atomic':
      encodeFill(cx, call, operands);
      return [];
    case 'masked.load':
    case 'masked.store':
    case 'masked.gather':
    case 'masked.scatter':
      return encodeMasked(cx, call, name, operands);
    default:
      return encodePureIntrinsic(cx, call, name, operands);
  }
}

function declareScopes(cx: Execution, call: CallLike): void {
  const list = call.operand(0);
  const frame = cx.frames.findLast(({ fn }) => fn === call.fn);
  if (list.kind !== 'metadata' || list.metadata.kind !== 'node') return;
  for (const scope of list.metadata.operands) {
    if (scope?.kind === 'node') frame?.scopes.set(scope, (frame.scopes.get(scope) ?? 0) + 1);
  }
}

function assumeBundles(cx: Execution, call: CallLike, operands: readonly Lanes[]): void {
  let next = call.argumentCount;
  for (const { tag, size } of call.details.bundles) {
    const [start, values] = [next, operands.slice(next, (next += size))];
    if (tag === 'ignore' || tag === 'cold') continue;
    const { type } = call.operand(start);
    if (tag === 'noundef') {
      for (const lane of values[0]) cx.wellDefined(lane);
      continue;
    }
    const isAboutPointer =
      size > 0 && ['nonnull', 'align', 'dereferenceable'].includes(tag) && type.kind === 'pointer';
    if (!isAboutPointer) notCovered(`the assumption "${tag}"`);
    const pointer = usePointer(cx, values[0][0], type);
    const { address } = pointer;
    const [amount, offset] = values
      .slice(1)
      .map(([lane]) => resize(cx.wellDefined(lane).bits, address.width));
    if (tag === 'nonnull') cx.undefinedIf(equals(address, 0));
    if (tag === 'dereferenceable')
      cx.onlyIf(not(equals(amount, 0)), () => requireRoom(cx, pointer, amount, false));
    if (tag !== 'align') continue;
    const [mask, moved] = [plus(amount, -1), offset ? subtract(address, offset) : address];
    const isPowerOfTwo = and(not(equals(amount, 0)), equals(bitwise('bvand', [amount, mask]), 0));
    cx.undefinedIf(not(equals(ite(isPowerOfTwo, bitwise('bvand', [moved, mask]), moved), 0)));
  }
}
