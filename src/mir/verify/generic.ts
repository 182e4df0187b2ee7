/** What each generic opcode asks of its operands and their types. */
import { counted } from '../../core/support/words';
import { isImplicit, type Instruction, type Operand } from '../instruction';
import { shuffleMask } from '../shuffle-mask';
import { signatureOf, type Signature } from '../opcodes';
import type { LowLevelType } from '../types';
import { checkMemory } from './memory';

/** Ends a sentence that starts with the opcode. It is false when all is well. */
type Complaint = string | false;

/** `to` is the type of the first result and `from` that of the first register read. */
type Check = (to: LowLevelType, from: LowLevelType, inst: Instruction) => Complaint;

const SLOTS: Readonly<Record<string, [kind: Operand['kind'], what: string]>> = {
  i: ['immediate', 'a number'],
  c: ['constant', 'a constant such as i32 7'],
  f: ['float', 'a constant such as float 1.0'],
  o: ['other', 'a symbol or a mask'],
  p: ['predicate', 'a predicate such as intpred(eq)'],
  b: ['block', 'a block'],
};

export function checkGeneric(inst: Instruction): string | undefined {
  const signature = signatureOf(inst.opcode);
  if (!signature) return undefined;
  const complaint =
    checkSignature(inst, signature) ||
    checkMemory(inst) ||
    CHECKS[inst.opcode]?.(inst.results[0]?.type, inst.sources[0]?.type, inst);
  return complaint ? `${inst.opcode} ${complaint}` : undefined;
}

function checkSignature(inst: Instruction, signature: Signature): Complaint {
  if (inst.operands.some(isImplicit)) return 'takes no implicit operands';
  const { outputs, operands } = inst;
  const repeat = (slots: readonly string[], { length }: readonly Operand[]): string[] => {
    const rounds = Math.max(1, Math.ceil(length / slots.length));
    return Array.from({ length: rounds }, () => slots).flat();
  };
  let { results: resultSlots, operands: operandSlots } = signature;
  if (inst.opcode === 'G_UNMERGE_VALUES') resultSlots = repeat(resultSlots, outputs);
  else if (signature.isVariadic) operandSlots = repeat(operandSlots, operands);
  if (outputs.length !== resultSlots.length) {
    return `has ${counted(resultSlots.length, 'result')}, not ${outputs.length}`;
  }
  if (operands.length !== operandSlots.length) {
    return `takes ${counted(operandSlots.length, 'operand')}, not ${operands.length}`;
  }

  const slots = resultSlots.concat(operandSlots);
  const bound = new Map<string, { name: string; type: LowLevelType }>();
  for (const [index, operand] of outputs.concat(operands).entries()) {
    const [kind, what] = SLOTS[slots[index]] ?? ['virtual', 'a virtual register'];
    const place = index < outputs.length ? 'its result' : `operand ${index - outputs.length + 1}`;
    if (operand.kind !== kind) return `needs ${what} as ${place}`;
    if (operand.kind !== 'virtual') continue;
    const { name, declaredType: type } = operand.register;
    if (!type) return `needs %${name} to have a type such as s32`;
    const first = bound.get(slots[index]) ?? { name, type };
    bound.set(slots[index], first);
    if (first.type === type) continue;
    const types = `${first.type.text} and ${type.text}`;
    return `needs %${first.name} and %${name} to have one type, but they are ${types}`;
  }
  return false;
}

const sameLanes: Check = (to, from) =>
  to.lanes !== from.lanes && `needs as many lanes in ${to.text} as in ${from.text}`;

const resizes =
  (direction: 'wider' | 'narrower'): Check =>
  (to, from, inst) => {
    if (to.element.isPointer || from.element.isPointer) return 'does not work on pointers';
    const isRight = direction === 'wider' ? to.bits > from.bits : to.bits < from.bits;
    const complaint = `needs a result ${direction} than ${from.text}, not ${to.text}`;
    return sameLanes(to, from, inst) || (!isRight && complaint);
  };

function addsUp(whole: LowLevelType, part: LowLevelType, count: number): Complaint {
  const parts = `${count} parts of ${part.text} are ${count * part.bits} bits`;
  return whole.bits !== count * part.bits && `does not add up: ${parts}, not ${whole.text}`;
}

const joins: Check = (whole, part, { sources: { length } }) =>
  length < 2 ? 'needs at least two parts' : addsUp(whole, part, length);

function liesWithin(whole: LowLevelType, part: LowLevelType, offset: bigint): Complaint {
  if (part.bits >= whole.bits) return `needs a part smaller than ${whole.text}`;
  const isInside = offset >= 0 && Number(offset) + part.bits <= whole.bits;
  return !isInside && `reaches outside ${whole.text} with ${part.text} at bit ${offset}`;
}

const shifts: Check = (to, _, inst) => sameLanes(to, inst.sources[1].type, inst);

const offsetsPointer: Check = (to, _, { sources: [, { type: amount }] }) => {
  if (!to.element.isPointer) return `works on pointers, not on ${to.text}`;
  return amount.element.isPointer && 'needs an integer as operand 2';
};

const extractsField: Check = (to) => to.isVector && 'does not work on vectors';

function holdsLane(whole: LowLevelType, lane: LowLevelType, index: LowLevelType): Complaint {
  if (!whole.isVector || whole.element !== lane) return `finds no ${lane.text} in ${whole.text}`;
  return index.text !== 's32' && `needs an s32 as its index, not ${index.text}`;
}

const CHECKS: Readonly<Record<string, Check | undefined>> = {
  G_ANYEXT: resizes('wider'),
  G_SEXT: resizes('wider'),
  G_ZEXT: resizes('wider'),
  G_TRUNC: resizes('narrower'),
  G_SHL: shifts,
  G_LSHR: shifts,
  G_ASHR: shifts,
  G_ROTL: shifts,
  G_ROTR: shifts,
  G_ICMP: sameLanes,
  G_PTRMASK: offsetsPointer,
  G_PTR_ADD: offsetsPointer,
  G_SBFX: extractsField,
  G_UBFX: extractsField,
  G_FCMP: sameLanes,
  G_IS_FPCLASS: sameLanes,
  G_FPEXT: resizes('wider'),
  G_FPTRUNC: resizes('narrower'),
  G_FPTOSI: sameLanes,
  G_FPTOUI: sameLanes,
  G_SITOFP: sameLanes,
  G_UITOFP: sameLanes,
  G_FCOPYSIGN: shifts,
  G_FLDEXP: shifts,
  G_FCONSTANT(to, _, { operands: [constant] }) {
    const fits = !to.isVector && constant.kind === 'float' && constant.format.width === to.bits;
    return !fits && `needs a constant of the size of ${to.text}`;
  },
  G_EXTRACT_VECTOR_ELT: (lane, whole, { sources }) => holdsLane(whole, lane, sources[1].type),
  G_INSERT_VECTOR_ELT: (whole, _, { sources }) =>
    holdsLane(whole, sources[1].type, sources[2].type),
  G_SHUFFLE_VECTOR(to, from, inst) {
    const mask = shuffleMask(inst);
    if (to.element !== from.element) return `cannot make ${to.text} of ${from.text}`;
    if (mask.length !== to.lanes)
      return `needs a shufflemask(...) with ${counted(to.lanes, 'lane')}`;
    const isInside = mask.every((lane) => lane === undefined || lane < 2 * from.lanes);
    return !isInside && `has only ${2 * from.lanes} lanes to choose from`;
  },
  G_ADDRSPACE_CAST(to, from, inst) {
    if (!to.element.isPointer || !from.element.isPointer) return 'works on pointers';
    return to.element === from.element
      ? 'must change the address space'
      : sameLanes(to, from, inst);
  },
  G_SELECT: (to, condition, inst) => condition.isVector && sameLanes(to, condition, inst),
  G_EXTRACT: (part, whole, inst) => liesWithin(whole, part, inst.number),
  G_INSERT: (whole, _, inst) => liesWithin(whole, inst.sources[1].type, inst.number),
  G_CONSTANT(to, _, { operands: [constant] }) {
    if (to.isVector) return 'cannot be a vector: use G_BUILD_VECTOR';
    const fits = constant.kind === 'constant' && constant.width === to.bits;
    return !fits && `needs an i${to.bits} for a result of ${to.text}`;
  },
  G_BITCAST(to, from) {
    if (to === from) return 'must change the type';
    if (to.isPointer !== from.isPointer) return 'cannot turn a pointer into something else';
    return to.bits !== from.bits && `needs ${to.text} and ${from.text} to have one size`;
  },
  G_INTTOPTR(to, from, inst) {
    const isRight = to.element.isPointer && !from.element.isPointer;
    return isRight ? sameLanes(to, from, inst) : 'turns an integer into a pointer';
  },
  G_PTRTOINT(to, from, inst) {
    const isRight = from.element.isPointer && !to.element.isPointer;
    return isRight ? sameLanes(to, from, inst) : 'turns a pointer into an integer';
  },
  G_SEXT_INREG(to, _, { number }) {
    const isRight = number >= 1 && number < to.element.bits;
    return !isRight && `needs a width from 1 to ${to.element.bits - 1}`;
  },
  G_MERGE_VALUES(whole, part, inst) {
    if (whole.isVector || part.isVector) return 'does not work on vectors';
    return joins(whole, part, inst);
  },
  G_UNMERGE_VALUES(part, whole, { results }) {
    const keepsLanes =
      whole.isVector && (whole.element === part.element || whole.element.isPointer);
    if (part.isVector && !keepsLanes) return `cannot split ${whole.text} into ${part.text}`;
    return addsUp(whole, part, results.length);
  },
  G_BUILD_VECTOR(whole, part, inst) {
    if (!whole.isVector || whole.element !== part) {
      return `cannot make ${whole.text} of ${part.text}`;
    }
    return joins(whole, part, inst);
  },
  G_BUILD_VECTOR_TRUNC(whole, part, { sources }) {
    if (whole.lanes !== sources.length || part.isVector) return 'needs a scalar for each lane';
    return part.bits <= whole.element.bits && `needs operands wider than ${whole.element.text}`;
  },
  G_CONCAT_VECTORS(whole, part, inst) {
    const { sources } = inst;
    const isRight = part.isVector && whole.lanes === part.lanes * sources.length;
    if (!isRight) return `cannot make ${whole.text} of ${sources.length} times ${part.text}`;
    return joins(whole, part, inst);
  },
};
