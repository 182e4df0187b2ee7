/** The header of a function: its signature, calling convention and attachments. */
import { callingConventionName } from '../ir/calling-conventions';
import type { Argument, IRFunction } from '../ir/function';
import { isReserved } from '../ir/intrinsics';
import { addressSpaceOf, I1, I32, METADATA, VOID, X86_AMX, type Type } from '../ir/types';
import { typeText } from '../syntax/print/types';
import { functionAttributesComplaint } from './function-attributes';
import { swiftErrorComplaint } from './memory';
import { entryCountComplaint } from './profile';
import { firstComplaint, unless, type Complaint, type Report } from './report';
import { isTokenLike } from './special-types';
import { signatureAttributesComplaint } from './value-attributes';

export function isOnlyForIntrinsics(type: Type): boolean {
  return type === METADATA || type === X86_AMX || isTokenLike(type);
}

export function verifyHeader(fn: IRFunction, report: Report): void {
  const { attributes, functionType } = fn;
  const complaint =
    ownComplaint(fn) ??
    signatureAttributesComplaint(attributes, functionType, functionType.parameters, {
      module: report.module,
      isIntrinsic: isReserved(fn),
      takesElementType: false,
    }) ??
    functionAttributesComplaint(fn, attributes, functionType, report) ??
    conventionComplaint(fn) ??
    attachmentsComplaint(fn) ??
    firstComplaint(fn.args, argumentComplaint);
  if (complaint) report.add(fn, `in ${report.label(fn)}, ${complaint}`);
}

function ownComplaint(fn: IRFunction): Complaint {
  const { result, parameters } = fn.functionType;
  if (fn.isDeclaration && fn.personality) return 'a personality needs a body to serve';
  if (fn.attributes.fn.has('builtin')) return 'builtin belongs on a call, not on a function';
  if (result !== VOID && fn.args.slice(0, 2).some(({ attributes }) => attributes.has('sret'))) {
    return 'the result goes through the sret parameter, so the function must return void';
  }
  if (isReserved(fn)) {
    return unless(fn.isDeclaration, "there can be no body: 'llvm.' names are for intrinsics");
  }
  const odd = [result, ...parameters].find(isOnlyForIntrinsics);
  return odd && `the type ${typeText(odd)} is one that only an intrinsic may take or return`;
}

function argumentComplaint(argument: Argument): Complaint {
  if (argument.hasUses && argument.fn.attributes.fn.has('naked')) {
    return 'the arguments cannot be used, because the function is naked';
  }
  return argument.attributes.has('swifterror') ? swiftErrorComplaint(argument) : undefined;
}

const RETURN_NOTHING = /^(amdgpu_kernel|spir_kernel|amdgpu_cs_chain(_preserve)?)$/;
const GPU_ENTRY = /^(amdgpu_(kernel|[vhgpc]s|cs_chain(_preserve)?)|spir_kernel)$/;
const FIXED_ARGUMENTS = /^(fastcc|coldcc|intel_ocl_bicc|ptx_kernel|ptx_device|.*_whole_wave)$/;

function conventionComplaint(fn: IRFunction): Complaint {
  if (fn.properties.callingConvention === 0) return undefined;
  const name = callingConventionName(fn.properties.callingConvention);
  const { result, variadic } = fn.functionType;
  const first = fn.args.at(0);
  if (RETURN_NOTHING.test(name) && result !== VOID) return `${name} requires the result void`;
  if (variadic && (FIXED_ARGUMENTS.test(name) || GPU_ENTRY.test(name))) {
    return `${name} does not allow '...'`;
  }
  if (name === 'x86_intrcc' && first && !first.attributes.has('byval')) {
    return `${name} requires the first parameter to be byval`;
  }
  if (name === 'amdgpu_gfx_whole_wave' && (first?.type !== I1 || first.attributes.has('inreg'))) {
    return `${name} requires the first parameter to be an i1 that is not inreg`;
  }
  if (!GPU_ENTRY.test(name)) return undefined;
  return firstComplaint(fn.args, ({ attributes, type }) => {
    const isOnStack = addressSpaceOf(type) === fn.module.layout.allocaSpace;
    const copies = ['byval', 'preallocated', 'inalloca', ...(isOnStack ? ['byref'] : [])];
    const banned = ['sret', ...(name === 'spir_kernel' ? [] : copies)];
    const found = banned.find((attribute) => attributes.has(attribute));
    return found && `${name} does not allow this ${found} parameter`;
  });
}

function attachmentsComplaint(fn: IRFunction): Complaint {
  const seen = new Set<string>();
  return firstComplaint(fn.attachments, ({ kind, node }) => {
    if (kind !== 'prof' && kind !== 'kcfi_type') return undefined;
    if (seen.has(kind)) return `there can be only one !${kind}`;
    seen.add(kind);
    if (kind === 'prof') return fn.isDeclaration ? '!prof needs a body' : entryCountComplaint(node);
    const hash = node.valueAt(0);
    const fits = node.operands.length === 1 && hash?.kind === 'int' && hash.type === I32;
    return unless(fits, '!kcfi_type must hold one constant i32');
  });
}
