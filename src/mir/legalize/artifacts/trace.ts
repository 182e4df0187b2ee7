/** Follows a range of bits back through artifacts, to a register that holds exactly those bits. */
import { spendFuel } from '../../../core/support/fuel';
import type { Instruction, Register } from '../../instruction';
import type { LowLevelType } from '../../types';
import type { Context } from '../actions/action';
import { throughCopies } from '../copies';

/** A register that exists, or one that could be built. */
interface Origin {
  readonly type: LowLevelType;
  readonly register?: Register;
  readonly build?: () => Register;
}

const existing = (register: Register | undefined): Origin | undefined =>
  register && { type: register.type, register };

/** An earlier register of the same type with the same bits. */
export function earlierTwin(cx: Context, register: Register): Register | undefined {
  const origin = trace(cx, register);
  if (origin?.type !== register.type || origin.register === register) return undefined;
  return origin.register ?? origin.build?.();
}

/** The `G_UNMERGE_VALUES` that first produced these bits, and which of its results they are. */
export function unmergedBy(
  cx: Context,
  register: Register,
): { unmerge: Instruction; index: number } | undefined {
  const origin = trace(cx, register)?.register;
  const unmerge = origin?.definition;
  if (!origin || unmerge?.opcode !== 'G_UNMERGE_VALUES') return undefined;
  return { unmerge, index: unmerge.results.indexOf(origin) };
}

function trace(cx: Context, start: Register): Origin | undefined {
  const { bits } = start.type;
  let type = start.type;
  /** The earliest operand with exactly these bits, and the earliest result of an unmerge. */
  let operand: Register | undefined;
  let unmerged: Register | undefined;
  for (let at = throughCopies(start), offset = 0; at.definition;) {
    spendFuel();
    const inst = at.definition;
    if (inst.opcode === 'G_IMPLICIT_DEF') {
      const wanted = type;
      if (at.type === wanted) return existing(at);
      return { type, build: () => cx.b.before(inst).undefined(wanted) };
    }
    if (inst.opcode === 'G_BUILD_VECTOR') {
      return amongLanes(cx, inst, offset, bits) ?? existing(operand ?? unmerged);
    }
    const step = stepBack(inst, at, offset, bits);
    if (!step || step.from === at) break;
    if (inst.opcode !== 'G_UNMERGE_VALUES') {
      type = step.from.type;
      if (type.bits === bits) operand = step.from;
    } else if (at.type.bits === bits) unmerged = at;
    at = throughCopies(step.from);
    offset = step.offset;
  }
  return existing(operand ?? unmerged);
}

/** The operand of `inst` that holds these bits of its result, if one holds them all. */
function stepBack(
  inst: Instruction,
  result: Register,
  offset: number,
  bits: number,
): { from: Register; offset: number } | undefined {
  const { sources } = inst;
  const within = (from: Register, start: number): ReturnType<typeof stepBack> =>
    start >= 0 && start + bits <= from.type.bits ? { from, offset: start } : undefined;
  switch (inst.opcode) {
    case 'G_UNMERGE_VALUES':
      return within(sources[0], offset + inst.results.indexOf(result) * result.type.bits);
    case 'G_CONCAT_VECTORS': {
      const size = sources[0].type.bits;
      return within(sources[Math.floor(offset / size)], offset % size);
    }
    case 'G_INSERT': {
      const start = offset - Number(inst.number);
      const misses = start + bits <= 0 || start >= sources[1].type.bits;
      return misses ? within(sources[0], offset) : within(sources[1], start);
    }
    case 'G_TRUNC':
    case 'G_ANYEXT':
    case 'G_ZEXT':
    case 'G_SEXT':
      return sources[0].type.isScalar ? within(sources[0], offset) : undefined;
    default:
      return undefined;
  }
}

function amongLanes(
  { b, rules }: Context,
  inst: Instruction,
  offset: number,
  bits: number,
): Origin | undefined {
  const { element } = inst.result.type;
  if (offset % element.bits !== 0 || bits % element.bits !== 0) return undefined;
  const lanes = inst.sources.slice(offset / element.bits, (offset + bits) / element.bits);
  if (lanes.length === 1) return existing(lanes[0]);
  if (lanes.length === inst.sources.length) return existing(inst.result);
  const type = inst.result.type.withLanes(lanes.length);
  if (!rules.isLegal('G_BUILD_VECTOR', type, element)) return undefined;
  return { type, build: () => b.before(inst).merge(type, lanes) };
}
