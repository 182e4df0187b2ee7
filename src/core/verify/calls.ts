/** What every `call`, `invoke` and `callbr` must obey. */
import type { AttributeSet } from '../ir/attributes';
import { basePointer } from '../ir/base-pointer';
import { callingConventionName } from '../ir/calling-conventions';
import { Flag } from '../ir/flags';
import type { IRFunction } from '../ir/function';
import { is, type CallLike } from '../ir/instruction';
import { isReserved } from '../ir/intrinsics';
import { abiAlignment, isSized } from '../ir/type-layout';
import { PTR, VOID, type Type, METADATA } from '../ir/types';
import type { Value } from '../ir/values';
import { wrap } from '../numeric/integer';
import { typeText } from '../syntax/print/types';
import { bundlesComplaint } from './bundles';
import { functionAttributesComplaint } from './function-attributes';
import { isOnlyForIntrinsics } from './functions';
import { assemblyComplaint } from './inline-assembly';
import { intrinsicComplaint } from './intrinsics';
import { mustTailComplaint } from './must-tail';
import { firstComplaint, unless, type Complaint, type Report } from './report';
import { isTokenLike } from './special-types';
import { signatureAttributesComplaint } from './value-attributes';
import { findBundle } from '../ir/bundles';

export function verifyCall(call: CallLike, report: Report): void {
  const { callee, args } = call;
  const { attributes, functionType } = call.details;
  const fn = callee.kind === 'function' ? callee : undefined;
  const isIntrinsic = fn !== undefined && isReserved(fn);
  const types = args.map(({ type }) => type);
  const complaint =
    signatureAttributesComplaint(attributes, functionType, types, {
      module: report.module,
      isIntrinsic,
      takesElementType: isIntrinsic || callee.kind === 'asm',
    }) ??
    functionAttributesComplaint(call, attributes, functionType, report) ??
    calleeComplaint(call, fn) ??
    firstComplaint(args, (value, index) => {
      const found = argumentComplaint(call, value, index);
      return found && `argument ${index + 1} ${found}`;
    }) ??
    bundlesComplaint(call) ??
    (isIntrinsic ? intrinsicComplaint(call, fn, report) : ordinaryComplaint(call, report)) ??
    (callee.kind === 'asm' ? assemblyComplaint(call, callee) : undefined) ??
    (call.details.tail === 'musttail' ? mustTailComplaint(call) : undefined);
  report.add(call, complaint);
}

const ENTERED_FROM_OUTSIDE =
  /^(amdgpu_([ceghlpv]s|kernel|cs_chain(_preserve)?|gfx_whole_wave)|spir_kernel)$/;

function calleeComplaint(call: CallLike, fn: IRFunction | undefined): Complaint {
  const { attributes, callingConvention } = call.details;
  if (call.callee.type.kind !== 'pointer') return 'only a pointer can be called';
  const convention = callingConvention !== 0 && callingConventionName(callingConvention);
  if (convention && ENTERED_FROM_OUTSIDE.test(convention)) {
    return `${convention} functions are started by the GPU, and cannot be called`;
  }
  if (attributes.fn.has('speculatable') && !fn?.attributes.fn.has('speculatable')) {
    return 'a call can only be speculatable if the function that it calls is';
  }
  if (attributes.fn.has('preallocated') && call.intrinsic !== 'llvm.call.preallocated.arg') {
    return 'preallocated goes on an argument, or on a call of llvm.call.preallocated.arg';
  }
  const isAllowed = call.opcode !== 'callbr' || call.callee.kind === 'asm' || fn?.name === KILL;
  return unless(isAllowed, 'callbr is only for inline assembly');
}

/** The one intrinsic that `callbr` may call. */
const KILL = 'llvm.amdgcn.kill';

function bindsArgument({ all }: AttributeSet): boolean {
  return all.some(({ name }) => {
    return (
      name === 'immarg' || name === 'inalloca' || name === 'swifterror' || name === 'preallocated'
    );
  });
}

function argumentComplaint(call: CallLike, value: Value, index: number): Complaint {
  if (value.kind === 'asm') return 'is inline assembly, which has no address';
  const own = call.details.attributes.parameter(index);
  const declared = call.calledFunction?.attributes.parameter(index);
  if (!bindsArgument(own) && !(declared && bindsArgument(declared))) return undefined;
  const find = (name: string): AttributeSet | undefined => {
    if (own.has(name)) return own;
    return declared?.has(name) ? declared : undefined;
  };
  if (index >= call.details.functionType.parameters.length) return undefined;

  if (own.has('immarg') && !declared?.has('immarg')) return 'is immarg here but not in the callee';
  if (find('immarg')) return immediateComplaint(value, find('range'));
  if (find('inalloca')) {
    const slot = basePointer(value, 'inbounds');
    return unless(!is(slot, 'alloca') || slot.has(Flag.inalloca), "needs an 'alloca inalloca'");
  }
  if (find('swifterror')) {
    const slot = basePointer(value, 'inbounds');
    const fits = is(slot, 'alloca')
      ? slot.has(Flag.swifterror)
      : value.kind === 'argument' && value.attributes.has('swifterror');
    return unless(fits, 'must be a swifterror alloca or a swifterror parameter');
  }
  if (!find('preallocated')) return undefined;
  const hasBundle = findBundle(call, 'preallocated') !== undefined;
  return unless(
    hasBundle !== (call.details.tail === 'musttail'),
    'is preallocated, so the call needs either a "preallocated" bundle or musttail',
  );
}

function immediateComplaint(value: Value, withRange: AttributeSet | undefined): Complaint {
  if (value.kind !== 'int' && value.kind !== 'float') {
    return 'is immarg, so it must be a plain constant such as 1';
  }
  const [low, high] = withRange?.get('range')?.numbers ?? [];
  if (value.kind !== 'int' || low === undefined) return undefined;
  const { width } = value.type;
  const isInside = wrap(value.value - low, width) < wrap(high - low, width);
  return unless(isInside, `is ${value.signed}, which is outside the range that it must be in`);
}

const MAX_ALIGNMENT = 2 ** 32;

function ordinaryComplaint(call: CallLike, { module }: Report): Complaint {
  const { result, parameters } = call.details.functionType;
  if (!call.calledFunction && isOnlyForIntrinsics(result)) {
    return `only an intrinsic can return ${typeText(result)}`;
  }
  const odd = parameters.find((type) => type === METADATA || isTokenLike(type));
  if (odd) return `only an intrinsic can take ${typeText(odd)}`;
  const isHuge = (type: Type): boolean =>
    type !== PTR &&
    type !== VOID &&
    isSized(type) &&
    abiAlignment(module.layout, type) > MAX_ALIGNMENT;
  const huge = isHuge(result) ? result : parameters.find(isHuge);
  return huge && `${typeText(huge)} needs more alignment than a call can give it`;
}
