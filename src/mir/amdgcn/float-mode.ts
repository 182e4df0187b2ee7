/** How a function has the hardware treat floats. */
import type { MachineFunction } from '../function';
import { property } from '../properties';

/** The bits of the mode register: one keeps subnormal inputs, and the other subnormal results. */
export const Subnormals = { flushed: 0, kept: 3 } as const;

export interface FloatMode {
  /** A minimum or maximum with a signalling NaN is a NaN. */
  readonly isIeee: boolean;
  /** For `s32`, as in {@link Subnormals}. */
  readonly floatSubnormals: number;
  /** For `s16` and `s64`. */
  readonly otherSubnormals: number;
}

export function floatModeOf(fn: MachineFunction): FloatMode {
  const isOn = (key: string): boolean =>
    property(fn, 'machineFunctionInfo', 'mode', key) !== 'false';
  const subnormals = (types: string): number =>
    Number(isOn(`${types}-input-denormals`)) + 2 * Number(isOn(`${types}-output-denormals`));
  return {
    isIeee: isOn('ieee'),
    floatSubnormals: subnormals('fp32'),
    otherSubnormals: subnormals('fp64-fp16'),
  };
}
