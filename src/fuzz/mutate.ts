/** Makes variations of a given module: one of its functions, with a few small changes. */
import { dominatorTree } from '../core/analysis/dominators';
import { cloneModule } from '../core/ir/clone';
import { constantFloat, constantInt, constantSplat } from '../core/ir/constants';
import { copyInstruction, createBinary, createUnary } from '../core/ir/create';
import {
  erase,
  eraseGlobal,
  insert,
  move,
  replaceAllUses,
  setDetails,
  setFlags,
  setOperand,
  swapOperands,
} from '../core/ir/edit';
import { FAST_MATH, Flag, POISON_FLAGS } from '../core/ir/flags';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import type { Module } from '../core/ir/module';
import type { BinaryOpcode } from '../core/ir/opcodes';
import type { Predicate } from '../core/ir/predicates';
import { canHaveFastMath, scalarType, VOID, type Type } from '../core/ir/types';
import type { Value } from '../core/ir/values';
import { FLOAT_PREDICATES } from '../core/numeric/float-arithmetic';
import { Random } from '../core/support/random';
import { verifyFunction } from '../core/verify';
import { sampleNumber } from '../interpreter/samples';
import { isAliased } from '../reduce/ir/constraints';
import { dropBody } from '../reduce/ir/globals';

/** Changes an instruction, or says that it does not apply. The result is verified afterwards. */
type Mutation = (inst: Instruction, random: Random) => boolean;

const INTEGER_OPCODES = 'add sub mul and or xor shl lshr ashr udiv sdiv urem srem'.split(' ');
const FLOAT_OPCODES = ['fadd', 'fsub', 'fmul', 'fdiv'];
const INTEGER_PREDICATES = 'eq ne ult ule ugt uge slt sle sgt sge'.split(' ') as Predicate[];

const isNumeric = (type: Type): boolean => ['integer', 'float'].includes(scalarType(type).kind);

function someOpcode(random: Random, type: Type): BinaryOpcode {
  return random.pick(
    scalarType(type).kind === 'float' ? FLOAT_OPCODES : INTEGER_OPCODES,
  ) as BinaryOpcode;
}

/** A value of this type that `user` may use: one that dominates it, or a constant at an edge. */
function someValue(random: Random, type: Type, user: Instruction): Value | undefined {
  const { fn } = user;
  const dominators = dominatorTree(fn);
  const locals = [...fn.args, ...fn.instructions].filter((value) => {
    return value.type === type && value !== user && dominators.isAvailableAt(value, user);
  });
  const lane = scalarType(type);
  const isNumber = lane.kind === 'integer' || lane.kind === 'float';
  if (!isNumber || (locals.length > 0 && random.chance(0.5))) return random.pick(locals);
  const bits = sampleNumber(random, lane);
  const constant = lane.kind === 'integer' ? constantInt(lane, bits) : constantFloat(lane, bits);
  return type.kind === 'vector' ? constantSplat(type, constant) : constant;
}

/** Where the operand is computed at the latest: for a phi, in the block that it comes from. */
function pointOfUse(inst: Instruction, index: number): Instruction {
  return inst.opcode === 'phi' ? (inst.incomingBlocks[index].terminator ?? inst) : inst;
}

/** A mutation that puts something else in the place of one operand. */
function ofOperand(
  make: (old: Value, at: Instruction, random: Random) => Value | undefined,
): Mutation {
  return (inst, random) => {
    const index = random.below(inst.operands.length);
    const old = inst.operands.at(index);
    if (!old || !isReplaceable(inst, old)) return false;
    const value = make(old, pointOfUse(inst, index), random);
    if (value && value !== old) setOperand(inst, index, value);
    return value !== undefined && value !== old;
  };
}

/** Other operands may be blocks, callees, or indices that decide the type of the result. */
function isReplaceable({ opcode }: Instruction, { kind, type }: Value): boolean {
  if (kind === 'instruction' || kind === 'argument') return true;
  return isNumeric(type) && opcode !== 'getelementptr' && opcode !== 'shufflevector';
}

const otherOperand = ofOperand((old, at, random) => someValue(random, old.type, at));

const extraOperation = ofOperand((old, at, random) => {
  const other = isNumeric(old.type) && someValue(random, old.type, at);
  if (!other) return undefined;
  if (random.chance(0.1)) return insert(createUnary('freeze', old), at);
  return insert(createBinary(someOpcode(random, old.type), old, other), at);
});

/** Computes an operand again, just before it is used. */
const recomputed = ofOperand((old, at) => {
  if (old.kind !== 'instruction' || old.opcode === 'phi' || old.info.pad) return undefined;
  return old.info.terminator ? undefined : insert(copyInstruction(old), at);
});

const toggleFlag: Mutation = (inst, random) => {
  const isFloat = inst.opcode === 'fcmp' || canHaveFastMath(inst.type);
  const allowed = inst.info.flags & (isFloat ? FAST_MATH : POISON_FLAGS & ~FAST_MATH);
  const flag = random.pick(Object.values(Flag).filter((bit) => allowed & bit));
  if (!flag || !isNumeric(inst.operands.at(0)?.type ?? VOID)) return false;
  setFlags(inst, inst.flags ^ flag);
  return true;
};

const otherOperation: Mutation = (inst, random) => {
  if (inst.opcode === 'icmp' || inst.opcode === 'fcmp') {
    const predicates = inst.opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES;
    setDetails(inst, { predicate: random.pick(predicates) });
    return true;
  }
  if (inst.info.form !== 'binary') return false;
  const opcode = someOpcode(random, inst.type);
  replaceAllUses(inst, insert(createBinary(opcode, inst.operand(0), inst.operand(1)), inst));
  erase(inst);
  return true;
};

const swap: Mutation = (inst) => {
  const isChoice = inst.opcode === 'select' || (inst.opcode === 'br' && inst.condition);
  if (isChoice) swapOperands(inst, 1, 2);
  else if (inst.info.form === 'binary' || inst.info.form === 'compare') swapOperands(inst);
  else return false;
  return true;
};

const moveUp: Mutation = (inst) => {
  const { previous } = inst;
  if (!previous || previous.opcode === 'phi' || inst.info.terminator) return false;
  if (inst.operands.includes(previous)) return false;
  move(inst, previous);
  return true;
};

const dropEffect: Mutation = (inst) => {
  if (inst.type !== VOID || inst.info.terminator) return false;
  erase(inst);
  return true;
};

const MUTATIONS = [
  ...[otherOperand, extraOperation, toggleFlag, otherOperation].flatMap((one) => [one, one]),
  ...[recomputed, swap, moveUp, dropEffect],
];
const MAX_CHANGES = 4;
const MAX_TRIES = 40;

/** A copy of the module with only this function, and what it needs. */
function excerptFor(root: IRFunction): Module {
  const needed = new Set([root]);
  // The set grows while it is walked.
  for (const fn of needed) {
    for (const { operands } of fn.instructions) {
      for (const operand of operands) if (operand.kind === 'function') needed.add(operand);
    }
  }
  const spare = root.module.definitions.filter((fn) => !needed.has(fn) && !isAliased(fn));
  const spareIds = new Set(spare.map(({ id }) => id));
  const copy = cloneModule(root.module, { bodies: new Set(spare) });
  for (const fn of copy.functions) if (spareIds.has(fn.id)) dropBody(fn);
  for (const global of copy.globals) {
    const isIdle = global.id !== root.id && !global.hasUses;
    if (isIdle && (global.isDeclaration || global.hasLocalLinkage)) eraseGlobal(global);
  }
  return copy;
}

/** Gives the variation for each seed. The module must define a function. */
export function mutatorOf(original: Module): (seed: number) => Module {
  const { definitions } = original;
  const excerpts = new Map<IRFunction, Module>();
  return (seed) => {
    const random = new Random(seed, 'mutation');
    const chosen = random.pick(definitions);
    const excerpt = excerpts.get(chosen) ?? excerptFor(chosen);
    excerpts.set(chosen, excerpt);
    for (let round = 0; round < MAX_TRIES; round++) {
      const copy = cloneModule(excerpt);
      const fn = copy.definitions.find(({ id }) => id === chosen.id);
      if (fn && mutate(fn, random) && verifyFunction(fn).length === 0) return copy;
    }
    return excerpt;
  };
}

/** Makes a few changes, and says whether it made any. The result may be invalid. */
export function mutate(
  fn: IRFunction,
  random: Random,
  wanted = 1 + random.below(MAX_CHANGES),
): boolean {
  let made = 0;
  for (let tries = 0; tries < MAX_TRIES && made < wanted; tries++) {
    if (random.pick(MUTATIONS)(random.pick(fn.instructions), random)) made++;
  }
  return made > 0;
}
