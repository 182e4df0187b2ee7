/** Which of the callee's instructions will be left after inlining, and what else they will cost. */
import { isDeadEnd } from '../../../core/analysis/block-shape';
import { constantOffsetOf } from '../../../core/analysis/pointers';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { queryAnywhere } from '../../../core/analysis/values/query';
import { Cost, costOf, costWithOperands } from '../../../core/facts/target/costs';
import { isEmulatedFloat, switchLowering } from '../../../core/facts/target/inlining';
import { integerOfType, isAllOnes, isNullValue } from '../../../core/ir/constants';
import { isSimpleAccess, isUnorderedAccess } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { foldSelect } from '../../../core/ir/fold';
import {
  isBinary,
  isCast,
  isCompare,
  type Alloca,
  type CastInstruction,
  type GetElementPtr,
  type Instruction,
  type Select,
  type Switch,
} from '../../../core/ir/instruction';
import { isStaticAlloca } from '../../../core/ir/memory-operations';
import { applyTo } from '../../../core/ir/operation';
import { allocationSize, pointerSizedType } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { why } from '../../reason';
import { isFreeComparison } from './comparisons';
import type { Tally } from './tally';

/** For any instruction but a call. It also notes what becomes known of the result. */
export function isFree(inst: Instruction, tally: Tally): boolean {
  const { forecast } = tally;
  if (isBinary(inst) || inst.opcode === 'fneg') return isFreeArithmetic(inst, tally);
  if (isCast(inst)) return forecast.folds(inst) || isFreeCast(inst, tally);
  if (isCompare(inst)) return forecast.folds(inst) || isFreeComparison(inst, tally);
  switch (inst.opcode) {
    case 'phi': {
      const live = inst.incoming.filter(({ value, block }) => {
        return value !== inst && !forecast.isDeadEdge(block, inst.block);
      });
      forecast.choose(
        inst,
        live.map(({ value }) => value),
      );
      return true;
    }
    case 'select':
      return isDecided(inst, tally) || isFreeOnTarget(inst, tally);
    case 'getelementptr':
      return forecast.folds(inst) || isFreeAddress(inst, tally);
    case 'load':
      if (tally.usesSlot(inst.pointer, isSimpleAccess(inst))) return true;
      return tally.reloads(inst.pointer, isUnorderedAccess(inst));
    case 'store':
      if (tally.usesSlot(inst.pointer, isSimpleAccess(inst))) return true;
      tally.clobber();
      return false;
    case 'alloca':
      reserveStack(inst, tally);
      return false;
    case 'extractvalue': {
      const whole = forecast.values.get(inst.operand(0));
      const query = queryAnywhere(forecast.layout);
      const member = whole && simplifyOperation(applyTo(inst, [whole]), query);
      if (member) forecast.values.set(inst, member.value);
      return true;
    }
    case 'insertvalue':
      return forecast.folds(inst) || isFreeOnTarget(inst, tally);
    default:
      return inst.isTerminator ? isFreeExit(inst, tally) : isFreeOnTarget(inst, tally);
  }
}

/** Nothing is known of what such an instruction does with a pointer. */
export function isFreeOnTarget(inst: Instruction, tally: Tally): boolean {
  if (costOf(inst, 'size-and-latency') === Cost.free) return true;
  tally.pinOperands(inst);
  return false;
}

function isFreeArithmetic(inst: Instruction, tally: Tally): boolean {
  const { forecast } = tally;
  if (inst.opcode === 'sub') {
    const [a, b] = inst.operands.map((side) => forecast.places.get(side));
    if (a && a.base === b?.base) {
      forecast.values.set(inst, integerOfType(inst.type, a.offset - b.offset));
      return true;
    }
  }
  const operands = forecast.operandsOf(inst);
  const flags = inst.type.kind === 'integer' ? 0 : inst.flags;
  const operation = { ...applyTo(inst, operands), flags };
  const simpler = simplifyOperation(operation, queryAnywhere(forecast.layout))?.value;
  if (simpler && isConstant(simpler)) forecast.values.set(inst, simpler);
  if (simpler) return true;
  tally.pinOperands(inst);
  if (inst.opcode !== 'fneg' && inst.type.kind === 'float') chargeEmulation(inst, tally);
  return false;
}

function chargeEmulation(inst: Instruction, { cost, options }: Tally): void {
  if (isEmulatedFloat(inst.fn, inst.type)) cost.add('other instructions', options.callPenalty);
}

function isFreeCast(cast: CastInstruction, tally: Tally): boolean {
  const { forecast } = tally;
  const { opcode, type, value } = cast;
  const widthOf = ({ type: pointer }: { type: typeof type }): number =>
    scalarWidth(pointerSizedType(forecast.layout, pointer));
  if (opcode === 'bitcast') {
    forecast.follow(cast, value);
    return true;
  }
  if (opcode === 'ptrtoint') forecast.follow(cast, value, scalarWidth(type) === widthOf(value));
  else if (opcode === 'inttoptr') {
    forecast.follow(cast, value, scalarWidth(value.type) <= widthOf(cast));
  } else tally.pin(value);
  if (opcode.includes('fp')) chargeEmulation(cast, tally);
  return costOf(cast, 'size-and-latency') === Cost.free;
}

function isFreeAddress(address: GetElementPtr, tally: Tally): boolean {
  const { forecast } = tally;
  const { pointer, flags, details } = address;
  const indices = forecast.operandsOf(address).slice(1);
  if (!indices.every(isConstant)) {
    tally.pin(pointer);
    return costWithOperands(address, [pointer, ...indices], 'size-and-latency') === Cost.free;
  }
  forecast.follow(address, pointer, false);
  const start = address.has(Flag.inbounds) ? forecast.places.get(pointer) : undefined;
  const added = start && constantOffsetOf(forecast.layout, { ...details, pointer, indices, flags });
  if (start && added !== undefined) {
    forecast.places.set(address, { base: start.base, offset: start.offset + added });
  }
  return true;
}

function isDecided(select: Select, { forecast }: Tally): boolean {
  const { trueValue, falseValue } = select;
  const condition = forecast.constant(select.condition);
  if (!condition) return forecast.choose(select, [trueValue, falseValue]);
  if (isAllOnes(condition) || isNullValue(condition)) {
    forecast.choose(select, [isNullValue(condition) ? falseValue : trueValue]);
    return true;
  }
  const [a, b] = [trueValue, falseValue].map((arm) => forecast.constant(arm));
  const mixed = a && b && foldSelect(condition, a, b);
  if (mixed) forecast.values.set(select, mixed);
  return mixed !== undefined;
}

/** An alloca whose size becomes known here joins the caller's frame, if it is no larger than this. */
const MAX_ARRAY_BYTES = 65_536n;

function reserveStack(slot: Alloca, tally: Tally): void {
  const { values, layout } = tally.forecast;
  const count = values.get(slot.operand(0));
  const isArray = count?.kind === 'int';
  tally.stackBytes +=
    allocationSize(layout, slot.details.elementType) * (isArray ? count.value : 1n);
  if (isArray ? tally.stackBytes > MAX_ARRAY_BYTES : !isStaticAlloca(slot)) {
    tally.obstacle ??= why`it has a dynamic alloca, which could make the caller's stack grow without bound`;
  }
}

function isFreeExit(exit: Instruction, tally: Tally): boolean {
  const { forecast } = tally;
  switch (exit.opcode) {
    case 'ret': {
      // Each further one becomes a jump to the first.
      const isFirst = !tally.hasReturned;
      tally.hasReturned = true;
      return isFirst;
    }
    case 'br':
      if (!exit.condition || exit.metadata('make.implicit')) return true;
      return forecast.constant(exit.condition)?.kind === 'int';
    case 'switch':
      if (forecast.constant(exit.condition)?.kind === 'int') return true;
      tally.cost.add('switches', dispatchLength(exit) * tally.options.instructionCost);
      return false;
    case 'indirectbr':
      tally.obstacle ??= why`it jumps to the address of a block`;
      return false;
    default:
      return exit.opcode === 'unreachable';
  }
}

/** How many instructions and table entries a switch will become. A test is two instructions. */
function dispatchLength(inst: Switch): number {
  const lowering = switchLowering(inst);
  const spared = isDeadEnd(inst.defaultBlock) ? 1 : 0;
  if (lowering.kind === 'jump table') return lowering.entries + 2 * (2 - spared);
  const { clusters } = lowering;
  // More than three are searched as a balanced tree.
  return 2 * (clusters <= 3 ? clusters - spared : Math.floor((3 * clusters) / 2) - 1);
}
