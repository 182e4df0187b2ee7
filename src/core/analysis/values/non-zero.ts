/** Whether a value is never zero, and whether two values always differ. Each helps the other. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { integerValue, isNullValue, nullValue } from '../../ir/constants';
import { argumentAttribute } from '../../ir/effects';
import { Flag, NO_WRAP } from '../../ir/flags';
import type { IRFunction } from '../../ir/function';
import {
  is,
  isBinary,
  isCallLike,
  isResize,
  type Instruction,
  type Phi,
} from '../../ir/instruction';
import { isIntegerDivision } from '../../ir/opcodes';
import { operationOf, operatorOf, plainOperation, type Operation } from '../../ir/operation';
import { scalarType, scalarWidth } from '../../ir/types';
import { isConstant, isGlobal, type Value } from '../../ir/values';
import { signedMin } from '../../numeric/integer';
import { checkedOperation } from '../../numeric/integer-intrinsics';
import { IntegerRange } from '../../numeric/range';
import { logicalOperands, match, uniformInteger } from '../../pattern/match';
import { dominatorTree, type DominatorTree } from '../dominators';
import { asAddress, baseAndOffset, isNullPointerValid } from '../pointers';
import {
  assumedBundles,
  assumedFacts,
  attributeOf,
  declaredRange,
  factOnEdge,
  factsAbout,
  nearbyUsers,
} from './assumptions';
import type { Fact } from './branch-index';
import { about, comparisonOf } from './comparison';
import { impliedComparison } from './implied';
import { knownBits } from './known-bits';
import { laneSources } from './lanes';
import { isKnownPowerOfTwo } from './power-of-two';
import { alongEdge, atDepth, deeper, laneWidth, MAX_DEPTH, movedTo, type Query } from './query';
import { recurrenceOf } from './recurrence';
import { constantRange } from './value-range';

/** For an integer or a pointer. A vector must have no lane that is zero. */
export function isKnownNonZero(value: Value, query: Query): boolean {
  if (value.kind === 'int') return value.value !== 0n;
  if (value.kind === 'splat') return isKnownNonZero(value.operands[0], query);
  if (value.kind === 'aggregate') {
    return laneSources(value).every((lane) => isKnownNonZero(lane, query));
  }
  if (isGlobal(value)) {
    return value.properties.linkage !== 'extern_weak' && value.type.addressSpace === 0;
  }
  if (isConstant(value) && value.kind !== 'expression') return false;
  if (isStatedNonZero(value, query)) return true;
  if (query.depth >= MAX_DEPTH) return false;
  const operation = operationOf(value);
  if (operation && givesNonZero(value, operation, deeper(query))) return true;
  const asksBits = operation !== undefined && operation.opcode !== 'getelementptr';
  if (asksBits && knownBits(value, query).one !== 0n) return true;
  const { at, ignoresAssumptions } = query;
  return at?.parent !== undefined && !ignoresAssumptions && wasCheckedAbove(value, at);
}

function functionOf(value: Value, { at }: Query): IRFunction | undefined {
  if (value.kind === 'argument') return value.fn;
  return (value.kind === 'instruction' ? value : at)?.parent?.fn;
}

function isStatedNonZero(value: Value, query: Query): boolean {
  if (assumedFacts(value, query).some((fact) => excludesZero(fact, value))) return true;
  if (scalarType(value.type).kind !== 'pointer') return declaredRange(value)?.has(0n) === false;
  const isInReach = query.depth < MAX_DEPTH;
  const states = (name: string): boolean =>
    (isInReach && attributeOf(value, name) !== undefined) ||
    (isInReach && is(value, 'load') && value.metadata(name) !== undefined) ||
    assumedBundles(value, name, query).some(([size]) => !size || (integerValue(size) ?? 0n) > 0n);
  if (states('nonnull')) return true;
  if (is(value, 'alloca'))
    return isInReach && value.type.kind === 'pointer' && value.type.addressSpace === 0;
  if (isNullPointerValid(value.type, functionOf(value, query))) return false;
  return ['dereferenceable', 'byval', 'inalloca', 'preallocated'].some(states);
}

function excludesZero({ condition, holds }: Fact, value: Value): boolean {
  const comparison = about(value, comparisonOf(condition, holds));
  if (!comparison) return false;
  const { predicate, right } = comparison;
  if (predicate === 'ugt') return true;
  if (predicate === 'ne') return isNullValue(right);
  if (scalarWidth(right.type) === 0) return false;
  return !IntegerRange.whereSome(predicate, constantRange(right)).has(0n);
}

function givesNonZero(value: Value, operation: Operation, query: Query): boolean {
  const { operands, flags } = operation;
  const [a, b, c] = operands;
  const nonZero = (operand: Value): boolean => isKnownNonZero(operand, query);
  switch (operatorOf(operation)) {
    case 'extractvalue': {
      const checked = isCallLike(a) && checkedOperation(operatorOf(a));
      if (!checked || operation.details.positions?.[0] !== 0) return false;
      return givesNonZero(value, plainOperation(checked.operation, value.type, a.args), query);
    }
    case 'zext':
    case 'sext':
    case 'abs':
    case 'bswap':
    case 'bitreverse':
    case 'ctpop':
    case 'vector.reduce.or':
    case 'vector.reduce.umax':
    case 'vector.reduce.umin':
    case 'vector.reduce.smax':
    case 'vector.reduce.smin':
    case 'launder.invariant.group':
    case 'strip.invariant.group':
      return nonZero(a);
    case 'ptrtoint':
    case 'inttoptr':
      return laneWidth(a.type, query) <= laneWidth(value.type, query) && nonZero(a);
    case 'bitcast': {
      const lane = scalarType(a.type).kind === 'integer' ? scalarWidth(a.type) : Infinity;
      return scalarWidth(value.type) % lane === 0 && nonZero(a);
    }
    case 'trunc':
      return (flags & NO_WRAP) !== 0 && nonZero(a);
    case 'sshl.sat':
    case 'ushl.sat':
    case 'vector.reverse':
      return nonZero(a);
    case 'or':
      return fillsInZero(a, b) || nonZero(b) || nonZero(a) || areKnownDifferent(a, b, query);
    case 'umax':
    case 'uadd.sat':
      return fillsInZero(a, b) || nonZero(b) || nonZero(a);
    case 'umin':
    case 'smin':
      return nonZero(a) && nonZero(b);
    case 'smax':
      return (
        (nonZero(a) && nonZero(b)) ||
        [a, b].some((x) => knownBits(x, query).isNonNegative && nonZero(x))
      );
    case 'ctlz':
      return knownBits(a, query).isNonNegative;
    case 'cttz':
      return knownBits(a, query).trailingZeros > 0;
    case 'sub':
    case 'xor':
    case 'ssub.sat':
    case 'ucmp':
    case 'scmp':
      return fillsInZero(a, b) || areKnownDifferent(a, b, query);
    case 'add':
      return fillsInZero(a, b) || isSumNonZero(a, b, flags, query);
    case 'sadd.sat':
      return isSumNonZero(a, b, Flag.nsw, query);
    case 'mul': {
      const isOdd = (factor: Value): boolean => (knownBits(factor, query).one & 1n) !== 0n;
      return (Boolean(flags & NO_WRAP) || isOdd(a) || isOdd(b)) && nonZero(a) && nonZero(b);
    }
    case 'shl':
      return flags & NO_WRAP ? nonZero(a) : keepsAOne(operation, query);
    case 'lshr':
    case 'ashr':
      return flags & Flag.exact ? nonZero(a) : keepsAOne(operation, query);
    case 'udiv':
    case 'sdiv':
      if (flags & Flag.exact) return nonZero(a);
      return (
        operation.opcode === 'udiv' && knownBits(a, query).one >= knownBits(b, query).possibleOnes
      );
    case 'fshl':
    case 'fshr':
      return a === b && nonZero(a);
    case 'vscale':
      return true;
    case 'select':
      return [b, c].every(
        (arm, at) => excludesZero({ condition: a, holds: at === 0 }, arm) || nonZero(arm),
      );
    case 'getelementptr':
      return isAddressNonNull(value, query);
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return value.kind === 'instruction' && laneSources(value).every(nonZero);
    default:
      if (is(value, 'phi')) return isPhiNonZero(value, query);
      if (!isCallLike(value)) return false;
      return value.args.some((x, at) => {
        // Returned as another type, the argument has other lanes.
        return x.type === value.type && argumentAttribute(value, at, 'returned') && nonZero(x);
      });
  }
}

/** `x` and `zext(x == 0)`: exactly one of them is zero. */
function fillsInZero(a: Value, b: Value): boolean {
  if (!isResize(a) && !isResize(b)) return false;
  return ['zext(x == 0)', 'sext(x == 0)'].some(
    (shape) => match(a, shape, { x: b }) ?? match(b, shape, { x: a }),
  );
}

function isSumNonZero(a: Value, b: Value, flags: number, query: Query): boolean {
  const eitherIsNonZero = (): boolean => isKnownNonZero(b, query) || isKnownNonZero(a, query);
  if (flags & Flag.nuw) return eitherIsNonZero();
  const [left, right] = [knownBits(a, query), knownBits(b, query)];
  if (left.isNonNegative && right.isNonNegative) return eitherIsNonZero();
  if (left.isNegative && right.isNegative) {
    // Two negative numbers wrap round to zero only if both are the least value.
    return Boolean(flags & Flag.nsw) || (left.one | right.one) !== signedMin(left.width);
  }
  if (left.isNonNegative) return isKnownPowerOfTwo(b, query);
  return right.isNonNegative && isKnownPowerOfTwo(a, query);
}

/** Whether a shift cannot push all the ones out. */
function keepsAOne({ opcode, operands: [value, amount] }: Operation, query: Query): boolean {
  const bits = knownBits(value, query);
  if (bits.isUnknown) return false;
  const most = Math.min(bits.width - 1, Number(knownBits(amount, query).possibleOnes));
  const room = opcode === 'shl' ? bits.leadingZeros : bits.trailingZeros;
  const shift = (ones: bigint): bigint =>
    opcode === 'shl' ? ones << BigInt(most) : ones >> BigInt(most);
  return bits.rearranged(shift).one !== 0n || (room >= most && isKnownNonZero(value, query));
}

function isAddressNonNull(value: Value, query: Query): boolean {
  const address = asAddress(value);
  if (!address) return false;
  const staysInObject =
    address.flags & Flag.inbounds && !isNullPointerValid(value.type, functionOf(value, query));
  if (!staysInObject && !(address.flags & Flag.nuw)) return false;
  if (isKnownNonZero(address.pointer, query)) return true;
  // No step can go from an object to null, or back to it.
  return (addressSteps(address.elementType, address.indices) ?? []).some((step) => {
    const field = fieldOffsetOf(query.layout, step);
    if (field !== undefined) return field !== 0n;
    return strideOf(query.layout, step) !== 0n && isKnownNonZero(step.index, deeper(query));
  });
}

function isPhiNonZero(phi: Phi, query: Query): boolean {
  const recurrence = recurrenceOf(phi);
  const start = recurrence && uniformInteger(recurrence.start);
  if (recurrence && start) {
    const { update } = recurrence;
    const step = uniformInteger(recurrence.step);
    const sign = signedMin(scalarWidth(phi.type));
    const movesAway = step !== undefined && (step & sign) === (start & sign);
    if (update.opcode === 'add' && (update.has(Flag.nuw) || (update.has(Flag.nsw) && movesAway))) {
      return true;
    }
    const scales = update.opcode === 'shl' || (update.opcode === 'mul' && Boolean(step));
    if (scales ? update.flags & NO_WRAP : update.has(Flag.exact)) return true;
  }
  if (query.depth >= MAX_DEPTH) return false;
  return phi.incoming.every(({ value, block }) => {
    if (value === phi) return true;
    const fact = factOnEdge(block, phi.block);
    if (fact && excludesZero(fact, value)) return true;
    return isKnownNonZero(value, alongEdge(atDepth(query, 0), query.at && block.last));
  });
}

const MAX_USES_SEARCHED = 20;

/** Whether, on every path to `at`, the value was tested, or used in a way that zero cannot be. */
function wasCheckedAbove(value: Value, at: Instruction): boolean {
  if (isConstant(value)) return false;
  const holdsAt = (dominates: (tree: DominatorTree) => boolean): boolean => {
    const tree = dominatorTree(at.fn);
    return tree.isReachable(at.block) && dominates(tree);
  };
  return nearbyUsers(value, at.fn, MAX_USES_SEARCHED).some((user) => {
    if (cannotTakeZero(user, value)) {
      return user !== at && holdsAt((tree) => tree.isAvailableAt(user, at));
    }
    if (user.opcode !== 'icmp') return false;
    const holds = [true, false].find((side) =>
      excludesZero({ condition: user, holds: side }, value),
    );
    if (holds === undefined) return false;
    const conditions = new Set<Instruction>([user]);
    for (const condition of conditions) {
      for (const next of nearbyUsers(condition, at.fn, MAX_USES_SEARCHED)) {
        if (holds && logicalOperands(next, 'and')) conditions.add(next);
        if (next.opcode !== 'br') continue;
        const target = next.successors[holds ? 0 : 1];
        if (holdsAt((tree) => tree.edgeDominates(next.block, target, at.block))) return true;
      }
    }
    return false;
  });
}

function cannotTakeZero(user: Instruction, value: Value): boolean {
  if (isIntegerDivision(user.opcode)) return user.operand(1) === value;
  if (value.type.kind !== 'pointer') return false;
  if (user.opcode !== 'load' && user.opcode !== 'store' && !isCallLike(user)) return false;
  const isNullInvalid = !isNullPointerValid(value.type, user.fn);
  if (!isCallLike(user)) return user.pointer === value && !user.has(Flag.volatile) && isNullInvalid;
  return user.args.some((argument, at) => {
    if (argument !== value) return false;
    const has = (name: string): boolean => argumentAttribute(user, at, name) !== undefined;
    return (has('nonnull') && has('noundef')) || (has('dereferenceable') && isNullInvalid);
  });
}

/** Whether two integers or pointers are never equal, in any lane. */
export function areKnownDifferent(a: Value, b: Value, query: Query): boolean {
  if (a === b || a.type !== b.type || query.depth >= MAX_DEPTH) return false;
  if (a === nullValue(a.type)) return isKnownNonZero(b, query);
  if (b === nullValue(a.type)) return isKnownNonZero(a, query);
  const inner = deeper(query);
  const sources = differingOperands(a, b);
  if (sources && areKnownDifferent(sources[0], sources[1], inner)) return true;
  if (isChangedCopy(a, b, inner) || isChangedCopy(b, a, inner)) return true;
  if (is(a, 'phi') && is(b, 'phi') && a.block === b.block && arePhisDifferent(a, b, inner)) {
    return true;
  }
  if (
    is(a, 'ptrtoint') &&
    is(b, 'ptrtoint') &&
    laneWidth(a.value.type, query) === scalarWidth(a.type)
  )
    return areKnownDifferent(a.value, b.value, inner);
  if (a.type.kind === 'pointer') {
    if (movesAwayFrom(a, b, query) || movesAwayFrom(b, a, query)) return true;
    const [first, second] = [baseAndOffset(query.layout, a), baseAndOffset(query.layout, b)];
    if (first.base === second.base) return first.offset !== second.offset;
  } else {
    const left = knownBits(a, query);
    if (!left.isUnknown && left.both(knownBits(b, query)).isContradictory) return true;
  }
  if (areTestedDifferent(a, b, query)) return true;
  if (is(a, 'select') && is(b, 'select') && a.condition === b.condition) {
    return [1, 2].every((arm) => areKnownDifferent(a.operand(arm), b.operand(arm), inner));
  }
  const [select, other] = is(a, 'select') ? [a, b] : [b, a];
  if (!is(select, 'select')) return false;
  return [1, 2].every((arm) => areKnownDifferent(select.operand(arm), other, inner));
}

/** Whether `next` is a loop's pointer after its step, which began at `fixed` or beyond it. */
function movesAwayFrom(next: Value, fixed: Value, { layout }: Query): boolean {
  if (!is(next, 'getelementptr') || !is(next.pointer, 'phi')) return false;
  const phi = next.pointer;
  const own = phi.operandCount === 2 ? phi.operands.indexOf(next) : -1;
  if (own < 0) return false;
  const [step, start, other] = [next, phi.operand(1 - own), fixed].map((pointer) =>
    baseAndOffset(layout, pointer, Flag.inbounds),
  );
  if (step.base !== phi || start.base !== other.base || step.offset === 0n) return false;
  return step.offset > 0n ? start.offset >= other.offset : start.offset <= other.offset;
}

function areTestedDifferent(left: Value, right: Value, query: Query): boolean {
  return [left, right].some((side) =>
    factsAbout(side, query).some(({ condition, holds }) =>
      impliedComparison(condition, holds, { predicate: 'ne', left, right }),
    ),
  );
}

/** If both apply one function that never maps two values to one: the values they apply it to. */
function differingOperands(a: Value, b: Value): [Value, Value] | undefined {
  if (a.kind !== 'instruction' || b.kind !== 'instruction' || a.opcode !== b.opcode) {
    return undefined;
  }
  const { opcode } = a;
  const [firstOfA, secondOfA] = a.operands;
  const [firstOfB, secondOfB] = b.operands;
  const flags = a.flags & b.flags;
  if (opcode === 'zext' || opcode === 'sext') return [firstOfA, firstOfB];
  if (opcode === 'add' || opcode === 'sub' || opcode === 'xor' || flags & Flag.disjoint) {
    if (firstOfA === firstOfB) return [secondOfA, secondOfB];
    if (secondOfA === secondOfB) return [firstOfA, firstOfB];
    if (opcode === 'sub') return undefined;
    if (firstOfA === secondOfB) return [secondOfA, firstOfB];
    return secondOfA === firstOfB ? [firstOfA, secondOfB] : undefined;
  }
  const scales = opcode === 'shl' || (opcode === 'mul' && Boolean(integerValue(secondOfA)));
  const shiftsRight = opcode === 'lshr' || opcode === 'ashr';
  const losesNothing = scales ? flags & NO_WRAP : shiftsRight && flags & Flag.exact;
  return losesNothing && secondOfA === secondOfB ? [firstOfA, firstOfB] : undefined;
}

/** Whether `changed` is `x` plus something that is not zero, or a proper multiple of it. */
function isChangedCopy(x: Value, changed: Value, query: Query): boolean {
  if (!isBinary(changed) || (changed.left !== x && changed.right !== x)) return false;
  for (const shape of ['x + y', 'x ^ y', 'x |[disjoint] y']) {
    const parts = match(changed, shape, { x });
    if (parts) return isKnownNonZero(parts.y, query);
  }
  if (!(changed.flags & NO_WRAP)) return false;
  const factor = match(changed, 'x * C', { x })?.C ?? 0n;
  const places = match(changed, 'x << C', { x })?.C ?? 0n;
  return (factor > 1n || places > 0n) && isKnownNonZero(x, query);
}

/** Only one pair of incoming values gets a full look, to keep the search small. */
function arePhisDifferent(a: Phi, b: Phi, query: Query): boolean {
  const open = a.incoming.filter(({ value, block }) => {
    const other = b.valueFrom(block);
    return value.kind !== 'int' || other.kind !== 'int' || value === other;
  });
  if (open.length > 1) return false;
  return open.every(({ value, block }) =>
    areKnownDifferent(value, b.valueFrom(block), movedTo(query, block.last)),
  );
}
