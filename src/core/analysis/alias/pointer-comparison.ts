/** Whether two locations overlap, judged by how their pointers were computed. */
import { isNullValue, isUndefOrPoison } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type Phi, type Select } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { isNullPointerValid } from '../pointers';
import { mayHaveEscaped, mayLeadTo } from './escape';
import type { MemoryLocation, Overlap } from './location';
import { isIdentifiedObject, isLocalObject, largestAccess, underlyingObject } from './objects';
import { asSum, overlapAt, subtract } from './offsets';

/** One question may split into this many, through phis and selects. */
const MAX_QUESTIONS = 64;

/** A pointer that can lead to a local object only if that has escaped. */
function comesFromOutside(object: Value): boolean {
  if (isCallLike(object)) return underlyingObject(object) === object;
  return is(object, 'load') || is(object, 'inttoptr') || is(object, 'extractvalue');
}

/** A pointer that is not chosen among others, nor computed from one. */
function isOrigin(object: Value): boolean {
  return object.kind === 'argument' || is(object, 'load') || is(object, 'alloca');
}

function isTooSmall(object: Value, { size, isUpperBound }: MemoryLocation): boolean {
  return typeof size === 'bigint' && !isUpperBound && (largestAccess(object) ?? size) < size;
}

export class PointerComparison {
  private questions = 0;
  /** Behind a phi, one instruction may stand for its results in two turns of a loop. */
  private isOneMoment = true;

  constructor(
    private readonly fn: IRFunction,
    private readonly asksCapturedBefore: boolean,
  ) {}

  overlap(a: MemoryLocation, b: MemoryLocation): Overlap {
    if (a.size === 0n || b.size === 0n) return 'no';
    if (isUndefOrPoison(a.pointer) || isUndefOrPoison(b.pointer)) return 'no';
    if (this.isSame(a.pointer, b.pointer)) return 'must';
    const arePointers = a.pointer.type.kind === 'pointer' && b.pointer.type.kind === 'pointer';
    if (!arePointers || ++this.questions > MAX_QUESTIONS) return 'may';
    const x = underlyingObject(a.pointer);
    const y = underlyingObject(b.pointer);
    if (this.isNowhere(a.pointer, x) || this.isNowhere(b.pointer, y)) return 'no';
    if (x !== y && (this.isApart(x, y) || this.isApart(y, x))) return 'no';
    if (isTooSmall(x, b) || isTooSmall(y, a)) return 'no';
    if (x !== y && isOrigin(x) && isOrigin(y)) return 'may';
    return this.byOffsets(a, b) ?? this.byChoice(a, b) ?? this.byChoice(b, a) ?? 'may';
  }

  private isSame(a: Value, b: Value): boolean {
    if (a !== b) return false;
    return this.isOneMoment || a.kind !== 'instruction' || !mayLeadTo(a.block, a.block);
  }

  private isNowhere(pointer: Value, object: Value): boolean {
    const isNull = isNullValue(object) && object.type === pointer.type;
    return isNull && !isNullPointerValid(object.type, this.fn);
  }

  private isApart(object: Value, other: Value): boolean {
    if (isIdentifiedObject(object) && isIdentifiedObject(other)) return true;
    if (!isLocalObject(object)) return false;
    if (other.kind === 'argument') return true;
    if (other.kind !== 'instruction' || !comesFromOutside(other)) return false;
    // A call may return the very pointer that it lets escape.
    const after = other.opcode === 'call' || !isCallLike(other) ? other.next : undefined;
    return !mayHaveEscaped(object, this.asksCapturedBefore ? after : undefined);
  }

  private byOffsets(a: MemoryLocation, b: MemoryLocation): Overlap | undefined {
    const { layout } = this.fn.module;
    const [x, y] = [asSum(layout, a.pointer), asSum(layout, b.pointer)];
    if (x.base === a.pointer && y.base === b.pointer) return undefined;
    if (x.width !== y.width) return 'may';
    const distance = subtract(x, y, (first, second) => this.isSame(first, second));
    const bases = this.overlap(
      { pointer: x.base, size: 'anywhere' },
      { pointer: y.base, size: 'anywhere' },
    );
    if (bases === 'no') return bases;
    if (distance.offset === 0n && distance.terms.length === 0) {
      const isShifted = x.offset !== 0n || x.terms.length > 0;
      if (bases === 'must' || isShifted) return bases;
      return this.overlap({ ...a, pointer: x.base }, { ...b, pointer: y.base });
    }
    if (bases !== 'must') return 'may';
    return overlapAt(layout, distance, [a.size, b.size], this.isOneMoment);
  }

  private byChoice(a: MemoryLocation, b: MemoryLocation): Overlap | undefined {
    if (is(a.pointer, 'select')) return this.bySelect(a.pointer, a, b);
    return is(a.pointer, 'phi') ? this.byPhi(a.pointer, a, b) : undefined;
  }

  private bySelect(select: Select, a: MemoryLocation, b: MemoryLocation): Overlap {
    const other = b.pointer;
    const inStep = is(other, 'select') && this.isSame(select.condition, other.condition);
    return this.agreed([1, 2], (arm) => [
      { ...a, pointer: select.operand(arm) },
      inStep ? { ...b, pointer: other.operand(arm) } : b,
    ]);
  }

  private byPhi(phi: Phi, a: MemoryLocation, b: MemoryLocation): Overlap {
    const other = b.pointer;
    // A pointer that steps on from itself stays in the objects where it started.
    const sources = new Set<Value>();
    const phis = new Set([phi]);
    let { size } = a;
    for (const each of phis) {
      if (phis.size + each.operandCount > MAX_QUESTIONS) return 'may';
      for (const source of each.operands) {
        const object = underlyingObject(source);
        if (!is(object, 'phi')) sources.add(source);
        else phis.add(object);
        if (is(object, 'phi') && object !== source) size = 'anywhere';
      }
    }
    const wasOneMoment = this.isOneMoment;
    this.isOneMoment = false;
    const overlap = this.agreed([...sources], (pointer) => [{ ...a, pointer, size }, b]);
    this.isOneMoment = wasOneMoment;
    if (overlap === 'no' || (overlap === 'must' && size !== 'anywhere')) return overlap;
    if (!is(other, 'phi') || other.block !== phi.block || !wasOneMoment) return 'may';
    return this.agreed(phi.incoming, ({ value, block }) => [
      { ...a, pointer: value },
      { ...b, pointer: other.valueFrom(block) },
    ]);
  }

  /** The answer that holds in every case. */
  private agreed<Case>(
    cases: readonly Case[],
    locationsIn: (each: Case) => [MemoryLocation, MemoryLocation],
  ): Overlap {
    let answer: Overlap | undefined;
    for (const each of cases) {
      const overlap = this.overlap(...locationsIn(each));
      if (overlap === 'may' || (answer ?? overlap) !== overlap) return 'may';
      answer = overlap;
    }
    return answer ?? 'may';
  }
}
