/**
 * What a simplification rule is. Most are written as the identity they apply, in the notation of
 * `core/pattern/pattern.ts`, and that same text is the reason the user is shown:
 *
 *   identity('(x - y) + y = x')
 *   identity('x %u y = x', 'x <u y', ({ x, y }, cx) => cx.proves('ult', x, y))
 */
import { integerOfType } from '../../ir/constants';
import { literalOfType } from '../../pattern/literals';
import { Matcher, type Bindings } from '../../pattern/match';
import type { Operation } from '../../ir/operation';
import { isPlainNumber, operandsMayMatch } from '../../pattern/outline';
import { operatorsFor, shapeOf, type Shape } from '../../pattern/shape-index';
import {
  outermostOperator,
  parsePattern,
  type Compound,
  type Pattern,
} from '../../pattern/pattern';
import { inverseIntegerPredicate } from '../../ir/predicates';
import { isConstant, type Value } from '../../ir/values';
import type { IntegerPredicate } from '../../numeric/integer';
import { invariant } from '../../support/invariant';
import { lazy } from '../../support/lazy';
import type { Context } from './context';

export interface Simplification {
  /** A constant, or a value that already exists. */
  readonly value: Value;
  /** Ends the sentence "%y is %x, because ...". */
  readonly because: string;
}

interface Formula {
  readonly left: Compound;
  readonly right: Pattern;
}

export interface Rule extends Shape {
  /** Those that are written as formulas keep them, so that they can be checked. */
  readonly formula: (() => Formula) | undefined;
  apply(operation: Operation, cx: Context): Simplification | undefined;
}

type Guard = (parts: Bindings, cx: Context, operation: Operation) => boolean;

/** `left = right`, where the right side is a literal, a letter, or a part of the left side. */
export function identity(text: string, condition?: string, guard?: Guard): Rule {
  const read = (): Formula => {
    const [left, right] = text.split(' = ').map(parsePattern);
    invariant(left.kind === 'compound', `"${text}" simplifies an operation`);
    return { left, right };
  };
  const operator = outermostOperator(text) ?? read().left.operator;
  return formulaRule(operator, read, condition ? `${text} when ${condition}` : text, guard);
}

/** Identities that need no condition, a line each. */
export function identities(lines: string): Rule[] {
  return lines
    .trim()
    .split('\n')
    .map((line) => identity(line.trim()));
}

/** A comparison that always holds. Its opposite then never does. */
export function truth(text: string, condition?: string, guard?: Guard): Rule[] {
  const because = condition ? `${text} holds when ${condition}` : `${text} always holds`;
  return [true, false].map((outcome) => {
    const read = (): Formula => {
      const claim = parsePattern(text);
      invariant(
        claim.kind === 'compound' && claim.operator === 'icmp',
        `"${text}" is a comparison`,
      );
      const predicate = inverseIntegerPredicate(claim.predicate as IntegerPredicate);
      return {
        left: outcome ? claim : { ...claim, predicate },
        right: parsePattern(String(outcome)),
      };
    };
    return formulaRule('icmp', read, because, guard);
  });
}

/** It is read only once an operation with its operator comes up. */
function formulaRule(operator: string, read: () => Formula, because: string, guard?: Guard): Rule {
  const formula = lazy(read);
  return {
    operators: operatorsFor(operator),
    formula,
    mayFit: (operation) => shapeOf(formula().left).mayFit?.(operation) ?? true,
    apply(operation, cx) {
      const { left, right } = formula();
      const { operands } = operation;
      if (!operandsMayMatch(left, operands[0], operands.at(1), operands.at(2))) return undefined;
      const matcher = new Matcher();
      matcher.wanted = right.text;
      matcher.acceptsUndef = cx.mayChooseUndef;
      let value: Value | undefined;
      const matched = matcher.operation(left, operation, () => {
        const found =
          right.kind === 'literal'
            ? literalOfType(right.text, operation.type)
            : matcher.found[right.text];
        value = typeof found === 'bigint' ? integerOfType(operation.type, found) : found;
        return value?.type === operation.type && (guard?.(matcher.bindings, cx, operation) ?? true);
      });
      return matched && value ? { value, because } : undefined;
    },
  };
}

/** A rule that takes code to state. `operators` are separated by spaces. */
export function rule(
  operators: string,
  because: string,
  apply: (operation: Operation, cx: Context) => Value | boolean | undefined,
): Rule {
  return {
    operators: operators.split(' '),
    formula: undefined,
    mayFit: undefined,
    apply(operation, cx) {
      const result = apply(operation, cx);
      if (result === undefined) return undefined;
      const value = typeof result === 'boolean' ? integerOfType(operation.type, result) : result;
      return { value, because };
    },
  };
}

/** The same rule, tried only if one of the first two operands has one of these opcodes. */
export function needing(opcodes: string, inner: Rule): Rule {
  const wanted = opcodes.split(' ');
  const isWanted = (operand: Value): boolean =>
    operand.kind === 'instruction' && wanted.includes(operand.opcode);
  return when(({ operands }) => operands.slice(0, 2).some(isWanted), inner);
}

/** The same rule, tried only where `mayFit` holds. That may look at no more than {@link Shape} says. */
export function when(mayFit: Shape['mayFit'], inner: Rule): Rule {
  return { ...inner, mayFit };
}

/** Whether one of the first two operands is a constant that is no plain number, as `undef` is. */
export function hasSpecialOperand({ operands }: Operation): boolean {
  return operands.slice(0, 2).some((operand) => isConstant(operand) && !isPlainNumber(operand));
}

/** The first result that `attempt` gives. */
export function firstOf<T, R>(
  items: Iterable<T>,
  attempt: (item: T) => R | undefined,
): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}

/** Tries two operands that commute, in both orders. */
export function eitherWay<R>(
  [a, b]: readonly Value[],
  attempt: (first: Value, second: Value) => R | undefined,
): R | undefined {
  return attempt(a, b) ?? attempt(b, a);
}
