/**
 * What a branch or an assumption tells about the code after it.
 *
 *   %c = icmp eq i32 %x, 7
 *   br i1 %c, label %yes, label %no     ; in %yes, %c is true and %x is 7
 */
import type { Edge } from '../../../core/analysis/address-translation';
import { underlyingObject, underlyingObjects } from '../../../core/analysis/alias';
import { dominatorTree } from '../../../core/analysis/dominators';
import { expressionOf } from '../../../core/analysis/expression-key';
import { isEqualOnlyToItself } from '../../../core/analysis/values/float-classes';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, integerOfType, isNullValue, TRUE } from '../../../core/ir/constants';
import { setUse } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, isCompare, type Compare, type Instruction } from '../../../core/ir/instruction';
import { complementedValue, logicalOperands } from '../../../core/pattern/match';
import { inversePredicateOf } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { usesAfter } from '../../../core/transform/dominated-uses';
import { why } from '../../reason';
import type { State } from './state';

type Place = Edge | Instruction;
type Equality = readonly [Value, Value];

/** How many phis and selects are followed to find the one object that a pointer is in. */
const MAX_CHOICES = 7;
/** A pointer's users are followed this far, to see whether any of them touches memory. */
const MAX_USERS = 40;

export function learnFromTerminator(exit: Instruction, state: State): void {
  const from = exit.block;
  if (is(exit, 'br') && exit.condition && !from.uniqueSuccessor) {
    const [yes, no] = exit.successors;
    const { condition } = exit;
    learn([condition, TRUE], { from, to: yes }, state);
    learn([condition, FALSE], { from, to: no }, state);
  } else if (is(exit, 'switch')) {
    const edges = new Map<BasicBlock, number>();
    for (const block of exit.successors) edges.set(block, (edges.get(block) ?? 0) + 1);
    for (const { value, block } of exit.cases) {
      if (edges.get(block) === 1) learn([exit.condition, value], { from, to: block }, state);
    }
  }
}

/** Uses an equality, and all that follows from it, in the code after `place`. */
export function learn(first: Equality, place: Place, state: State): void {
  const { table } = state;
  const pending = [first];
  const seen = new Set<string>();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, better] = betterLast(next, state);
    const key = `${value.id} ${better.id}`;
    if (value === better || isConstant(value) || seen.has(key)) continue;
    seen.add(key);
    if (!isInstruction(better) && isInterchangeable(value, better)) {
      for (const block of blocksAfter(place)) table.addLeader(table.numberOf(value), better, block);
    }
    replaceAfter(place, value, better, state);
    if (better !== TRUE && better !== FALSE) continue;
    if (isCompare(value)) learnOpposite(value, better === TRUE ? FALSE : TRUE, place, state);
    pending.push(...consequences(value, better === TRUE));
  }
}

/** A constant is better than an argument, and that than an instruction; else the older is. */
function betterLast([a, b]: Equality, { table }: State): Equality {
  const rank = (value: Value): number => {
    if (isConstant(value)) return 0;
    return isInstruction(value) ? 2 : 1;
  };
  const difference = rank(a) - rank(b) || table.numberOf(a) - table.numberOf(b);
  return difference < 0 ? [b, a] : [a, b];
}

function blocksAfter(place: Place): Iterable<BasicBlock> {
  if (!('from' in place)) return dominatorTree(place.fn).childrenByAge(place.block);
  return place.to.singlePredecessor ? [place.to] : [];
}

/** Equal pointers may still belong to different objects: one may point just past its own. */
function isInterchangeable(value: Value, better: Value): boolean {
  if (value.type.kind !== 'pointer' || isNullValue(better)) return true;
  return onlyObjectOf(value) === onlyObjectOf(better);
}

function onlyObjectOf(pointer: Value): Value {
  const objects = underlyingObjects(pointer, MAX_CHOICES);
  return objects?.length === 1 ? objects[0] : underlyingObject(pointer);
}

function needsOnlyAddress(first: Value): boolean {
  const users = new Set([first]);
  for (const user of users) {
    if (is(user, 'icmp') || is(user, 'ptrtoint')) continue;
    if (users.size > MAX_USERS || !(is(user, 'phi') || is(user, 'select'))) return false;
    for (const next of user.users) users.add(next);
  }
  return true;
}

function replaceAfter(place: Place, value: Value, better: Value, state: State): void {
  const isFree = isInterchangeable(value, better);
  const later = usesAfter(value, place);
  const uses = later.filter(({ user }) => isFree || needsOnlyAddress(user));
  if (uses.length < later.length && better.kind === 'variable') {
    const risk = why`${value} has the address of ${better}, but may point just past another object`;
    state.cx.note(why`${risk}, so irlab keeps it in accesses. LLVM 22 replaces it`);
  }
  if (uses.length === 0) return;
  const where =
    'from' in place ? why`once ${place.from} has branched to ${place.to}` : why`after ${place}`;
  state.cx.rewrite(why`${value} is known to be ${better} ${where}`, () => {
    for (const use of uses) setUse(use, better);
  });
}

/** Where `a < b` is true, `a >= b` is false. */
function learnOpposite(compare: Compare, outcome: Value, place: Place, state: State): void {
  const { table } = state;
  const operands = compare.operands.map((operand) => table.numberOf(operand));
  const details = { predicate: inversePredicateOf(compare) };
  const number = table.numberOfExpression({ ...expressionOf(compare, operands), details });
  const opposite = table.leaderIn('from' in place ? place.to : place.block, number);
  if (opposite && isInstruction(opposite)) replaceAfter(place, opposite, outcome, state);
  for (const block of blocksAfter(place)) table.addLeader(number, outcome, block);
}

/** The wider formats can spell one number in two ways. */
function isUniqueFloat(value: Value): boolean {
  return scalarWidth(value.type) <= 64 && isEqualOnlyToItself(value);
}

function consequences(condition: Value, holds: boolean): Equality[] {
  const outcome = holds ? TRUE : FALSE;
  const halves = logicalOperands(condition, holds ? 'and' : 'or');
  if (halves) return halves.map((half) => [half, outcome]);
  if (isCompare(condition)) {
    const predicate = holds ? condition.details.predicate : inversePredicateOf(condition);
    const isFloatEqual = predicate === 'oeq' || (predicate === 'ueq' && condition.has(Flag.nnan));
    const isSame = predicate === 'eq' || (isFloatEqual && condition.operands.some(isUniqueFloat));
    return isSame ? [[condition.left, condition.right]] : [];
  }
  if (is(condition, 'trunc') && condition.has(Flag.nuw)) {
    return [[condition.value, integerOfType(condition.value.type, holds)]];
  }
  const negated = complementedValue(condition);
  return negated ? [[negated, holds ? FALSE : TRUE]] : [];
}
