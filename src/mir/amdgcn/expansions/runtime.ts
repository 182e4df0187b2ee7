/** Reads what the runtime tells a kernel, on the CPUs that have no register for it. */
import { moduleFlag } from '../../../core/ir/module-flags';
import { alignmentAt } from '../../../core/numeric/integer';
import type { MachineFunction } from '../../function';
import type { Register } from '../../instruction';
import type { Context } from '../../legalize/actions/action';
import type { Builder } from '../../legalize/builder';
import type { LowLevelType } from '../../types';
import { AddressSpace } from '../machine';
import { pointerTo } from '../register-types';
import type { Subtarget } from '../subtargets';
import { implicitArgumentOffset, isEntryPoint, readInput } from './inputs';

/** Offsets among the implicit arguments. */
export const ImplicitArgument = { privateBase: 192, localBase: 196, queue: 200 } as const;

const CONSTANT_POINTER = pointerTo(AddressSpace.constant);
const SEGMENT_ALIGN = 64;

/** Before version 5 of the code object, the same facts are found through the queue. */
export function hasImplicitArguments({ ir }: MachineFunction): boolean {
  const version = ir && moduleFlag(ir.module, 'amdhsa_code_object_version')?.integerAt(2);
  return version === undefined || version >= 500n;
}

/** `input` names the pointer, as under `argumentInfo:`. */
export function loadFromInput(
  b: Builder,
  type: LowLevelType,
  input: string,
  offset: number,
): Register {
  const isArgument = input === 'kernargSegmentPtr';
  return b.load('G_LOAD', type, b.offset(readInput(b, input, CONSTANT_POINTER), offset), {
    kind: 'dereferenceable invariant load',
    type,
    base: isArgument ? 'constant-pool' : undefined,
    offset: isArgument ? offset : 0,
    baseAlign: alignmentAt(SEGMENT_ALIGN, offset),
    metadata: [],
    addressSpace: AddressSpace.constant,
  });
}

export function loadImplicitArgument(
  { b, note }: Context,
  type: LowLevelType,
  offset: number,
  subtarget: Subtarget,
): Register {
  if (subtarget.os !== 'amdhsa' || isEntryPoint(b.fn)) {
    return loadFromInput(
      b,
      type,
      'kernargSegmentPtr',
      implicitArgumentOffset(b.fn, subtarget) + offset,
    );
  }
  note(
    'Unlike llc, which loads from near null here, irlab uses the pointer that the caller passes',
  );
  return loadFromInput(b, type, 'implicitArgPtr', offset);
}
