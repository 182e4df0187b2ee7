/** Finds a function that a rule applies to. A proof of a rule that never applies would be empty. */
import { AttributeList, AttributeSet } from '../../core/ir/attributes';
import { floatOfType, integerOfType, nullValue } from '../../core/ir/constants';
import { createReturn } from '../../core/ir/create';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { Module } from '../../core/ir/module';
import { I1, type Type } from '../../core/ir/types';
import { isInstruction, type Value } from '../../core/ir/values';
import { floatOfNumber } from '../../core/numeric/float';
import { wrap } from '../../core/numeric/integer';
import { isConstantName } from '../../core/pattern/pattern';
import { applyRule } from '../../core/rules/apply';
import { Instance } from '../../core/rules/instance';
import type { Condition, Rule } from '../../core/rules/rule';
import { folded, isValue, TermBuilder } from '../../core/rules/terms';
import { Random } from '../../core/support/random';
import { casesOf, type Case } from './cases';
import { ANYWHERE, makeLeftSide, newFunction, variablesOf } from './left-side';
import type { Typing } from './typings';

export interface Example {
  readonly fn: IRFunction;
  readonly typing: Typing;
}

const MAX_TRIES = 40_000;
const FLOATS = [0, -0, 1, -1, 2, -2, 0.5, 0.1, 3, 4, 10, 255, 65_504, Infinity, -Infinity, NaN];

function randomConstant(type: Type, random: Random, earlier: readonly Value[]): Value {
  if (type.kind === 'float') return floatOfType(type, floatOfNumber(random.pick(FLOATS)));
  if (type.kind !== 'integer') return nullValue(type);
  const { width } = type;
  const bit = 1n << BigInt(random.below(width));
  const other = earlier.length > 0 ? random.pick(earlier) : undefined;
  const near = other?.kind === 'int' ? other.value : 0n;
  const small = BigInt(random.below(width + 1));
  const choices = [small, bit, bit - 1n, -bit, ~bit, random.bits(width)];
  const related = [near, ~near, -near, near + 1n, near - 1n, BigInt(width) - near, 2n * near];
  return integerOfType(type, random.pick(random.chance(0.3) ? related : choices));
}

/** A condition that only says where a rewrite pays, or that a fixed value could not show. */
function isPassedOver(condition: Condition): boolean {
  if (condition.kind === 'either') return condition.options.some(isPassedOver);
  if (condition.kind === 'phrase')
    return !condition.phrase.ofType && condition.meaning === undefined;
  return ['one use', 'has flag', 'unless'].includes(condition.kind);
}

/** Tries constants for all the names until the conditions hold. */
export function findExample(rule: Rule, typings: readonly Typing[]): Example | undefined {
  const random = new Random(1, rule.text);
  const cases = casesOf(rule).filter(({ granted }) => !granted);
  const conditions = rule.conditions.filter((condition) => !isPassedOver(condition));
  for (let tries = 0; tries < MAX_TRIES && typings.length > 0; tries++) {
    const typing = typings[tries % typings.length];
    const values = new Map<string, Value>();
    for (const { name, type } of variablesOf(rule, typing)) {
      values.set(name, randomConstant(type, random, [...values.values()]));
    }
    const parts = makeLeftSide(rule, typing, values, (planned) => {
      const term = folded(planned, ANYWHERE.layout, undefined);
      // A reduction of floats is never folded. Any value will do for it, to go on with.
      if (planned.intrinsic?.name.startsWith('llvm.vector.reduce.f'))
        return nullValue(planned.type);
      return isValue(term) && term.kind !== 'poison' ? term : undefined;
    });
    const instance = parts && new Instance(rule, parts, ANYWHERE);
    if (!instance || !conditions.every((condition) => instance.holds(condition))) continue;
    const chosen = random.pick(cases);
    const fn =
      exampleWith(rule, typing, values, chosen, false) ??
      exampleWith(rule, typing, values, chosen, true);
    if (fn) return { fn, typing };
  }
  return undefined;
}

/** With `isPinned`, a `range` on each argument tells the analyses all that they could know. */
function exampleWith(
  rule: Rule,
  typing: Typing,
  values: ReadonlyMap<string, Value>,
  chosen: Case,
  isPinned: boolean,
): IRFunction | undefined {
  const parameters = variablesOf(rule, typing).filter(({ name }) => !isConstantName(name));
  const builder = newFunction(
    new Module(''),
    'example',
    typing.get(rule.left.index) ?? I1,
    parameters,
  );
  const { fn } = builder;
  const attributes = parameters.map(({ name }) => {
    const value = values.get(name);
    if (!isPinned || value?.kind !== 'int') return AttributeSet.EMPTY;
    const numbers = [value.value, wrap(value.value + 1n, value.type.width)];
    return AttributeSet.EMPTY.with(
      { name: 'noundef' },
      { name: 'range', type: value.type, numbers },
    );
  });
  setFunctionAttributes(fn, new AttributeList(AttributeSet.EMPTY, AttributeSet.EMPTY, attributes));
  const variables = new Map([
    ...values,
    ...fn.args.map((argument) => [argument.name, argument] as const),
  ]);
  const terms = new TermBuilder(builder);
  const root = makeLeftSide(rule, typing, variables, (planned) => terms.build(planned), chosen)?.[
    rule.left.index
  ];
  if (!root || !isInstruction(root)) return undefined;
  builder.add(createReturn(root));
  const isAssumed = (condition: Condition): boolean =>
    isPassedOver(condition) ||
    (isPinned && condition.kind === 'phrase' && condition.phrase.test !== undefined);
  return applyRule(rule, root, { isAssumed }) && fn;
}
