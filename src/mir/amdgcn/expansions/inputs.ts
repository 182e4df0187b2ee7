/** What the hardware or the caller leaves in registers for a function: its ids, and some pointers. */
import { CALLING_CONVENTIONS } from '../../../core/ir/calling-conventions';
import { findAttachment } from '../../../core/ir/metadata';
import { bitLength, countTrailingZeros } from '../../../core/numeric/integer';
import type { MachineFunction } from '../../function';
import type { Register } from '../../instruction';
import { noWay, type Expansion } from '../../legalize/actions/action';
import { immediate, physical, type Builder, type Destination } from '../../legalize/builder';
import { roundUp } from '../../legalize/sizes';
import { addEntry, declaredBank, findEntry, property } from '../../properties';
import type { LowLevelType } from '../../types';
import { AddressSpace } from '../machine';
import { pointerTo, s32 } from '../register-types';
import type { Subtarget } from '../subtargets';

/** A physical register, and which of its bits if it holds several values. */
interface Input {
  readonly register: string;
  readonly mask?: number;
}

/** Where a function that is called finds its inputs, by their names under `argumentInfo:`. */
const PASSED_BY_CALLER: Readonly<Record<string, Input | undefined>> = {
  dispatchPtr: { register: 'sgpr4_sgpr5' },
  queuePtr: { register: 'sgpr6_sgpr7' },
  implicitArgPtr: { register: 'sgpr8_sgpr9' },
  dispatchID: { register: 'sgpr10_sgpr11' },
  workGroupIDX: { register: 'sgpr12' },
  workGroupIDY: { register: 'sgpr13' },
  workGroupIDZ: { register: 'sgpr14' },
  LDSKernelId: { register: 'sgpr15' },
  workItemIDX: { register: 'vgpr31', mask: 0x3ff },
  workItemIDY: { register: 'vgpr31', mask: 0x3ff << 10 },
  workItemIDZ: { register: 'vgpr31', mask: 0x3ff << 20 },
};

function hasConvention({ ir }: MachineFunction, names: string): boolean {
  return names
    .split(' ')
    .some((name) => CALLING_CONVENTIONS.get(name) === ir?.properties.callingConvention);
}

const isKernel = (fn: MachineFunction): boolean => hasConvention(fn, 'amdgpu_kernel spir_kernel');

const isGraphicsShader = (fn: MachineFunction): boolean =>
  hasConvention(fn, 'amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_hs amdgpu_ls amdgpu_es');

/** Whether the hardware starts it, rather than a call. */
export const isEntryPoint = (fn: MachineFunction): boolean =>
  isKernel(fn) || isGraphicsShader(fn) || hasConvention(fn, 'amdgpu_cs');

function inputOf(fn: MachineFunction, name: string): Input | undefined {
  const field = (key: string): string | undefined =>
    property(fn, 'machineFunctionInfo', 'argumentInfo', name, key);
  const [register, mask] = [field('reg')?.slice(1), field('mask')];
  if (register) return { register, mask: mask === undefined ? undefined : Number(mask) };
  return isEntryPoint(fn) ? undefined : PASSED_BY_CALLER[name];
}

/** The virtual register that a physical one is copied to as the function starts. */
function liveIn(b: Builder, name: string, type: LowLevelType): Register {
  const { fn } = b;
  const [entry] = fn.blocks;
  const listed = findEntry(fn, 'liveins', 'reg', `$${name}`);
  const number =
    listed === undefined ? undefined : property(fn, 'liveins', listed, 'virtual-reg')?.slice(1);
  for (let inst = entry.first; number && inst; inst = inst.next) {
    if (inst.results.at(0)?.name !== number) continue;
    inst.result.declaredType ??= type;
    return inst.result;
  }
  const register = fn.createRegister(type, number || undefined);
  register.hidesType = Boolean(number);
  const ownClass = `${name[0]}gpr_${type.bits}`;
  register.bank = number ? (declaredBank(fn, number) ?? '_') : ownClass;
  if (!number) addEntry(fn, 'liveins', { reg: `$${name}`, 'virtual-reg': `%${register.name}` });
  if (!entry.liveIns.includes(`$${name}`)) entry.liveIns = [...entry.liveIns, `$${name}`];
  b.atStartOf(entry).insert('COPY', [register], [physical(name)]);
  return register;
}

/** An input that the function does not get is undefined. The kernel arguments are then at null. */
export function readInput(b: Builder, name: string, destination: Destination): Register {
  const result = b.register(destination);
  const input = inputOf(b.fn, name);
  if (!input) return name === 'kernargSegmentPtr' ? b.constant(result, 0) : b.undefined(result);
  if (b.fn.target.registerBits(input.register) !== result.type.bits) noWay();
  const whole = liveIn(b, input.register, result.type);
  if (!input.mask) return b.op('COPY', result, whole);
  const shift = countTrailingZeros(BigInt(input.mask), 32);
  const lowered = shift === 0 ? whole : b.binary('G_LSHR', whole, shift);
  return b.op('G_AND', result, lowered, b.constant(s32, input.mask >>> shift));
}

/** Where the arguments that the runtime adds start, among a kernel's arguments. */
export function implicitArgumentOffset(fn: MachineFunction, { os }: Subtarget): number {
  const explicit = Number(property(fn, 'machineFunctionInfo', 'explicitKernArgSize') ?? 0);
  // Without a runtime, nine words that describe the grid come first.
  return roundUp(explicit, os === 'amdhsa' ? 8 : 4) + (os === 'none' ? 36 : 0);
}

const preloaded =
  (name: string): Expansion =>
  ({ inst, b }) => {
    const input = inputOf(b.fn, name);
    const { opcode } = readInput(b, name, inst.results.at(0) ?? noWay()).definition ?? {};
    if (input) return `a read of $${input.register}, where the function is given it`;
    return `${opcode === 'G_IMPLICIT_DEF' ? 'an undefined value' : 'null'}, since the function is not given it`;
  };

function largestWorkItemId(fn: MachineFunction, axis: number, { waveSize }: Subtarget): number {
  const required = findAttachment(fn.ir?.attachments ?? [], 'reqd_work_group_size')?.integerAt(
    axis,
  );
  const largest = fn.attribute('amdgpu-flat-work-group-size')?.split(',').at(1);
  return Number(required ?? largest ?? (isGraphicsShader(fn) ? waveSize : 1024)) - 1;
}

function workItemId(axis: number, subtarget: Subtarget): Expansion {
  const name = `workItemID${'XYZ'[axis]}`;
  return (cx) => {
    const { inst, b } = cx;
    const largest = largestWorkItemId(b.fn, axis, subtarget);
    if (inst.results.at(0)?.type !== s32 || !Number.isInteger(largest)) noWay();
    if (largest === 0) {
      b.constant(inst.result, 0);
      return '0, since the work-group is one item across';
    }
    const input = inputOf(b.fn, name);
    if (!input || input.mask) return preloaded(name)(cx);
    b.op(
      'G_ASSERT_ZEXT',
      inst.result,
      readInput(b, name, s32),
      immediate(bitLength(BigInt(largest))),
    );
    return `a read of $${input.register}, which holds at most ${largest}`;
  };
}

const startsHere = (fn: MachineFunction): boolean =>
  property(fn, 'machineFunctionInfo', 'isEntryFunction') === 'true';

function implicitArguments(subtarget: Subtarget): Expansion {
  return (cx) => {
    const { inst, b } = cx;
    if (!startsHere(b.fn)) return preloaded('implicitArgPtr')(cx);
    if (!inst.results.at(0)?.type.isPointer) noWay();
    const start = readInput(b, 'kernargSegmentPtr', pointerTo(AddressSpace.constant));
    b.offset(start, implicitArgumentOffset(b.fn, subtarget), inst.result);
    return "the address just past the kernel's own arguments";
  };
}

const kernelId: Expansion = (cx) => {
  const { inst, b } = cx;
  if (!startsHere(b.fn)) return preloaded('LDSKernelId')(cx);
  const id = findAttachment(b.fn.ir?.attachments ?? [], 'llvm.amdgcn.lds.kernel.id')?.integerAt(0);
  b.constant(inst.results.at(0) ?? noWay(), id ?? noWay());
  return "the kernel's number";
};

/** By their names, without `llvm.amdgcn.`. */
export function inputIntrinsics(subtarget: Subtarget): Record<string, Expansion> {
  return {
    'workitem.id.x': workItemId(0, subtarget),
    'workitem.id.y': workItemId(1, subtarget),
    'workitem.id.z': workItemId(2, subtarget),
    'workgroup.id.x': preloaded('workGroupIDX'),
    'workgroup.id.y': preloaded('workGroupIDY'),
    'workgroup.id.z': preloaded('workGroupIDZ'),
    'kernarg.segment.ptr': preloaded('kernargSegmentPtr'),
    'dispatch.ptr': preloaded('dispatchPtr'),
    'dispatch.id': preloaded('dispatchID'),
    'queue.ptr': preloaded('queuePtr'),
    'implicit.buffer.ptr': preloaded('implicitBufferPtr'),
    'implicitarg.ptr': implicitArguments(subtarget),
    'lds.kernel.id': kernelId,
  };
}
