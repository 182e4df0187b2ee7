/** Where poison and undef can come from, and where poison is not tolerated. */
import { callsIntrinsic } from '../facts/intrinsics';
import { integerValue, type Constant } from '../ir/constants';
import {
  alwaysContinues,
  argumentAttribute,
  callHas,
  isComputation,
  resultAttribute,
} from '../ir/effects';
import { POISON_FLAGS } from '../ir/flags';
import type { Argument } from '../ir/function';
import { isCallLike, type Instruction } from '../ir/instruction';
import { isIntegerDivision } from '../ir/opcodes';
import { memberCount, scalarWidth } from '../ir/types';
import { isConstant, type Value } from '../ir/values';

export const POISON_METADATA = ['range', 'nonnull', 'align'];
export const POISON_RESULT_ATTRIBUTES = ['range', 'nonnull', 'align', 'nofpclass'];

/** Whether it makes a promise (`nsw`, `!range`...) whose breaking makes its result poison. */
export function hasPoisonAnnotations(inst: Instruction): boolean {
  if ((inst.flags & POISON_FLAGS) !== 0) return true;
  if (POISON_METADATA.some((kind) => inst.metadata(kind))) return true;
  const result = inst.details.attributes?.result;
  return POISON_RESULT_ATTRIBUTES.some((name) => result?.has(name));
}

function isConstantBelow(value: Value, limit: number): boolean {
  const isVector = value.kind === 'aggregate';
  return (isVector ? value.operands : [value]).every(
    (lane) => (integerValue(lane) ?? limit) < limit,
  );
}

/** Whether it can give undef or poison from operands that are neither, its promises aside. */
export function canCreatePoison(inst: Instruction): boolean {
  if (isCallLike(inst)) {
    if (callsIntrinsic(inst, 'poisonOnRequest')) {
      return integerValue(inst.operand(1)) !== 0n;
    }
    return !callHas(inst, 'nocreateundeforpoison') && !resultAttribute(inst, 'noundef');
  }
  switch (inst.opcode) {
    case 'shl':
    case 'lshr':
    case 'ashr':
      return !isConstantBelow(inst.right, scalarWidth(inst.type));
    case 'extractelement':
    case 'insertelement': {
      const lane = inst.operand(inst.operandCount - 1);
      return !isConstantBelow(lane, memberCount(inst.operand(0).type));
    }
    case 'shufflevector':
      return inst.details.positions.includes(-1);
    case 'fptoui':
    case 'fptosi':
    case 'addrspacecast':
      return true;
    default:
      return inst.opcode !== 'phi' && !isComputation(inst);
  }
}

const MAX_SEARCH_DEPTH = 6;

export function isNeverPoison(value: Value): boolean {
  return isWellDefined(value, 'poison', 0);
}

/** Then all its uses see the same value, though that may be poison. */
export function isNeverUndef(value: Value): boolean {
  return isWellDefined(value, 'undef', 0);
}

export function isNeverUndefOrPoison(value: Value): boolean {
  return isWellDefined(value, 'both', 0);
}

/** What is to be ruled out. */
type Flaw = 'undef' | 'poison' | 'both';

/** The lane that these name may not exist. */
const PICK_LANES = ['extractelement', 'insertelement', 'shufflevector'];

function isWellDefinedConstant(constant: Constant, flaw: Flaw): boolean {
  if (constant.kind === 'undef') return flaw === 'poison';
  if (constant.kind === 'poison') return flaw === 'undef';
  if (constant.kind === 'expression') {
    const makesPoison = constant.details.flags || PICK_LANES.includes(constant.opcode);
    if (makesPoison && flaw !== 'undef') return false;
  } else if (constant.kind !== 'aggregate' && constant.kind !== 'splat') return true;
  return constant.operands.every((part) => isWellDefinedConstant(part, flaw));
}

const DEFINED_BY = ['noundef', 'dereferenceable', 'dereferenceable_or_null'];

function isWellDefined(value: Value, flaw: Flaw, depth: number): boolean {
  if (isConstant(value)) return isWellDefinedConstant(value, flaw);
  if (value.kind === 'argument') {
    if (DEFINED_BY.some((name) => value.attributes.has(name))) return true;
    return !value.fn.isDeclaration && poisonIsUndefinedBehaviour(value, flaw !== 'poison');
  }
  if (value.kind !== 'instruction' || depth >= MAX_SEARCH_DEPTH) return false;
  if (value.opcode === 'freeze' || value.opcode === 'alloca') return true;
  if (value.opcode === 'load' && DEFINED_BY.some((kind) => value.metadata(kind))) return true;
  if (isCallLike(value) && DEFINED_BY.some((name) => resultAttribute(value, name))) return true;
  if (value.parent && poisonIsUndefinedBehaviour(value, flaw !== 'poison')) return true;
  const makesOnlyPoison = flaw === 'undef' && isComputation(value);
  if (!makesOnlyPoison && (hasPoisonAnnotations(value) || canCreatePoison(value))) return false;
  return value.operands.every(
    (operand, at, all) =>
      operand === value ||
      (at > 0 && operand === all[0]) ||
      isWellDefined(operand, flaw, depth + 1),
  );
}

const SPREADING_FORMS = ['binary', 'cast', 'compare', 'getelementptr'];

/** Whether poison in this operand is sure to make the result poison. */
export function propagatesPoison(inst: Instruction, index: number): boolean {
  if (inst.opcode === 'select') return index === 0;
  if (isCallLike(inst)) return callsIntrinsic(inst, 'propagatesPoison');
  return inst.opcode === 'fneg' || SPREADING_FORMS.includes(inst.info.form);
}

/** Whether `target` is sure to be poison whenever `source` is. */
export function impliesPoison(source: Value, target: Value, depth = 0): boolean {
  if (isNeverPoison(source) || spreadsTo(source, target, 0)) return true;
  if (depth === 2 || source.kind !== 'instruction') return false;
  if (hasPoisonAnnotations(source) || canCreatePoison(source)) return false;
  return source.operands.every((operand) => impliesPoison(operand, target, depth + 1));
}

function spreadsTo(source: Value, target: Value, depth: number): boolean {
  if (source === target) return true;
  if (depth === 2 || target.kind !== 'instruction') return false;
  const pair = target.opcode === 'extractvalue' ? target.operand(0) : undefined;
  if (pair && isCallLike(pair) && callsIntrinsic(pair, 'withOverflow')) {
    // The result and the overflow bit are poison together, and whenever an argument is.
    const isTwin = source.kind === 'instruction' && source.opcode === 'extractvalue';
    if (pair.args.includes(source) || (isTwin && source.operand(0) === pair)) return true;
  }
  return target.operands.some(
    (operand, at) => propagatesPoison(target, at) && spreadsTo(source, operand, depth + 1),
  );
}

/** The operands for which undef or poison is undefined behaviour. */
function operandsThatMustBeDefined(inst: Instruction): Value[] {
  if (isCallLike(inst)) {
    const needed = inst.args.filter((_, at) =>
      DEFINED_BY.some((name) => argumentAttribute(inst, at, name)),
    );
    return [inst.callee, ...needed];
  }
  switch (inst.opcode) {
    case 'load':
    case 'store':
    case 'cmpxchg':
    case 'atomicrmw':
      return [inst.pointer];
    case 'br':
    case 'switch':
      return inst.condition ? [inst.condition] : [];
    case 'ret':
      return inst.fn.attributes.result.has('noundef') ? inst.operands : [];
    default:
      return [];
  }
}

const MAX_SCAN_LENGTH = 32;

/**
 * Whether the code that is sure to run after `inst` has undefined behaviour if `inst` is poison.
 * With `orUndef` the same must hold of undef, which does not spread as surely as poison does.
 */
export function poisonIsUndefinedBehaviour(
  value: Instruction | Argument,
  orUndef = false,
): boolean {
  if (!value.hasUses) return false;
  const poisoned = new Set<Value>().add(value);
  const isArgument = value.kind === 'argument';
  const visited = new Set([isArgument ? value.fn.entry : value.block]);
  let next = isArgument ? value.fn.entry.first : value.next;
  for (let steps = 0; next && steps < MAX_SCAN_LENGTH; steps++) {
    const current: Instruction = next;
    for (const { value: operand, index } of current.operandUses) {
      if (!poisoned.has(operand)) continue;
      const isDivisor = !orUndef && index === 1 && isIntegerDivision(current.opcode);
      if (isDivisor || operandsThatMustBeDefined(current).includes(operand)) return true;
      if (!orUndef && propagatesPoison(current, index)) poisoned.add(current);
    }
    if (!alwaysContinues(current)) return false;

    const successor = current.isTerminator && !orUndef ? current.block.singleSuccessor : undefined;
    next = successor && !visited.has(successor) ? successor.firstNonPhi : current.next;
    if (successor) visited.add(successor);
  }
  return false;
}

/**
 * Follows poison from `root` through the users that `isInScope` accepts. Whether it comes to one
 * that `isSureToRun`, and has undefined behaviour then.
 */
export function poisonReachesUndefinedBehaviour(
  root: Instruction,
  isSureToRun: (inst: Instruction) => boolean,
  isInScope: (inst: Instruction) => boolean = () => true,
): boolean {
  const poisoned = new Set<Value>([root]);
  for (const value of poisoned) {
    for (const { user, index } of value.uses) {
      if (user.kind !== 'instruction') continue;
      const isDivisor = isIntegerDivision(user.opcode) && index === 1;
      const isNeeded = isDivisor || operandsThatMustBeDefined(user).includes(value);
      if (isNeeded && isSureToRun(user)) return true;
      if (propagatesPoison(user, index) && isInScope(user)) poisoned.add(user);
    }
  }
  return false;
}
