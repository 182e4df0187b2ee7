/** Whether two locations overlap, judged by how their pointers were computed. */
import { isNullValue, isUndefOrPoison } from '../../ir/constants';
import { is, isCallLike, type Phi, type Select } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { capturesByArgument, provenanceCaptured, provenanceCapturedBefore } from '../captures';
import { asAddress, bytesUnlessNull, dereferenceableBytes, isNullPointerValid } from '../pointers';
import { mayBeInCycle } from '../reachability';
import { overlapAtDistance } from './distance';
import { linearAddress, subtract, type LinearAddress } from './linear-address';
import { wholeObject, type MemoryLocation } from './location';
import {
  isIdentifiedObject,
  isLocalObject,
  objectSize,
  stripPointerCasts,
  underlyingObject,
} from './objects';
import { MAY_ALIAS, mirrored, MUST_ALIAS, NO_ALIAS, PARTIAL_ALIAS } from './provider';
import type { AliasResult, AliasStack } from './provider';
import { areSeparateStorage } from './separate-storage';

/** One question may split into this many through phis and selects, and they may nest this deep. */
const MAX_QUESTIONS = 512;
const MAX_DEPTH = 64;

/** A pointer that can lead to a local object only if that has been captured. */
function isEscapeSource(object: Value): boolean {
  if (object.kind === 'expression') return object.opcode === 'inttoptr';
  if (object.kind !== 'instruction') return false;
  if (!isCallLike(object)) {
    return ['load', 'inttoptr', 'extractvalue', 'extractelement'].includes(object.opcode);
  }
  const handsBack = (argument: Value, index: number): boolean => {
    if (argument.type.kind !== 'pointer') return false;
    const [captured, passedOn] = capturesByArgument(object, index);
    return (passedOn & ~captured) !== 0;
  };
  return underlyingObject(object) === object && !object.args.some(handsBack);
}

function isOffset(pointer: Value): boolean {
  return is(pointer, 'getelementptr') || asAddress(pointer) !== undefined;
}

function isChoice(pointer: Value): pointer is Phi | Select {
  return is(pointer, 'phi') || is(pointer, 'select');
}

/** The answer that holds in both of two cases. */
function merged(a: AliasResult, b: AliasResult): AliasResult {
  if (a.kind === b.kind && a.offset === b.offset) return a;
  const surelyOverlap = [a, b].every(({ kind }) => kind === 'must' || kind === 'partial');
  return surelyOverlap ? PARTIAL_ALIAS : MAY_ALIAS;
}

/** The state of one question, with all that it splits into. */
export class PointerComparison {
  private questions = 0;
  private depth = 0;
  /** The answers about phis and selects so far, from the oldest. */
  private answers: Map<string, { result: AliasResult; uses: number }> | undefined;

  constructor(
    private readonly stack: AliasStack,
    /** Behind a phi, one instruction may stand for its results in two iterations of a loop. */
    private isAcrossIterations: boolean,
  ) {}

  /** Whether the answer took enough work to be worth keeping. */
  get wasCostly(): boolean {
    return this.answers !== undefined;
  }

  alias(first: MemoryLocation, second: MemoryLocation): AliasResult {
    if (first.size === 0n || second.size === 0n) return NO_ALIAS;
    const p = stripPointerCasts(first.pointer);
    const q = stripPointerCasts(second.pointer);
    if (isUndefOrPoison(p) || isUndefOrPoison(q)) return NO_ALIAS;
    if (this.isSame(p, q)) return MUST_ALIAS;
    if (p.type.kind !== 'pointer' || q.type.kind !== 'pointer') return MAY_ALIAS;
    const x = underlyingObject(p);
    const y = underlyingObject(q);
    if (this.isNowhere(p, x) || this.isNowhere(q, y)) return NO_ALIAS;
    if (x !== y && (this.isApart(x, y) || this.isApart(y, x))) return NO_ALIAS;
    if (this.isTooSmall(x, q, second) || this.isTooSmall(y, p, first)) return NO_ALIAS;
    if (x !== y && areSeparateStorage(this.stack.fn, p, q)) return NO_ALIAS;

    // If either may lie before its pointer, no offset tells them apart, and no size matters.
    const isUnbounded = first.size === 'anywhere' || second.size === 'anywhere';
    const a = isUnbounded ? wholeObject(p) : { ...first, pointer: p };
    const b = isUnbounded ? wholeObject(q) : { ...second, pointer: q };
    let result = MAY_ALIAS;
    if (typeof a.size === 'bigint' || typeof b.size === 'bigint') {
      if (isOffset(p) || isOffset(q)) result = this.byOffsets(a, b);
    } else if (isOffset(p) && isOffset(q)) {
      // With no size, only the objects can tell them apart. `opt` asks only if both have offsets.
      if (this.nested(wholeObject(x), wholeObject(y)) === NO_ALIAS) result = NO_ALIAS;
    }
    if (result === MAY_ALIAS && (isChoice(p) || isChoice(q))) result = this.byInduction(a, b);
    const fills = ({ size }: MemoryLocation): boolean => size === objectSize(x);
    const arePrecise = [a, b].every((each) => typeof each.size === 'bigint' && !each.isUpperBound);
    const isCovered = result === MAY_ALIAS && arePrecise && this.isSame(x, y) && [a, b].some(fills);
    return isCovered ? PARTIAL_ALIAS : result;
  }

  private readonly isSame = (a: Value, b: Value): boolean => {
    if (a !== b) return false;
    return !this.isAcrossIterations || a.kind !== 'instruction' || !mayBeInCycle(a.block);
  };

  private isNowhere(pointer: Value, object: Value): boolean {
    const isNull = isNullValue(object) && object.type === pointer.type;
    return isNull && !isNullPointerValid(object.type, this.stack.fn);
  }

  private isApart(object: Value, other: Value): boolean {
    if (isIdentifiedObject(object) && isIdentifiedObject(other)) return true;
    if (!isLocalObject(object)) return false;
    if (other.kind === 'argument') return true;
    if (!isEscapeSource(other)) return false;
    const isTimed = this.stack.asksCapturedBefore && other.kind === 'instruction';
    return !(isTimed ? provenanceCapturedBefore(object, other, true) : provenanceCaptured(object));
  }

  /** Whether more bytes are known to lie behind the pointer than the object has. */
  private isTooSmall(object: Value, pointer: Value, location: MemoryLocation): boolean {
    const available = isIdentifiedObject(object) ? objectSize(object, true) : undefined;
    if (available === undefined) return false;
    const { size, isUpperBound } = location;
    if (typeof size === 'bigint' && !isUpperBound && size > available) return true;
    const { fn } = this.stack;
    if (dereferenceableBytes(fn.module.layout, pointer) > available) return true;
    return bytesUnlessNull(pointer) > available && !isNullPointerValid(pointer.type, fn);
  }

  private byOffsets(a: MemoryLocation, b: MemoryLocation): AliasResult {
    const { fn } = this.stack;
    const [x, y] = [linearAddress(fn, a.pointer), linearAddress(fn, b.pointer)];
    if ((x.base === a.pointer && y.base === b.pointer) || x.width !== y.width) return MAY_ALIAS;
    if (x.terms.length < y.terms.length) return mirrored(this.byOffsets(b, a));
    const { isSame, isAcrossIterations } = this;
    const distance = subtract(x, y, isSame);
    if (distance.terms.length === 0) {
      if (liesBeyond(x, y, b, distance.offset) || liesBeyond(y, x, a, -distance.offset)) {
        return NO_ALIAS;
      }
      if (distance.offset === 0n) {
        return this.nested({ ...a, pointer: x.base }, { ...b, pointer: y.base });
      }
    }
    const bases = this.nested(wholeObject(x.base), wholeObject(y.base));
    if (bases.kind !== 'must') return bases === NO_ALIAS ? bases : MAY_ALIAS;
    const { layout } = fn.module;
    const sizes = { first: a.size, second: b.size };
    return overlapAtDistance({ layout, distance, isSame, isAcrossIterations, ...sizes });
  }

  private nested(a: MemoryLocation, b: MemoryLocation): AliasResult {
    if (++this.questions > MAX_QUESTIONS || this.depth === MAX_DEPTH) return MAY_ALIAS;
    this.depth++;
    const result = this.alias(a, b);
    this.depth--;
    return result;
  }

  /**
   * A question about a phi may lead back to itself. It is then assumed that the two did not overlap
   * in earlier iterations, which proves by induction that they never do, if the answer bears it out.
   */
  private byInduction(a: MemoryLocation, b: MemoryLocation): AliasResult {
    const answers = (this.answers ??= new Map());
    const key = `${keyOf(a)} ${keyOf(b)} ${this.isAcrossIterations}`;
    const known = answers.get(key);
    if (known) {
      known.uses++;
      return known.result;
    }
    const older = answers.size;
    const answer = { result: NO_ALIAS, uses: 0 };
    answers.set(key, answer);
    answer.result = this.byChoices(a, b);
    if (answer.result !== NO_ALIAS && answer.uses > 0) {
      answer.result = MAY_ALIAS;
      for (const later of [...answers.keys()].slice(older + 1)) answers.delete(later);
    }
    return answer.result;
  }

  private byChoices(a: MemoryLocation, b: MemoryLocation): AliasResult {
    let result = MAY_ALIAS;
    if (is(a.pointer, 'phi')) result = this.byPhi(a.pointer, a, b);
    else if (is(b.pointer, 'phi')) result = mirrored(this.byPhi(b.pointer, b, a));
    if (result !== MAY_ALIAS) return result;
    if (is(a.pointer, 'select')) return this.bySelect(a.pointer, a, b);
    return is(b.pointer, 'select') ? mirrored(this.bySelect(b.pointer, b, a)) : result;
  }

  private bySelect(select: Select, a: MemoryLocation, b: MemoryLocation): AliasResult {
    const other = b.pointer;
    const inStep = is(other, 'select') && this.isSame(select.condition, other.condition);
    return this.inEveryCase([1, 2], (arm) =>
      this.nested(
        { ...a, pointer: select.operand(arm) },
        inStep ? { ...b, pointer: other.operand(arm) } : b,
      ),
    );
  }

  private byPhi(phi: Phi, a: MemoryLocation, b: MemoryLocation): AliasResult {
    const other = b.pointer;
    if (phi.operandCount > MAX_QUESTIONS) return MAY_ALIAS;
    if (is(other, 'phi') && other.block === phi.block && !this.isAcrossIterations) {
      return this.inEveryCase(phi.incoming, ({ value, block }) =>
        this.nested({ ...a, pointer: value }, { ...b, pointer: other.valueFrom(block) }),
      );
    }
    // A pointer that steps on from itself stays in the objects where it started.
    const values = [...new Set(phi.operands)].filter((value) => value !== phi);
    const sources = values.filter((value) => underlyingObject(value) !== phi);
    const isStepping = sources.length < values.length;
    // Webs of phis cost too much to follow.
    if (sources.length > 1 && sources.some((source) => is(source, 'phi'))) return MAY_ALIAS;
    const { isAcrossIterations } = this;
    this.isAcrossIterations = true;
    const result = this.inEveryCase(sources, (pointer) =>
      this.nested(isStepping ? wholeObject(pointer) : { ...a, pointer }, b),
    );
    this.isAcrossIterations = isAcrossIterations;
    return isStepping && result !== NO_ALIAS ? MAY_ALIAS : result;
  }

  private inEveryCase<Case>(cases: readonly Case[], ask: (each: Case) => AliasResult): AliasResult {
    let result: AliasResult | undefined;
    for (const each of cases) {
      const answer = ask(each);
      result = merged(result ?? answer, answer);
      if (result === MAY_ALIAS) break;
    }
    return result ?? MAY_ALIAS;
  }
}

/** All of a location that basic-aa looks at. */
export function keyOf({ pointer, size, isUpperBound = false }: MemoryLocation): string {
  return `${pointer.id} ${size} ${isUpperBound}`;
}

/**
 * If both lie in one object and `other`'s base is its start, the base of an `inbounds` address
 * cannot be any lower. So the true distance is at least that between their offsets.
 */
function liesBeyond(
  address: LinearAddress,
  other: LinearAddress,
  { size }: MemoryLocation,
  distance: bigint,
): boolean {
  const isStart = is(other.base, 'alloca') || other.base.kind === 'variable';
  return address.isInBounds && isStart && typeof size === 'bigint' && distance >= size;
}
