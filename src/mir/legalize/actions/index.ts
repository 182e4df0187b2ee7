/** Carries out what the rules decided for an instruction, and says so in words. */
import type { Instruction } from '../../instruction';
import { alignmentOf } from '../../memory';
import { genericOpcodes } from '../../opcodes';
import type { LowLevelType } from '../../types';
import { typesOf, type Decision, type Resize } from '../rules';
import { NoWay, type Context, type Expansion, type Resizer } from './action';
import { BITCAST } from './bitcast';
import { LOWER_ARITHMETIC } from './lower-arithmetic';
import { lowerShuffle } from './lanes';
import { LOWER_FLOATS } from './lower-floats';
import { LOWER_PARTS } from './lower-parts';
import { LOWER_ROTATES } from './lower-rotates';
import { NARROW } from './narrow';
import { splitAccess } from './split-access';
import { fewerElements, moreElements } from './vectors';
import { WIDEN } from './widen';

const LOWER = new Map<string, Expansion>([
  ...LOWER_PARTS,
  ...LOWER_ARITHMETIC,
  ...LOWER_ROTATES,
  ...LOWER_FLOATS,
  ['G_SHUFFLE_VECTOR', lowerShuffle],
]);

const isAccess = (opcode: string): boolean => opcode === 'G_LOAD' || opcode === 'G_STORE';

const RESIZERS: Readonly<
  Record<Resize, { verb: string; of: (opcode: string) => Resizer | undefined }>
> = {
  widen: { verb: 'widened to', of: (opcode) => WIDEN.get(opcode) },
  narrow: { verb: 'narrowed to', of: (opcode) => NARROW.get(opcode) },
  'fewer elements': {
    verb: 'split into pieces of',
    of: (opcode) => (isAccess(opcode) ? splitAccess : fewerElements),
  },
  'more elements': { verb: 'padded to', of: () => moreElements },
  bitcast: { verb: 'cast to', of: (opcode) => BITCAST.get(opcode) },
};

const listed = (types: readonly LowLevelType[]): string =>
  [...new Set(types)].map(({ text }) => text).join(' with ');

const LANEWISE = new Set(
  genericOpcodes(`SHL LSHR ASHR USHLSAT SSHLSAT ROTL ROTR FSHL FSHR CTLZ CTTZ CTLZ_ZERO_UNDEF
    CTTZ_ZERO_UNDEF CTPOP UMULH SMULH UMULO SMULO UADDO USUBO SADDO SSUBO UADDE USUBE SADDE SSUBE FCOPYSIGN
    FLDEXP STRICT_FLDEXP FFREXP LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT INTRINSIC_FPTRUNC_ROUND`),
);

/** Like `llc`'s, the verifier lets arithmetic pass that is on pointers, or on unequal numbers of lanes. */
function hasMeaning(opcode: string, types: readonly LowLevelType[]): boolean {
  return (
    !LANEWISE.has(opcode) ||
    types.every(({ element, lanes }) => element.isScalar && lanes === types[0].lanes)
  );
}

/** Says what is wrong with an instruction, and names its opcode. */
function complaint(inst: Instruction, types: readonly LowLevelType[]): string {
  const { opcode, intrinsic, memory } = inst;
  if (intrinsic) return `This ${opcode} of ${intrinsic} is no instruction of the target`;
  if (types.length === 0 || memory.length > 1 || opcode === 'G_MEMSET')
    return `${opcode} is not legal`;
  const access = memory.at(0);
  if (!access?.type || !typesOf(inst).at(1)?.isPointer)
    return `${listed(types)} is not legal for ${opcode}`;
  const [value, address] = typesOf(inst);
  const stored = access.type === value ? '' : `${access.type.text} in memory, `;
  const where = `${stored}aligned to ${alignmentOf(access)} in address space ${address.addressSpace}`;
  return `${value.text} (${where}) is not legal for ${opcode}`;
}

/** Gives the reason for the step, or nothing if there is no way to take it. */
export function act(cx: Context, decision: Decision): string | undefined {
  const { opcode } = cx.inst;
  const types = typesOf(cx.inst);
  if (!hasMeaning(opcode, types)) return undefined;
  const fault = complaint(cx.inst, 'index' in decision ? [types[decision.index]] : types);
  try {
    if ('index' in decision) {
      const { action, index, type } = decision;
      const resizer = RESIZERS[action].of(opcode);
      resizer?.(cx, type, index);
      const outcome = `${RESIZERS[action].verb} ${type.text}`;
      return resizer && `${fault}: ${outcome}`;
    }
    if (decision.action !== 'custom' && decision.action !== 'lower') return undefined;
    const expansion = decision.action === 'custom' ? decision.expansion : LOWER.get(opcode);
    return expansion && `${fault}: rewritten as ${expansion(cx)}`;
  } catch (error) {
    if (error instanceof NoWay) return undefined;
    throw error;
  }
}

/** Why {@link act} gave nothing. */
export function obstacle(inst: Instruction, decision: Decision): string {
  const types = typesOf(inst);
  if ('index' in decision) {
    const { action, index, type } = decision;
    const goal = `${RESIZERS[action].verb} ${type.text}`;
    return `${types[index].text} would have to be ${goal}, which cannot be done for ${inst.opcode}`;
  }
  const what =
    inst.intrinsic ?? (types.length > 0 ? `${inst.opcode} on ${listed(types)}` : inst.opcode);
  return decision.action === 'unsupported' ? `no rule allows ${what}` : `${what} cannot be lowered`;
}
