/** Deltas that remove machine instructions, or parts of them. */
import { present } from '../../core/support/invariant';
import { isTerminator, type MachineBlock, type MachineFunction } from '../../mir/function';
import { isImplicit, isWritten, operandOf } from '../../mir/instruction';
import type { Instruction, Operand, Register } from '../../mir/instruction';
import type { MachineModule } from '../../mir/module';
import { isPhi } from '../../mir/opcodes';
import { defineDelta, type Delta } from '../language';

interface Place {
  readonly fn: MachineFunction;
  readonly inst: Instruction;
}

function placesIn({ functions }: MachineModule): Place[] {
  return functions.flatMap((fn) => fn.instructions.map((inst) => ({ fn, inst })));
}

/** The parts of physical registers that instructions of the function read. */
export function physicalReads(fn: MachineFunction): Set<string> {
  const read = fn.instructions.flatMap(({ operands }) => operands.filter((one) => !isWritten(one)));
  return new Set(read.flatMap(physicalParts));
}

function physicalParts(operand: Operand): string[] {
  return operand.kind === 'physical' && !operand.flags?.includes('undef')
    ? operand.name.split('_')
    : [];
}

function writtenOperands({ outputs, operands }: Instruction): Operand[] {
  return outputs.concat(operands.filter(isWritten));
}

/** Where liveness is tracked, `llc` refuses to read a physical register that nothing defines. */
function neededPhysicalParts(fn: MachineFunction): Set<string> {
  const needed = fn.is('tracksRegLiveness') ? physicalReads(fn) : new Set<string>();
  for (const name of fn.blocks[0]?.liveIns ?? []) {
    for (const part of name.slice(1).split('_')) needed.delete(part);
  }
  return needed;
}

function removableIn(fn: MachineFunction): Place[] {
  const needed = neededPhysicalParts(fn);
  const isRemovable = (inst: Instruction): boolean => {
    if (inst.blocks.length > 0 && !isPhi(inst.opcode)) return false;
    // Without its last instruction, a block would run on into the next.
    if (isTerminator(inst, fn.target) && inst.block !== fn.blocks.at(-1)) return false;
    if (inst.opcode.endsWith('IMPLICIT_DEF') && inst.results.some(({ isUsed }) => isUsed)) {
      return false;
    }
    return !writtenOperands(inst)
      .flatMap(physicalParts)
      .some((part) => needed.has(part));
  };
  return fn.instructions.filter(isRemovable).map((inst) => ({ fn, inst }));
}

export const instructions = defineDelta({
  name: 'instructions',
  summary: 'Delete instructions, leaving undefined values for their users',
  find: ({ functions }: MachineModule) => functions.flatMap(removableIn),
  change(chosen) {
    // Users go first, so that only what is still read gets a stand-in.
    for (const { fn, inst } of chosen.toReversed()) eraseLeavingUndefined(fn, inst);
  },
});

export function eraseLeavingUndefined(fn: MachineFunction, inst: Instruction): void {
  const block = present(inst.block, 'the block of an instruction');
  const next = isPhi(inst.opcode) ? block.firstAfterPhis : inst.next;
  fn.erase(inst);
  defineAsUndefined(fn, inst, block, next);
}

/** Gives the registers that an erased instruction wrote, and that are still read, a definition. */
export function defineAsUndefined(
  fn: MachineFunction,
  erased: Instruction,
  block: MachineBlock,
  before: Instruction | undefined,
): void {
  for (const operand of writtenOperands(erased)) {
    if (operand.kind !== 'virtual') continue;
    const { register } = operand;
    if (!register.isUsed || register.definition) continue;
    const opcode = register.declaredType ? 'G_IMPLICIT_DEF' : 'IMPLICIT_DEF';
    fn.insert(fn.createInstruction(opcode, [operandOf(register)], []), block, before);
  }
}

/** An operand that could stand in for the instruction's one result. */
function likeOperand({ opcode, outputs, results, sources }: Instruction): Register | undefined {
  const [result] = results;
  if (isPhi(opcode) || outputs.length !== 1 || !result?.declaredType) return undefined;
  return sources.find((source) => {
    return source !== result && source.declaredType === result.type && source.bank === result.bank;
  });
}

export const operandsSkip = defineDelta({
  name: 'operands-skip',
  summary: 'Replace an instruction by one of its operands',
  find: (module: MachineModule) => placesIn(module).filter(({ inst }) => likeOperand(inst)),
  change(chosen) {
    for (const { fn, inst } of chosen) {
      const operand = likeOperand(inst);
      if (!operand) continue;
      fn.replaceUses(inst.result, operand);
      fn.erase(inst);
    }
  },
});

/** `isSpareIn` picks among the implicit operands that name a virtual or general register. */
function implicitOperands(
  name: string,
  summary: string,
  isSpareIn: (fn: MachineFunction) => (operand: Operand) => boolean,
): Delta<MachineModule> {
  const spareIn = (fn: MachineFunction): (Place & { operand: Operand })[] => {
    const isSpare = isSpareIn(fn);
    // Others, such as `$exec`, are there because the opcode demands them.
    const isOptional = (operand: Operand): boolean =>
      operand.kind !== 'physical' || fn.target.registerBits(operand.name) !== undefined;
    return fn.instructions.flatMap((inst) =>
      inst.operands
        .filter((operand) => isImplicit(operand) && isOptional(operand) && isSpare(operand))
        .map((operand) => ({ fn, inst, operand })),
    );
  };
  return defineDelta({
    name,
    summary,
    find: ({ functions }: MachineModule) => functions.flatMap(spareIn),
    change(chosen) {
      for (const { fn, inst, operand } of chosen) {
        fn.change(inst, { operands: inst.operands.toSpliced(inst.operands.indexOf(operand), 1) });
      }
    },
  });
}

export const registerUses = implicitOperands(
  'register-uses',
  'Drop implicit uses of registers',
  () => (operand) => !isWritten(operand),
);

export const registerDefinitions = implicitOperands(
  'register-defs',
  'Drop implicit definitions of registers that nothing reads',
  (fn) => {
    const needed = neededPhysicalParts(fn);
    return (operand) => {
      if (!isWritten(operand)) return false;
      if (operand.kind === 'virtual') return !operand.register.isUsed;
      return !physicalParts(operand).some((part) => needed.has(part));
    };
  },
);

export const instructionFlags = defineDelta({
  name: 'instruction-flags',
  summary: 'Drop flags such as nsw',
  find: (module: MachineModule) =>
    placesIn(module).flatMap((place) => place.inst.flags.map((flag) => ({ ...place, flag }))),
  change(chosen) {
    for (const { fn, inst, flag } of chosen) {
      fn.change(inst, { flags: inst.flags.filter((other) => other !== flag) });
    }
  },
});
