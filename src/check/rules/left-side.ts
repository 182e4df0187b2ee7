/** Makes real instructions of a rule's left side. */
import { queryAnywhere } from '../../core/analysis/values/query';
import { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { addGlobal, insertBlock, setName } from '../../core/ir/edit';
import { IRFunction } from '../../core/ir/function';
import type { Module } from '../../core/ir/module';
import { functionType, I1, type Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { intrinsicNamed, partsOf, type Compound, type Pattern } from '../../core/pattern/pattern';
import { literalTerm, Planner } from '../../core/rules/planner';
import type { Rule } from '../../core/rules/rule';
import { operandCountOf, signatureOf } from '../../core/rules/signatures';
import { isValue, type Planned } from '../../core/rules/terms';
import { DEFAULT_LAYOUT } from '../../core/target/data-layout';
import type { Case } from './cases';
import type { Typing } from './typings';

export const ANYWHERE = queryAnywhere(DEFAULT_LAYOUT);

export function newFunction(
  module: Module,
  name: string,
  result: Type,
  parameters: readonly { readonly name: string; readonly type: Type }[],
): Builder {
  const fn = addGlobal(
    module,
    new IRFunction(
      name,
      functionType(
        result,
        parameters.map(({ type }) => type),
      ),
    ),
  );
  fn.args.forEach((argument, at) => setName(argument, parameters[at].name));
  return new Builder(insertBlock(new BasicBlock(), fn));
}

/** The same rule, with a name for each operand of an intrinsic that its left side leaves out. */
export function withAllOperands(rule: Rule): Rule {
  const names = new Map(rule.names);
  let index = 10_000;
  const completed = (part: Pattern): Pattern => {
    if (part.kind !== 'compound') return part;
    const operands = part.operands.map(completed);
    while (operands.length < (operandCountOf(part.operator) ?? 0)) {
      const isFlag = signatureOf(part.operator)?.[operands.length + 1].form === 'fixed';
      const leaf = {
        kind: 'variable',
        text: `${isFlag ? 'B' : 'other'}${++index}`,
        index,
        isConstant: isFlag,
      } as const;
      names.set(leaf.text, [leaf]);
      operands.push(leaf);
    }
    return { ...part, operands };
  };
  const left = completed(rule.left) as Compound;
  const byIndex = new Map(partsOf(left).map((part) => [part.index, part]));
  for (const [name, parts] of names)
    names.set(
      name,
      parts.map((part) => byIndex.get(part.index) ?? part),
    );
  return { ...rule, left, names };
}

/** The names that stand for no operation, with their types. */
export function variablesOf({ names }: Rule, typing: Typing): { name: string; type: Type }[] {
  return [...names].flatMap(([name, parts]) => {
    return parts.some(({ kind }) => kind === 'compound')
      ? []
      : { name, type: typing.get(parts[0].index) ?? I1 };
  });
}

/** The names of the operands that LLVM wants to be literal numbers, such as the second of `abs`. */
export function immediatesOf({ left }: Rule): Set<string> {
  return new Set(
    partsOf(left)
      .flatMap((part) => {
        if (part.kind !== 'compound') return [];
        const attributes = intrinsicNamed(part.operator)?.attributes.parameters ?? [];
        return part.operands.filter(
          ({ kind }, at) => kind === 'variable' && attributes[at]?.includes('immarg'),
        );
      })
      .map(({ text }) => text),
  );
}

/**
 * The value of each part, by its index, or nothing if the typing does not fit. `make` turns each
 * operation into a value. With `chosen`, operations have the flags that the rule and that case need.
 */
export function makeLeftSide(
  { left, names }: Rule,
  typing: Typing,
  variables: ReadonlyMap<string, Value>,
  make: (planned: Planned, part: Compound) => Value | undefined,
  chosen?: Case,
): Value[] | undefined {
  const parts: Value[] = [];
  let extraFlags = 0;
  const planner = new Planner(
    { marks: new Map(), definitions: new Map() },
    {
      query: ANYWHERE,
      named: () => undefined,
      matched: ({ index }) => parts[index],
      extraFlags: () => extraFlags,
    },
  );
  const operationOf = (part: Compound): Value | undefined => {
    if (!part.operands.every(visit)) return undefined;
    extraFlags = 0;
    for (const condition of chosen?.conditions ?? []) {
      if (condition.kind === 'has flag' && condition.part.index === part.index)
        extraFlags |= condition.flag;
    }
    const operands = chosen?.commuted?.includes(part) ? part.operands.toReversed() : part.operands;
    const planned = planner.unfolded(
      { ...part, operands, flags: chosen ? part.flags : 0 },
      typing.get(part.index),
    );
    return planned && !isValue(planned) && planned.type === typing.get(part.index)
      ? make(planned, part)
      : undefined;
  };
  const valueOf = (part: Pattern): Value | undefined => {
    if (part.kind === 'literal') return literalTerm(part.text, typing.get(part.index));
    if (part.kind === 'compound') return operationOf(part);
    const named = names.get(part.text)?.find(({ kind }) => kind === 'compound');
    return named ? (visit(named) ? parts[named.index] : undefined) : variables.get(part.text);
  };
  function visit(part: Pattern): boolean {
    const value = parts[part.index] ?? valueOf(part);
    if (value) parts[part.index] = value;
    return value !== undefined;
  }
  return visit(left) ? parts : undefined;
}
