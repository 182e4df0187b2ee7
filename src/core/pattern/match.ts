/**
 * Matches values against the formulas of `pattern.ts`. Operands that commute are tried both ways.
 *
 *   const parts = match(value, '(x & C) == 0');    // parts?.x, parts?.C
 *   if (match(sum, 'x + y', { x: known })) ...
 */
import {
  integerOfType,
  isAllOnes,
  isNullValue,
  isUndefOrPoison,
  splatElement,
  type Constant,
} from '../ir/constants';
import { foldBinary, foldCompare } from '../ir/fold';
import { is, isCompare, type Compare } from '../ir/instruction';
import { operationOf, operatorOf, type Operation } from '../ir/operation';
import { literalOfType } from './literals';
import { mayMatch } from './outline';
import { FIELDS, isLogical, parsePattern, type Compound, type Pattern } from './pattern';
import { inversePredicateOf, swappedPredicate } from '../ir/predicates';
import { I1, scalarType } from '../ir/types';
import { isConstant, type Value } from '../ir/values';

/** What the letters of a pattern stand for. Constants are unsigned. */
export type Bindings = Readonly<
  Record<'a' | 'b' | 'c' | 'd' | 'm' | 'n' | 't' | 'u' | 'v' | 'w' | 'x' | 'y' | 'z', Value> &
    Record<'C' | 'D' | 'E' | 'S' | 'C1' | 'C2' | 'C3', bigint> &
    Record<'F' | 'F1' | 'F2' | 'K' | 'K1' | 'K2', Constant>
>;

/** The one value of a scalar constant, or of every lane of a vector that is not poison. */
export function uniformConstant(value: Value): Constant | undefined {
  if (!isConstant(value)) return undefined;
  if (value.type.kind !== 'vector') return value;
  if (value.kind !== 'aggregate') return splatElement(value);
  const lanes = value.operands.filter(({ kind }) => kind !== 'poison');
  return lanes.every((lane) => lane === lanes[0]) ? lanes[0] : undefined;
}

/** Like `integerValue`, but lanes of poison count as equal to the others. */
export function uniformInteger(value: Value): bigint | undefined {
  if (value.kind === 'int') return value.value;
  const scalar = uniformConstant(value);
  return scalar?.kind === 'int' ? scalar.value : undefined;
}

/** A number, or a vector of numbers and poison: a constant that is no address or expression. */
export function isImmediate(value: Value): value is Constant {
  const isNumber = (lane: Value | undefined): boolean =>
    lane?.kind === 'int' || lane?.kind === 'float';
  if (value.type.kind !== 'vector') return isNumber(value);
  if (value.kind !== 'aggregate') return isNumber(splatElement(value));
  return value.operands.every((lane) => lane.kind === 'poison' || isNumber(lane));
}

/** The two sides of `a && b`, written as `and` or as `select a, b, false`; or those of `a || b`. */
export function logicalOperands(value: Value, opcode: 'and' | 'or'): [Value, Value] | undefined {
  return value.kind === 'instruction' ? logicalSides(value, opcode) : undefined;
}

function logicalSides(operation: Operation, opcode: 'and' | 'or'): [Value, Value] | undefined {
  if (operation.opcode !== opcode && operation.opcode !== 'select') return undefined;
  if (scalarType(operation.type) !== I1) return undefined;
  const [first, second, third] = operation.operands;
  if (operation.opcode === opcode) return [first, second];
  if (first.type !== operation.type) return undefined;
  if (opcode === 'and') return isNullValue(third) ? [first, second] : undefined;
  return isAllOnes(second) ? [first, third] : undefined;
}

/** `x`, if the value is `~x`. */
export function complementedValue(value: Value): Value | undefined {
  return is(value, 'xor') ? match(value, '~x')?.x : undefined;
}

type Continuation = () => boolean;

/** One search. Each step calls `rest` to match what remains, and undoes itself if that fails. */
export class Matcher {
  /** By letter; and for the pattern named by `wanted`, under its text. */
  readonly found: Record<string, Value | bigint | undefined> = {};
  /**
   * The text of a part of the pattern whose value is wanted. It must match without poison lanes.
   */
  wanted: string | undefined;
  /** Whether the literal `undef` matches. */
  acceptsUndef = true;
  private isExact = false;
  private parts: (Value | undefined)[] | undefined;
  private ignoresFlags = false;

  /** Matches as a rule does, and puts what each part of the pattern matched under its index. */
  forRule(parts: (Value | undefined)[], ignoresFlags: boolean): void {
    this.parts = parts;
    this.ignoresFlags = ignoresFlags;
  }

  get bindings(): Bindings {
    return this.found as Bindings;
  }

  value(pattern: Pattern, value: Value, rest: Continuation): boolean {
    if (this.parts) this.parts[pattern.index] = value;
    if (pattern.kind === 'literal') return this.isLiteral(pattern.text, value) && rest();
    if (pattern.kind !== 'compound') {
      const meaning = pattern.isConstant ? this.constant(pattern.text[0], value) : value;
      return meaning !== undefined && this.bind(pattern.text, meaning, rest);
    }
    const operation = operationOf(value);
    if (!operation) return false;
    const { name } = pattern;
    if (name) return this.bind(name, value, () => this.operation(pattern, operation, rest));
    if (pattern.text !== this.wanted) return this.operation(pattern, operation, rest);
    const exactly = (isExact: boolean, step: Continuation): boolean => {
      this.isExact = isExact;
      const matched = step();
      this.isExact = !isExact;
      return matched;
    };
    const bindAndGoOn = (): boolean => exactly(false, () => this.bind(pattern.text, value, rest));
    return exactly(true, () => this.operation(pattern, operation, bindAndGoOn));
  }

  operation(pattern: Compound, operation: Operation, rest: Continuation): boolean {
    const operands = operandsFor(pattern, operation);
    if (!operands) return false;
    if ((operation.flags & pattern.flags) !== pattern.flags && !this.ignoresFlags) return false;
    const { predicate } = operation.details;
    if (pattern.predicate === predicate && this.each(pattern.operands, operands, 0, rest)) {
      return true;
    }
    if (pattern.operator === 'select')
      return pattern.commutes && this.inverted(pattern, operands, rest);
    const isBitwise = isLogical(pattern.operator) && operation.opcode !== 'select';
    if (!pattern.commutes && !isBitwise) return false;
    if (pattern.predicate !== (predicate && swappedPredicate(predicate))) return false;
    return this.each(pattern.operands, [operands[1], operands[0], operands[2]], 0, rest);
  }

  /** `x != y ? b : a` is `x == y ? a : b`. */
  private inverted(
    { operands: [test, ...arms] }: Compound,
    [condition, ifTrue, ifFalse]: readonly Value[],
    rest: Continuation,
  ): boolean {
    if (test.kind !== 'compound' || !isCompare(condition)) return false;
    if (this.parts) this.parts[test.index] = condition;
    const goOn = (): boolean =>
      this.operation(test, oppositeOf(condition, test), () =>
        this.each(arms, [ifFalse, ifTrue], 0, rest),
      );
    return test.name ? this.bind(test.name, condition, goOn) : goOn();
  }

  private constant(letter: string, value: Value): Value | bigint | undefined {
    if (letter === 'K') return isImmediate(value) ? value : undefined;
    if (this.parts && letter !== 'S' && value.kind === 'aggregate') return undefined;
    if (letter !== 'F') return uniformInteger(value);
    return uniformConstant(value)?.kind === 'float' ? value : undefined;
  }

  private each(
    patterns: readonly Pattern[],
    values: readonly Value[],
    at: number,
    rest: Continuation,
  ): boolean {
    if (at === patterns.length) return rest();
    if (at === patterns.length - 1) return this.value(patterns[at], values[at], rest);
    return this.value(patterns[at], values[at], () => this.each(patterns, values, at + 1, rest));
  }

  private bind(name: string, meaning: Value | bigint, rest: Continuation): boolean {
    if (this.found[name] !== undefined) return this.found[name] === meaning && rest();
    this.found[name] = meaning;
    if (rest()) return true;
    this.found[name] = undefined;
    return false;
  }

  private isLiteral(text: string, value: Value): boolean {
    if (!isConstant(value)) return false;
    if (text === 'poison') return value.kind === 'poison';
    if (text === 'undef') {
      const lanes = value.kind === 'aggregate' ? value.operands : [value];
      return this.acceptsUndef && lanes.every(isUndefOrPoison);
    }
    if (this.isExact) return value === literalOfType(text, value.type);
    const scalar = uniformConstant(value);
    return scalar !== undefined && scalar === literalOfType(text, scalar.type);
  }
}

/** Where `wanted` is a strict order with a constant, `x >=s 0` is given as `x >s -1`. */
function oppositeOf(compare: Compare, wanted: Compound): Operation {
  const { opcode, type, operands, flags, right } = compare;
  const predicate = inversePredicateOf(compare);
  const opposite = { opcode, type, operands, flags, details: { predicate } };
  const [, bound] = wanted.operands;
  const isFixed = bound.kind === 'literal' || (bound.kind === 'variable' && bound.isConstant);
  if (opcode !== 'icmp' || !isFixed || !isImmediate(right) || wanted.predicate?.[2] !== 't')
    return opposite;
  if (predicate !== `${wanted.predicate.slice(0, 2)}e`) return opposite;
  const next = foldBinary(
    predicate[1] === 'l' ? 'add' : 'sub',
    right,
    integerOfType(right.type, 1),
  );
  // No lane may wrap round.
  const isOrdered = next && foldCompare(wanted.predicate, right, next);
  if (!isOrdered || uniformInteger(isOrdered) !== 1n) return opposite;
  return {
    opcode,
    type,
    operands: [compare.left, next],
    flags: 0,
    details: { predicate: wanted.predicate },
  };
}

function operandsFor(pattern: Compound, operation: Operation): readonly Value[] | undefined {
  const { operator } = pattern;
  if (operator === '&&') return logicalSides(operation, 'and');
  if (operator === '||') return logicalSides(operation, 'or');
  if (operation.opcode === 'extractvalue' && FIELDS.has(operator)) {
    const { positions = [] } = operation.details;
    return positions.length === 1 && positions[0] === FIELDS.get(operator)
      ? operation.operands
      : undefined;
  }
  return operator === operatorOf(operation) ? operation.operands : undefined;
}

/** What the letters stand for, if the value has this shape. `given` fixes some of them. */
export function match(
  value: Value,
  pattern: string,
  given?: Partial<Bindings>,
): Bindings | undefined {
  const shape = parsePattern(pattern);
  if (!mayMatch(shape, value)) return undefined;
  const matcher = new Matcher();
  if (given) Object.assign(matcher.found, given);
  return matcher.value(shape, value, () => true) ? matcher.bindings : undefined;
}
