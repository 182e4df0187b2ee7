/**
 * One case of a rule, at one typing, as two functions for the prover.
 *
 *   x * C = x << log2(C)  if C is a power of two
 *
 *   define i8 @src(i8 %x, i8 noundef %C) {      define i8 @tgt(i8 %x, i8 noundef %C) {
 *     assume(ctpop(%C) == 1)                      ret %x << cttz(%C)
 *     ret %x * %C                               }
 *   }
 *
 * Constants are arguments, so the proof is for all of them. The right side is made by the code that
 * makes it in a pass. An analysis says what holds of a value unless it is poison, so a value that a
 * condition is about comes as two arguments: its bits, and whether it is poison after all.
 */
import { AttributeList, AttributeSet } from '../../core/ir/attributes';
import type { Builder } from '../../core/ir/builder';
import { isAllOnes, poison } from '../../core/ir/constants';
import { copyInstruction, createReturn } from '../../core/ir/create';
import { clearFlags, setFunctionAttributes } from '../../core/ir/edit';
import { POISON_FLAGS } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import { Module } from '../../core/ir/module';
import { I1, type Type } from '../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../core/ir/values';
import { isConstantName, partsOf, type Compound, type Pattern } from '../../core/pattern/pattern';
import { Instance } from '../../core/rules/instance';
import type { Condition, OptionalFlag, Rule } from '../../core/rules/rule';
import { admittedFlags } from '../../core/rules/signatures';
import { isValue, TermBuilder, type Term } from '../../core/rules/terms';
import { declareIntrinsic } from '../../core/syntax/intrinsic-declarations';
import { eraseDeadChains } from '../../core/transform/dead-code';
import type { Pair } from '../judge';
import type { Case } from './cases';
import { ANYWHERE, makeLeftSide, newFunction, variablesOf } from './left-side';
import type { Typing } from './typings';

const NOUNDEF = AttributeSet.EMPTY.with({ name: 'noundef' });

/** A match in which nothing is known but what the case says. */
class Hypothesis extends Instance {
  readonly isLiteral = true;
  granted: OptionalFlag | undefined;
  /** The instruction behind each part that may be poison for a reason that the rule does not name. */
  readonly operations = new Map<Value, Value>();

  protected override grants(optional: OptionalFlag): boolean {
    return optional.conditions === undefined || optional === this.granted;
  }

  override flagsOf(part: Compound): number {
    const value = this.valueOf(part);
    const operation = this.operations.get(value) ?? value;
    return isInstruction(operation) ? operation.flags : 0;
  }

  readonly unflagged = (value: Value, builder: Builder): Value => {
    const operation = this.operations.get(value) ?? value;
    if (!isInstruction(operation)) return operation;
    const copy = builder.add(copyInstruction(operation));
    clearFlags(copy, POISON_FLAGS);
    return copy;
  };
}

/** Nothing if the rule cannot apply so. `immediates` are the values of the operands that need some. */
export function obligationOf(
  rule: Rule,
  typing: Typing,
  chosen: Case,
  immediates: ReadonlyMap<string, Value>,
): Pair | undefined {
  const obligation = new Obligation(rule, typing, chosen, immediates);
  const source = obligation.side('src');
  const target = source && obligation.side('tgt');
  return source && target && { source, target };
}

interface Parameter {
  readonly name: string;
  readonly type: Type;
  readonly isDefined: boolean;
}

class Obligation {
  private readonly module = new Module('');
  private readonly parameters: Parameter[] = [];

  constructor(
    private readonly rule: Rule,
    private readonly typing: Typing,
    private readonly chosen: Case,
    private readonly immediates: ReadonlyMap<string, Value>,
  ) {
    const described = new Set(
      chosen.conditions.flatMap((one) => this.variablesIn(...formulasOf(one))),
    );
    // If the right side uses `undef` once, the left may choose the same for all its own uses. So
    // only a name that is used twice needs the far harder proof for `undef`.
    const uses = this.variablesIn(rule.right);
    const isSplit = (name: string): boolean =>
      described.has(name) || uses.indexOf(name) === uses.lastIndexOf(name);
    const neverPoison = chosen.conditions.flatMap((one) => {
      return one.kind === 'phrase' && one.phrase.rulesOut === 'poison' && !one.isNegated
        ? this.variablesIn(one.subject)
        : [];
    });
    const addPoisonBit = (name: string): number =>
      this.parameters.push({ name: `${name}.is.poison`, type: I1, isDefined: true });
    for (const { name, type } of variablesOf(rule, typing)) {
      if (immediates.has(name)) continue;
      this.parameters.push({ name, type, isDefined: isConstantName(name) || isSplit(name) });
      const mayBePoison = isConstantName(name) ? name.startsWith('K') : isSplit(name);
      if (mayBePoison && !neverPoison.includes(name)) addPoisonBit(name);
    }
    // An instruction that is reused may have more flags than the rule asks for, or lanes of poison.
    for (const part of new Set(this.operationsIn(rule.right))) {
      const hasLiteral = part.operands.some(({ kind }) => kind === 'literal');
      if (hasLiteral || admittedFlags(part.operator) & POISON_FLAGS) addPoisonBit(labelOf(part));
    }
  }

  /** The parts of the left side that a formula mentions, with all that is in them. */
  private reach(formula: Pattern): Pattern[] {
    const { names, definitions } = this.rule;
    return partsOf(formula).flatMap((part) => {
      if (part.kind !== 'variable') return this.typing.has(part.index) ? part : [];
      const meaning =
        definitions.get(part.text) ?? names.get(part.text)?.find(({ kind }) => kind === 'compound');
      return meaning ? this.reach(meaning) : part;
    });
  }

  private variablesIn(...formulas: readonly Pattern[]): string[] {
    return formulas
      .flatMap((formula) => this.reach(formula))
      .flatMap(({ kind, text }) => (kind === 'variable' ? text : []));
  }

  private operationsIn(formula: Pattern): Compound[] {
    return this.reach(formula).filter((part) => part.kind === 'compound');
  }

  side(name: 'src' | 'tgt'): IRFunction | undefined {
    const { rule, typing, chosen, parameters } = this;
    const builder = newFunction(this.module, name, typing.get(rule.left.index) ?? I1, parameters);
    const { fn } = builder;
    const attributes = parameters.map(({ isDefined }) =>
      isDefined ? NOUNDEF : AttributeSet.EMPTY,
    );
    setFunctionAttributes(
      fn,
      new AttributeList(AttributeSet.EMPTY, AttributeSet.EMPTY, attributes),
    );
    const bits = new Map([
      ...this.immediates,
      ...fn.args.map((argument) => [argument.name, argument] as const),
    ]);
    if (name === 'src' && !this.assumeConditions(builder, bits)) return undefined;

    const perhapsPoison = (label: string, value: Value): Value => {
      const isPoison = bits.get(`${label}.is.poison`);
      return isPoison ? builder.select(isPoison, poison(value.type), value) : value;
    };
    const variables = new Map(
      [...bits].map(([label, value]) => [label, perhapsPoison(label, value)]),
    );
    const operations = new Map<Value, Value>();
    const terms = new TermBuilder(builder);
    const parts = makeLeftSide(
      rule,
      typing,
      variables,
      (planned, part) => {
        const operation = terms.build(planned);
        const value = perhapsPoison(labelOf(part), operation);
        operations.set(value, operation);
        return value;
      },
      chosen,
    );
    if (!parts) return undefined;
    const hypothesis = new Hypothesis(rule, parts, ANYWHERE);
    hypothesis.granted = chosen.granted;
    for (const [value, operation] of operations) hypothesis.operations.set(value, operation);
    const result = name === 'src' ? parts[rule.left.index] : hypothesis.rightSide();
    if (!result) return undefined;
    builder.add(createReturn(terms.build(result)));
    eraseDeadChains(fn.instructions);
    return fn;
  }

  /** They speak of a copy of the left side that has no flags and no poison. False if one cannot hold. */
  private assumeConditions(builder: Builder, bits: ReadonlyMap<string, Value>): boolean {
    const terms = new TermBuilder(builder);
    const parts = makeLeftSide(this.rule, this.typing, bits, (planned) => terms.build(planned));
    if (!parts) return false;
    const clean = new Hypothesis(this.rule, parts, ANYWHERE);
    for (const condition of this.chosen.conditions) {
      if (condition.kind === 'phrase' && condition.phrase.ofType && !clean.holds(condition))
        return false;
      if (!isAssumed(condition, (formula) => this.variablesIn(formula).every(isConstantName)))
        continue;
      const term = termOf(condition, clean);
      if (!term) return false;
      let holds = terms.build(term);
      if (condition.kind === 'implies flag') holds = builder.compare('eq', holds, holds);
      if (condition.kind === 'phrase' && condition.isNegated) holds = builder.not(holds);
      if (isConstant(holds) && !isAllOnes(holds)) return false;
      for (const name of new Set(this.variablesIn(...formulasOf(condition)))) {
        const isPoison = name.startsWith('K') ? bits.get(`${name}.is.poison`) : undefined;
        if (isPoison) holds = builder.select(isPoison, isPoison, holds);
      }
      builder.call(declareIntrinsic(this.module, 'llvm.assume'), [holds]);
    }
    return true;
  }
}

function labelOf({ name, operator, index }: Compound): string {
  return name ?? `${operator.replace(/\W+/, 'logic')}.${index}`;
}

/** That a phrase is not known of a value says nothing, unless the value is a constant. */
function isAssumed(condition: Condition, isOfConstants: (formula: Pattern) => boolean): boolean {
  if (condition.kind !== 'phrase') return formulasOf(condition).length > 0;
  return (
    condition.meaning !== undefined && (!condition.isNegated || isOfConstants(condition.meaning))
  );
}

/** What a condition says about the values themselves. */
function formulasOf(condition: Condition): Pattern[] {
  if (condition.kind === 'comparison') return [condition.formula];
  if (condition.kind === 'implies flag') return [condition.operation];
  if (condition.kind !== 'phrase') return [];
  const { meaning, phrase, subject } = condition;
  return meaning ? [meaning] : phrase.rulesOut ? [subject] : [];
}

/** For a flag, the operation with that flag, which is poison exactly where the condition fails. */
function termOf(condition: Condition, { planner }: Instance): Term | undefined {
  if (condition.kind !== 'implies flag') return planner.plan(formulasOf(condition)[0]);
  const term = planner.unfolded(condition.operation);
  return term && !isValue(term) ? { ...term, flags: condition.flag } : term;
}
