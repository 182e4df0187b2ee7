/** The attributes of a function or a call as a whole. */
import { ALLOCATION_KINDS, ATTRIBUTES } from '../ir/attribute-table';
import type { Attribute, AttributeList, AttributeSet } from '../ir/attributes';
import type { IRFunction } from '../ir/function';
import type { CallLike } from '../ir/instruction';
import { Access, accessTo, declaredEffects } from '../ir/memory-effects';
import type { FunctionType } from '../ir/types';
import { isPowerOfTwo } from '../numeric/integer';
import { firstComplaint, unless, type Complaint, type Report } from './report';
import { stringAttributesComplaint, vectorVariantComplaint } from './string-attributes';
import { rivalsComplaint } from './value-attributes';

/** The ways in which an AArch64 function can treat one of the matrix registers. */
function statesOf(register: string): string[] {
  const uses = ['new', 'in', 'inout', 'out', 'preserves'];
  return [...uses.map((use) => `"aarch64_${use}_${register}`), '"aarch64_za_state_agnostic'];
}

/** No two of one row may be on one function. */
const RIVALS = [
  ['noinline', 'alwaysinline'],
  ['optnone', 'optsize'],
  ['optnone', 'minsize'],
  ['optnone', 'optdebug'],
  ['optdebug', 'optsize'],
  ['optdebug', 'minsize'],
  ['sanitize_realtime', 'sanitize_realtime_blocking'],
  ['"aarch64_pstate_sm_enabled', '"aarch64_pstate_sm_compatible'],
  statesOf('za'),
  statesOf('zt0'),
];

export function functionAttributesComplaint(
  owner: IRFunction | CallLike,
  list: AttributeList,
  type: FunctionType,
  report: Report,
): Complaint {
  const set = list.fn;
  if (set.isEmpty) return undefined;
  if (report.isFirstVisit('function attributes', set)) {
    const complaint =
      rivalsComplaint(set, RIVALS)?.replaceAll('"', '') ??
      firstComplaint(set.all, (attribute) => ownComplaint(attribute, set)) ??
      stringAttributesComplaint(set);
    if (complaint) return complaint;
  }
  if (owner.kind === 'function') {
    if (set.has('jumptable') && owner.properties.unnamedAddress !== 'unnamed_addr') {
      return 'jumptable needs the function to be unnamed_addr';
    }
    if (set.has('"aarch64_zt0_undef')) return '"aarch64_zt0_undef" belongs on a call';
  }
  const mayWrite = (accessTo(declaredEffects(set), 'argmem') & Access.write) !== 0;
  if (!mayWrite && list.parameters.some((parameter) => parameter.has('writable'))) {
    return "a writable parameter needs memory(...) to allow 'argmem: write'";
  }
  return (
    sizeComplaint(set, type) ??
    vectorVariantComplaint(set, type.parameters.length) ??
    zeroedVariantComplaint(owner, set, type, report)
  );
}

function ownComplaint({ name, numbers = [] }: Attribute, set: AttributeSet): Complaint {
  if (ATTRIBUTES.get(name)?.places.includes('f') === false) {
    return `${name} is for a parameter or a result, not for a function or a call as a whole`;
  }
  if (name === 'optnone') return unless(set.has('noinline'), 'optnone needs noinline too');
  if (name === 'allockind') return allocationKindComplaint(allocationKinds(set));
  if (name !== 'vscale_range') return undefined;
  const [least, most = 0n] = numbers;
  if (!isPowerOfTwo(least) || (most !== 0n && !isPowerOfTwo(most))) {
    return 'the bounds of vscale_range must be powers of two';
  }
  return unless(most === 0n || least <= most, 'vscale_range has its minimum above its maximum');
}

function allocationKinds(set: AttributeSet): string[] {
  const mask = Number(set.number('allockind') ?? 0);
  return ALLOCATION_KINDS.filter((_, bit) => (mask >> bit) & 1);
}

function allocationKindComplaint(kinds: readonly string[]): Complaint {
  if (kinds.filter((kind) => ['alloc', 'realloc', 'free'].includes(kind)).length !== 1) {
    return 'allockind must have exactly one of alloc, realloc and free';
  }
  if (kinds.includes('free') && kinds.length > 1) return 'allockind("free") takes no other word';
  const isBoth = kinds.includes('zeroed') && kinds.includes('uninitialized');
  return unless(!isBoth, 'allockind cannot be both zeroed and uninitialized');
}

function sizeComplaint(set: AttributeSet, { parameters }: FunctionType): Complaint {
  return firstComplaint(set.get('allocsize')?.numbers ?? [], (position) => {
    if (parameters[Number(position)]?.kind === 'integer') return undefined;
    return `allocsize names parameter ${position} (from 0), which must be there and be an integer`;
  });
}

function zeroedVariantComplaint(
  owner: IRFunction | CallLike,
  set: AttributeSet,
  type: FunctionType,
  { module }: Report,
): Complaint {
  const name = set.string('alloc-variant-zeroed');
  const variant = name ? module.symbols.get(name) : undefined;
  if (variant?.kind !== 'function') return undefined;
  const other = variant.attributes.fn;
  const family = set.string('alloc-family');
  const convention = variant.properties.callingConvention;
  const fits =
    (family === undefined || family === other.string('alloc-family')) &&
    allocationKinds(other).includes('zeroed') &&
    variant.functionType === type &&
    (owner.kind !== 'function' || owner.properties.callingConvention === convention);
  return unless(
    fits,
    '"alloc-variant-zeroed" must name a zeroing allocator of the same family and signature',
  );
}
