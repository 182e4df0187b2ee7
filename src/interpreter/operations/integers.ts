/** Integer arithmetic and comparison, with the promises that their flags make. */
import { Flag } from '../../core/ir/flags';
import { sizeInBits } from '../../core/ir/type-layout';
import { scalarType, scalarWidth } from '../../core/ir/types';
import {
  allOnes,
  compareIntegers,
  computeInteger,
  signedMin,
  toSigned,
  wrap,
  type IntegerOperation,
  type IntegerPredicate,
} from '../../core/numeric/integer';
import { KnownBits } from '../../core/numeric/known-bits';
import { computeKnownBits } from '../../core/numeric/known-bits-arithmetic';
import type { DataLayout } from '../../core/target/data-layout';
import type { Machine } from '../machine';
import { undefinedBehaviour } from '../stop';
import { withFreeBits } from '../undef';
import { bitsOf, Pointer, Poison, Undef, type Concrete, type Scalar } from '../values';
import { laneWise, type Compute, type Operation, type Signature, type Special } from './lanes';

type Exact = (a: bigint, b: bigint) => bigint;

/** The operations that can wrap, on integers of unlimited width. */
const EXACT: Readonly<Record<string, Exact | undefined>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, b) => a << b,
};

export function integerOperation(opcode: IntegerOperation, signature: Signature): Operation {
  const { flags } = signature;
  const width = scalarWidth(signature.result);
  const isDivision = /div|rem/.test(opcode);
  const exact = EXACT[opcode];

  function brokenPromise(a: bigint, b: bigint, result: bigint): string | undefined {
    if (exact) {
      if (flags & Flag.nuw && exact(a, b) !== result) return 'nuw wraps';
      if (!(flags & Flag.nsw)) return undefined;
      const signed = exact(toSigned(a, width), opcode === 'shl' ? b : toSigned(b, width));
      return signed === toSigned(result, width) ? undefined : 'nsw overflows';
    }
    if (opcode === 'or') return a & b ? 'disjoint has a bit set in both operands' : undefined;
    const restored = wrap(isDivision ? result * b : result << b, width);
    return restored === a ? undefined : 'exact leaves a remainder';
  }

  function compute(machine: Machine, operands: readonly bigint[]): Scalar {
    const a = operands[0];
    const b = operands[1];
    const result = computeInteger(opcode, a, b, width);
    if (result === undefined) {
      if (!isDivision) return machine.poison(`${opcode} shifts an i${width} by ${b}`);
      undefinedBehaviour(`${opcode} divides ${b === 0n ? 'by zero' : 'the lowest value by -1'}`);
    }
    const broken = flags !== 0 && brokenPromise(a, b, result);
    return broken ? machine.poison(`${opcode} ${broken}`) : result;
  }

  /** A poison dividend does not excuse a bad divisor. */
  const divideSpecial: Special = (machine, [a, b]) => {
    if (a instanceof Undef && b === 1n) return opcode.endsWith('div') ? a : 0n;
    if (b instanceof Poison) undefinedBehaviour(`the divisor of ${opcode} is poison`, b);
    if (!(a instanceof Poison)) return undefined;
    const lane = { ...signature, result: scalarType(signature.result) };
    laneWise(lane, compute)(machine, [signedMin(width), b]);
    return a;
  };

  const bitSpecial: Special = (_, [a, b]) => {
    const [left, right] = [cubeOf(a), cubeOf(b)];
    return flags === 0 && left && right ? onFreeBits(opcode, left, right, width) : undefined;
  };

  /** Whether a sample has given every value that the bits known of the result allow. */
  const isWhole = (operands: readonly Scalar[], result: Concrete | Undef): boolean => {
    const [a, b] = operands.map((operand) => {
      const cube = cubeOf(operand);
      return cube && new KnownBits(width, allOnes(width) & ~(cube.bits | cube.mask), cube.bits);
    });
    const found = result instanceof Pointer ? undefined : cubeOf(result);
    if (flags !== 0 || !a || !b || !found) return false;
    const known = computeKnownBits(opcode, a, b);
    return (known.zero | known.one | found.mask) === allOnes(width);
  };

  return laneWise(signature, compute, isDivision ? divideSpecial : bitSpecial, isWhole);
}

interface Cube {
  readonly bits: bigint;
  readonly mask: bigint;
}

/** A value as fixed bits and free bits, if it can be put so. */
export function cubeOf(value: Scalar): Cube | undefined {
  if (typeof value === 'bigint') return { bits: value, mask: 0n };
  return value instanceof Undef && !value.listed ? value : undefined;
}

/** The result where it is again exactly a set of free bits. */
function onFreeBits(opcode: IntegerOperation, a: Cube, b: Cube, width: number): Scalar | undefined {
  const free = a.mask | b.mask;
  const all = allOnes(width);
  switch (opcode) {
    case 'and':
      return withFreeBits(a.bits & b.bits, free & (a.bits | a.mask) & (b.bits | b.mask));
    case 'or':
      return withFreeBits(a.bits | b.bits, free & ~(a.bits | b.bits));
    case 'xor':
      return withFreeBits(a.bits ^ b.bits, free);
    case 'add':
    case 'sub':
      return a.mask === all || b.mask === all ? new Undef(0n, all) : undefined;
    case 'mul': {
      // Multiplying by an odd number only shuffles the values, and each factor of 2 fixes a bit.
      const [whole, other] = a.mask === all ? [a, b] : [b, a];
      if (whole.mask !== all || other.mask !== 0n) return undefined;
      return withFreeBits(0n, all & -(other.bits & -other.bits));
    }
    case 'shl':
    case 'lshr':
    case 'ashr': {
      // Copies of a free sign bit are not free of each other.
      if (b.mask !== 0n || (opcode === 'ashr' && a.mask >= signedMin(width))) return undefined;
      const [bits, mask] = [a.bits, a.mask].map((n) => computeInteger(opcode, n, b.bits, width));
      return bits === undefined || mask === undefined ? undefined : withFreeBits(bits, mask);
    }
    default:
      return undefined;
  }
}

export function integerComparison(
  predicate: IntegerPredicate,
  signature: Signature,
  layout: DataLayout,
): Operation {
  const width = Number(sizeInBits(layout, scalarType(signature.operands[0])));
  const compare: Compute<Concrete> = (machine, operands) => {
    const left = operands[0];
    const right = operands[1];
    if (left instanceof Pointer && dependsOnPlacement(predicate, left, right as Pointer)) {
      machine.approximate('the address of a local object');
    } else if (left instanceof Pointer && mayBeMerged(left, right as Pointer)) {
      machine.approximate('the merging of constants');
    }
    const a = bitsOf(left);
    const b = bitsOf(right);
    if (signature.flags & Flag.samesign && (a ^ b) >= signedMin(width)) {
      return machine.poison('icmp samesign has operands of different signs');
    }
    return compareIntegers(predicate, a, b, width) ? 1n : 0n;
  };
  // A sample of undef has the extremes and the other operand, which settle a comparison.
  return laneWise(signature, compare, undefined, () => true);
}

function mayBeMerged({ object: a }: Pointer, { object: b }: Pointer): boolean {
  return a !== undefined && b !== undefined && a !== b && (a.isMergeable || b.isMergeable);
}

/** Whether the answer could be different if local objects had been put elsewhere. */
function dependsOnPlacement(predicate: IntegerPredicate, a: Pointer, b: Pointer): boolean {
  if (!a.object?.isLocal && !b.object?.isLocal) return false;
  const isEquality = predicate === 'eq' || predicate === 'ne';
  if (a.object === b.object) {
    return !isEquality && ![a, b].every(({ object, address }) => object?.reaches(address));
  }
  const hasOwnAddress = ({ object, address }: Pointer): boolean =>
    object
      ? object.state === 'live' && object.reaches(address) && object.reaches(address + 1n)
      : address === 0n;
  return !isEquality || !hasOwnAddress(a) || !hasOwnAddress(b);
}
