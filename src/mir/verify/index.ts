/** The machine verifier: generic instructions, copies, the shape of blocks, and SSA form. */
import type { DominanceTree } from '../../core/analysis/dominance';
import { dominatorsOf, predecessorsIn } from '../control-flow';
import { isTerminator, type MachineBlock, type MachineFunction } from '../function';
import { isWritten, type Instruction, type Operand } from '../instruction';
import { isPhi } from '../opcodes';
import type { MachineTarget } from '../target';
import { checkGeneric } from './generic';

export interface MachineProblem {
  readonly message: string;
  readonly sourceOffset: number;
}

/**
 * `llc` asks that definitions dominate their uses only where `tracksRegLiveness` is set, and even
 * there does not look at the order within a block. With `strict`, both are always checked.
 */
export function verifyMachineFunction(fn: MachineFunction, strict = false): MachineProblem[] {
  if (fn.blocks.length === 0) return [];
  const [predecessorsOf, dominators] = [predecessorsIn(fn), dominatorsOf(fn)];
  const checksOrder = strict || fn.is('tracksRegLiveness');
  return fn.blocks.flatMap((block) =>
    block.instructions.flatMap((inst) => {
      const message =
        checkGeneric(inst) ??
        checkCopy(inst, fn.target) ??
        checkPlace(inst, fn.target) ??
        checkEdges(inst, block, predecessorsOf(block)) ??
        checkDefinitions(inst) ??
        (checksOrder ? checkOrder(inst, block, dominators, strict) : undefined);
      return message === undefined ? [] : { message, sourceOffset: inst.sourceOffset };
    }),
  );
}

function checkCopy(inst: Instruction, target: MachineTarget): string | undefined {
  if (inst.opcode !== 'COPY') return undefined;
  const [to, from]: (Operand | undefined)[] = [inst.outputs[0], inst.operands[0]];
  if (!to || (from?.kind !== 'virtual' && from?.kind !== 'physical')) {
    return 'COPY needs a result, and a register to copy';
  }
  const [toType, fromType] = [to, from].map((operand) =>
    operand.kind === 'virtual' && !operand.part ? operand.register.declaredType : undefined,
  );
  if (toType && fromType && toType !== fromType) {
    return `COPY cannot change the type from ${fromType.text} to ${toType.text}`;
  }
  const type = toType ?? fromType;
  const physical = [to, from].find((operand) => operand.kind === 'physical');
  const bits = physical && target.registerBits(physical.name);
  if (!type || !bits || bits === type.bits) return undefined;
  const sizes = `$${physical.name} has ${bits} bits and ${type.text} has ${type.bits}`;
  return `COPY needs equal sizes, but ${sizes}`;
}

function checkPlace(inst: Instruction, target: MachineTarget): string | undefined {
  const { opcode, previous } = inst;
  if (!previous) return undefined;
  if (isPhi(opcode) && !isPhi(previous.opcode)) return `${opcode} must be at the top of its block`;
  if (isTerminator(previous, target) && !isTerminator(inst, target)) {
    return `${opcode} comes after ${previous.opcode}, which ends the block`;
  }
  return undefined;
}

function checkEdges(
  inst: Instruction,
  block: MachineBlock,
  predecessors: readonly MachineBlock[],
): string | undefined {
  if (inst.opcode !== 'G_PHI' || predecessors.length === 0) return undefined;
  const [named, actual] = [new Set(inst.blocks), new Set(predecessors)];
  const stranger = inst.blocks.find((from) => !actual.has(from));
  if (stranger) return `bb.${stranger.number} is not a predecessor of bb.${block.number}`;
  const missing = predecessors.find((from) => !named.has(from));
  return missing && `G_PHI has no value for its predecessor bb.${missing.number}`;
}

function isRead(inst: Instruction, operand: Operand): operand is Operand & { kind: 'virtual' } {
  if (operand.kind !== 'virtual' || inst.opcode.startsWith('DBG_')) return false;
  return !isWritten(operand) && !operand.flags?.includes('undef');
}

function checkDefinitions(inst: Instruction): string | undefined {
  for (const { name, definitions, declaredType } of inst.results) {
    if (declaredType && definitions.length > 1 && definitions.at(-1) === inst) {
      return `%${name} is defined more than once`;
    }
  }
  for (const operand of inst.operands) {
    if (!isRead(inst, operand) || operand.register.definition) continue;
    return `%${operand.register.name} is used, but never defined`;
  }
  return undefined;
}

function checkOrder(
  inst: Instruction,
  block: MachineBlock,
  dominators: DominanceTree<MachineBlock>,
  strict: boolean,
): string | undefined {
  for (const [index, operand] of inst.operands.entries()) {
    if (!isRead(inst, operand)) continue;
    const { name, definition, definitions } = operand.register;
    if (!definition?.block || definitions.length > 1) continue;
    // A phi reads its operand at the end of the block that the operand comes from.
    const edge = isPhi(inst.opcode) ? inst.operands[index + 1] : undefined;
    const usedIn = edge?.kind === 'block' ? edge.block : block;
    if (strict && !edge && definition.block === block && definition.position >= inst.position) {
      return `%${name} is used before it is defined`;
    }
    if (!dominators.dominates(definition.block, usedIn)) {
      const where = `its definition in bb.${definition.block.number}`;
      return `%${name} is used in bb.${usedIn.number}, but ${where} does not dominate that use`;
    }
  }
  return undefined;
}
