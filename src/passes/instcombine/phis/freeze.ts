/**
 * `freeze` hides its operand from every rule, so it is moved back towards where poison comes from.
 *
 *   freeze(x +nsw 1)    =>    freeze(x) + 1
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { canCreatePoison, isNeverUndefOrPoison } from '../../../core/analysis/poison';
import { Builder } from '../../../core/ir/builder';
import {
  allOnesValue,
  constantAggregate,
  isUndefOrPoison,
  nullValue,
  type Constant,
} from '../../../core/ir/constants';
import { move, replaceOperand, setUse } from '../../../core/ir/edit';
import { is, type Instruction, type InstructionOf, type Phi } from '../../../core/ir/instruction';
import { scalarType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoPhi } from '../shared/into-phi';

type Freeze = InstructionOf<'freeze'>;

function frozenAt(place: Instruction, value: Value): Value {
  return new Builder(place).freeze(value, `${value.name}.fr`);
}

const MAX_RECURRENCE_SIZE = 32;

/** The instructions that carry a loop variable round, unless one of them can bring poison in. */
function updatesOf(phi: Phi, nextValues: readonly Value[]): Instruction[] | undefined {
  const seen = new Set(nextValues);
  const updates: Instruction[] = [];
  for (const value of seen) {
    if (seen.size > MAX_RECURRENCE_SIZE) return undefined;
    if (value === phi || isNeverUndefOrPoison(value)) continue;
    if (value.kind !== 'instruction' || canCreatePoison(value)) return undefined;
    updates.push(value);
    for (const operand of value.operands) seen.add(operand);
  }
  return updates;
}

/** It is enough to freeze the start of a loop variable, if its updates lose their flags. */
function freezeStart(freeze: Freeze, phi: Phi, cx: Combiner): boolean {
  const tree = dominatorTree(cx.fn);
  const starts = phi.operandUses.filter(
    ({ index }) => !tree.dominates(phi.block, phi.incomingBlocks[index]),
  );
  if (starts.length !== 1 || phi.operandCount === 1) return false;
  const [start] = starts;
  const { terminator } = phi.incomingBlocks[start.index];
  const updates = updatesOf(phi, phi.operands.toSpliced(start.index, 1));
  const isDefined = isNeverUndefOrPoison(start.value);
  if (!updates || (!isDefined && start.value === terminator)) return false;
  return cx.replace(
    freeze,
    why`${phi} is never poison if it starts frozen, and its updates promise nothing`,
    () => {
      for (const inst of [phi, ...updates]) dropPoisonAnnotations(inst);
      if (!isDefined) setUse(start, frozenAt(terminator, start.value));
      return phi;
    },
  );
}

const INTO_PHI = combine(['freeze'], (inst, cx) => {
  const { value } = inst;
  return is(value, 'phi') && (foldIntoPhi(inst, value, cx) || freezeStart(inst, value, cx));
});

const INTO_OPERAND = combine(['freeze'], (inst, cx) => {
  const { value } = inst;
  if (
    value.kind !== 'instruction' ||
    !value.hasOneUse ||
    value.opcode === 'phi' ||
    canCreatePoison(value)
  )
    return false;
  const doubtful = new Set(
    value.operands.filter(
      (operand) => operand.type.kind !== 'metadata' && !isNeverUndefOrPoison(operand),
    ),
  );
  if (doubtful.size > 1) return false;
  const [operand] = doubtful;
  const reason = operand
    ? why`Without its flags, ${value} can be poison only if ${operand} is, so that is frozen instead`
    : why`Without its flags, ${value} is never poison`;
  return cx.replace(inst, reason, () => {
    dropPoisonAnnotations(value);
    if (operand) replaceOperand(value, operand, frozenAt(value, operand));
    return value;
  });
});

/** The value that lets this user fold. */
function favouriteOf(user: Value, freeze: Freeze): Constant {
  const { type } = freeze;
  if (is(user, 'or')) return allOnesValue(type);
  if (!is(user, 'select')) return nullValue(type);
  if (user.condition === freeze)
    return isConstant(user.trueValue) ? allOnesValue(type) : nullValue(type);
  const other = user.trueValue === freeze ? user.falseValue : user.trueValue;
  return isConstant(other) && isNeverUndefOrPoison(other) ? other : nullValue(type);
}

/** Any value will do for a frozen undef, as long as all users get the same. */
const OF_UNDEF = combine(['freeze'], (inst, cx) => {
  const { value, type, users } = inst;
  let chosen: Constant;
  if (isUndefOrPoison(value)) {
    // In a shuffle it means "any lanes", which code generation can make use of.
    if (
      users
        .flatMap((user) => (is(user, 'bitcast') ? user.users : user))
        .some((user) => is(user, 'shufflevector'))
    )
      return false;
    const favourites = new Set(users.map((user) => favouriteOf(user, inst)));
    chosen = favourites.size === 1 ? [...favourites][0] : nullValue(type);
  } else if (value.kind === 'aggregate' && type.kind === 'vector') {
    const defined = value.operands.filter((lane) => !isUndefOrPoison(lane));
    if (!defined.every(isNeverUndefOrPoison)) return false;
    const filler = defined[0] ?? nullValue(scalarType(type));
    chosen = constantAggregate(
      type,
      value.operands.map((lane) => (isUndefOrPoison(lane) ? filler : lane)),
    );
  } else return false;
  return cx.replace(
    inst,
    why`${inst} may be any value where ${value} is undefined, so it is ${chosen}`,
    () => chosen,
  );
});

/** The first place where a value can be used. */
function placeAfter(value: Value, cx: Combiner): Instruction | undefined {
  if (value.kind !== 'instruction')
    return cx.fn.entry.instructions.find((inst) => inst.opcode !== 'alloca');
  if (value.opcode === 'phi') return value.block.firstInsertionPoint;
  if (value.opcode !== 'invoke') return value.next;
  const [normal] = value.successors;
  const isDominated = dominatorTree(cx.fn).edgeDominates(value.block, normal, normal);
  return isDominated ? normal.firstInsertionPoint : undefined;
}

/** Other users may as well take the frozen value, so that rules see that it is the same one. */
const SHARE_WITH_OTHER_USERS = combine(['freeze'], (inst, cx) => {
  const { value } = inst;
  const place = isConstant(value) || value.hasOneUse ? undefined : placeAfter(value, cx);
  if (!place) return false;
  const tree = dominatorTree(cx.fn);
  const uses = value.uses.filter(
    (use) => use.user !== inst && (use.user === place || tree.dominatesUse(place, use)),
  );
  if (uses.length === 0) return false;
  return cx.change(inst, why`The other users of ${value} can use ${inst} too`, () => {
    if (place !== inst) move(inst, place);
    for (const use of uses) {
      setUse(use, inst);
      cx.worklist.pushUsers(use.user);
    }
  });
});

export const FREEZE: Combines = [INTO_PHI, INTO_OPERAND, OF_UNDEF, SHARE_WITH_OTHER_USERS];
