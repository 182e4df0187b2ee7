/** The hardware registers that control floats. */
import { toSigned } from '../../../core/numeric/integer';
import type { Register } from '../../instruction';
import type { Expansion } from '../../legalize/actions/action';
import { immediate, physical, type Builder } from '../../legalize/builder';
import type { FloatMode } from '../float-mode';
import { s32 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { intrinsicNamed } from './intrinsic';

const HardwareRegister = { mode: 1, trapStatus: 3 } as const;

/** How instructions name some bits of a hardware register. */
const field = (register: number, offset: number, width: number): number =>
  register | (offset << 6) | ((width - 1) << 11);

const ENVIRONMENT = [field(HardwareRegister.mode, 0, 23), field(HardwareRegister.trapStatus, 0, 5)];
const FLOAT_SUBNORMALS = field(HardwareRegister.mode, 4, 2);

export const readFloatEnvironment: Expansion = ({ inst, b }) => {
  const read = (bits: number): Register =>
    b.op('G_INTRINSIC_W_SIDE_EFFECTS', s32, intrinsicNamed('s.getreg'), immediate(bits));
  b.merge(inst.result, ENVIRONMENT.map(read));
  return 'reads of the mode and of the exception flags';
};

export const writeFloatEnvironment: Expansion = ({ inst, b }) => {
  b.unmerge(s32, inst.sources[0]).forEach((word, index) => {
    const bits = immediate(Number(toSigned(BigInt(ENVIRONMENT[index]), 16)));
    b.insert('G_INTRINSIC_W_SIDE_EFFECTS', [], [intrinsicNamed('s.setreg'), bits, word]);
  });
  b.fn.erase(inst);
  return 'writes of the mode and of the exception flags';
};

/** Sets how `s32` instructions treat subnormal numbers from here on. */
export function setFloatSubnormals(
  b: Builder,
  setting: number,
  { generation }: Subtarget,
  mode: FloatMode,
): void {
  const touchesMode = [physical('mode', 'implicit-def'), physical('mode', 'implicit')];
  if (generation >= 10) {
    b.insert(
      'S_DENORM_MODE',
      [],
      [immediate(setting | (mode.otherSubnormals << 2)), ...touchesMode],
    );
  } else
    b.insert(
      'S_SETREG_IMM32_B32',
      [],
      [immediate(setting), immediate(FLOAT_SUBNORMALS), ...touchesMode],
    );
}
