/**
 * Most rules for `x + C` hold only for some `C`, such as a power of two. Those of their conditions
 * that speak of `C` alone are asked once for each constant, and spare the search for a match.
 */
import type { Query } from '../analysis/values/query';
import type { ConstantInt } from '../ir/constants';
import type { Instruction } from '../ir/instruction';
import { isConstant, type Value } from '../ir/values';
import { partsOf, type Pattern } from '../pattern/pattern';
import { Instance } from './instance';
import type { Condition, Rule } from './rule';

/** The formulas that decide a condition, if nothing else does. */
function formulasOf(condition: Condition): Pattern[] | undefined {
  switch (condition.kind) {
    case 'comparison':
      return [condition.formula];
    case 'phrase':
      return condition.meaning && !condition.phrase.ofType ? [condition.meaning] : undefined;
    case 'unless':
      return formulasOf(condition.condition);
    case 'either': {
      const options = condition.options.map(formulasOf);
      return options.every((formulas) => formulas !== undefined) ? options.flat() : undefined;
    }
    default:
      return undefined;
  }
}

export class ConstantFilter {
  private readonly name: string;
  private readonly conditions: readonly Condition[];
  private readonly verdicts = new WeakMap<ConstantInt, boolean>();

  constructor(private readonly rule: Rule) {
    const second = rule.left.operands.at(1);
    const isConstantName = second?.kind === 'variable' && second.isConstant;
    // The arms of a select may be matched the other way round.
    this.name = isConstantName && rule.left.operator !== 'select' ? second.text : '';
    const isAboutIt = (formula: Pattern): boolean =>
      partsOf(formula).every(({ kind, text, index }) => {
        // The `y` of `zext(C to y)` is no operand.
        if (kind === 'compound') return !rule.marks.get(index)?.to;
        return kind === 'literal' || text === this.name;
      });
    this.conditions = this.name
      ? rule.conditions.filter((condition) => formulasOf(condition)?.every(isAboutIt))
      : [];
  }

  /** False if the rule cannot apply, whatever the other operands are. */
  admits(inst: Instruction, query: Query): boolean {
    if (this.conditions.length === 0) return true;
    const constant = inst.operand(1);
    if (constant.kind !== 'int' || isConstant(inst.operand(0))) return true;
    let verdict = this.verdicts.get(constant);
    if (verdict === undefined)
      this.verdicts.set(constant, (verdict = this.holdFor(constant, inst, query)));
    return verdict;
  }

  private holdFor(constant: ConstantInt, inst: Instruction, query: Query): boolean {
    const { rule } = this;
    const parts: (Value | undefined)[] = [];
    parts[rule.left.index] = inst;
    for (const { index } of rule.names.get(this.name) ?? []) parts[index] = constant;
    const instance = new Instance(rule, parts, query);
    return this.conditions.every((condition) => instance.holds(condition));
  }
}
