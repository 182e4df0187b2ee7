/** Pieces of syntax that instructions and constant expressions share. */
import { integerValue, isUndefOrPoison, membersOf, splatElement } from '../../ir/constants';
import { FLAG_KEYWORDS } from '../../ir/flags';
import type { Operation } from '../../ir/operation';
import { I32, type Type } from '../../ir/types';
import { typeProblem } from '../../ir/typing';
import { isConstant, type Value } from '../../ir/values';
import { MAX_LISTED_LANES } from '../../support/limits';
import { typeText } from '../print/types';
import type { Parser } from './state';

/** Any of the `allowed` flags, in any order. */
export function parseFlags(p: Parser, allowed: number): number {
  let flags = 0;
  for (;;) {
    const bits = allowed === 0 ? undefined : FLAG_KEYWORDS.get(p.symbol);
    if (bits === undefined || (bits & allowed) !== bits) return flags;
    flags |= bits;
    p.advance();
  }
}

export function checkOperation(
  p: Parser,
  operation: Omit<Operation, 'flags'>,
  start: number,
): void {
  const problem = typeProblem(operation, typeText);
  if (problem) p.fail(problem, start);
}

/** For a vector that is short to write, but is held or printed element by element. */
export function checkSpelledOut(p: Parser, type: Type, start: number): void {
  if (type.kind !== 'vector' || type.length <= MAX_LISTED_LANES) return;
  p.fail(`this vector has more than ${MAX_LISTED_LANES} elements, which is irlab's limit`, start);
}

/** The positions that the mask of a `shufflevector` picks, with -1 for undef or poison. */
export function shuffleMask(p: Parser, mask: Value, shuffled: Type, start: number): number[] {
  const { type } = mask;
  checkSpelledOut(p, type, start);
  const isScalable = shuffled.kind === 'vector' && shuffled.scalable;
  if (type.kind === 'vector' && type.element === I32 && type.scalable === isScalable) {
    const splat = mask.kind === 'splat' ? undefined : splatElement(mask);
    const fixed = isConstant(mask) ? membersOf(mask) : undefined;
    const members = splat ? Array.from({ length: type.length }, () => splat) : fixed;
    if (members?.every((member) => member.kind === 'int' || isUndefOrPoison(member))) {
      return members.map((member) => Number(integerValue(member) ?? -1));
    }
  }
  return p.fail('the mask of a shufflevector must be a constant vector of i32', start);
}
