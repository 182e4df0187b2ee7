/** A rule whose left side has matched: its conditions can be asked, and its right side planned. */
import { impliesFlag } from '../analysis/values/implied-flags';
import type { Query } from '../analysis/values/query';
import { isAllOnes, membersOf } from '../ir/constants';
import { FAST_MATH, Flag } from '../ir/flags';
import { operationOf } from '../ir/operation';
import { canHaveFastMath, scalarType } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { partsOf, type Compound, type Pattern } from '../pattern/pattern';
import { isKnownTrue } from './known';
import { Planner, type Scope } from './planner';
import type { Condition, Marks, OptionalFlag, PhraseCondition, Rule } from './rule';
import { isConstantTerm, isValue, type Term } from './terms';

export class Instance implements Scope {
  readonly planner: Planner;

  /** `parts` has the value that each part of the left side matched, under the part's index. */
  constructor(
    readonly rule: Rule,
    readonly parts: readonly (Value | undefined)[],
    readonly query: Query,
  ) {
    this.planner = new Planner(rule, this);
  }

  named(name: string): Value | undefined {
    const part = this.rule.names.get(name)?.[0];
    return part && this.parts[part.index];
  }

  matched({ index }: Pattern): Value | undefined {
    return this.parts[index];
  }

  extraFlags(marks: Marks | undefined): number {
    let flags = (marks?.takesFastMath ?? true) ? this.flagsOf(this.rule.left) & FAST_MATH : 0;
    for (const optional of marks?.optionalFlags ?? []) {
      const carried = this.carried(optional);
      if (carried !== 0 && this.grants(optional)) flags |= carried;
    }
    return flags;
  }

  protected grants({ conditions = [] }: OptionalFlag): boolean {
    return conditions.every((condition) => this.holds(condition));
  }

  private carried({ flag, carriers = [] }: OptionalFlag): number {
    return carriers.reduce((common, part) => {
      const isIntegerSelect =
        part.operator === 'select' && !canHaveFastMath(this.valueOf(part).type);
      return isIntegerSelect ? common : common & this.flagsOf(part);
    }, flag);
  }

  flagsOf(part: Compound): number {
    return operationOf(this.valueOf(part))?.flags ?? 0;
  }

  valueOf({ index }: Pattern): Value {
    return this.parts[index] as Value;
  }

  /** Whether a constant's name stands for the same constant wherever it comes, in type too. */
  get isConsistent(): boolean {
    return this.rule.repeats.every(([a, b]) => this.valueOf(a).type === this.valueOf(b).type);
  }

  holds(condition: Condition): boolean {
    const { planner, query } = this;
    switch (condition.kind) {
      case 'one use': {
        const subject = planner.plan(condition.subject);
        return subject !== undefined && isValue(subject) && subject.hasOneUse;
      }
      case 'has flag':
        return (this.flagsOf(condition.part) & condition.flag) === condition.flag;
      case 'implies flag': {
        const term = planner.unfolded(condition.operation);
        // A cast to the same type is no operation, and loses nothing.
        if (!term || isValue(term)) return term !== undefined && condition.flag !== Flag.exact;
        const { operands } = term;
        return operands.every(isValue) && impliesFlag({ ...term, operands }, condition.flag, query);
      }
      case 'comparison':
        return this.evaluates(condition.formula, true);
      case 'phrase':
        return this.fits(condition);
      case 'either':
        return condition.options.some((option) => this.holds(option));
      case 'unless':
        return !this.holds(condition.condition);
    }
  }

  private fits({ phrase, subject, object, isNegated, meaning }: PhraseCondition): boolean {
    const { planner, query } = this;
    if (phrase.ofType) {
      const type = planner.typeOf(subject);
      return type !== undefined && phrase.ofType(type, query) !== isNegated;
    }
    const [first, second] = [
      planner.plan(subject),
      planner.plan(object ?? subject, planner.typeOf(subject)),
    ];
    if (!first || !second) return false;
    if (meaning && isConstantTerm(first) && isConstantTerm(second))
      return this.evaluates(meaning, !isNegated);
    if (phrase.test)
      return isValue(first) && isValue(second) && phrase.test(first, query, second) !== isNegated;
    return meaning !== undefined && this.evaluates(meaning, true) !== isNegated;
  }

  /** A lane in which one of the formula's constants is poison counts as either answer. */
  private evaluates(formula: Pattern, wanted: boolean): boolean {
    const term = this.planner.plan(formula);
    if (!term || scalarType(term.type).kind !== 'integer') return false;
    if (!isValue(term) || !isConstant(term)) return wanted && isKnownTrue(term, this.query);
    // Folding chose a value for `undef`, and the rule's own uses of it may choose another.
    if (this.hasLaneIn(formula, (lanes) => lanes.some(({ kind }) => kind === 'undef')))
      return false;
    const lanes = term.type.kind === 'vector' ? membersOf(term) : undefined;
    const isWanted = (lane: Value): boolean =>
      wanted ? isAllOnes(lane) : lane.kind === 'int' ? lane.value === 0n : lane.kind === 'zero';
    if (!lanes) return isWanted(term);
    return lanes.every(
      (lane, at) =>
        isWanted(lane) ||
        (lane.kind === 'poison' && this.hasLaneIn(formula, (own) => own[at]?.kind === 'poison')),
    );
  }

  /** Whether `test` holds for the lanes of some vector that the formula names. */
  private hasLaneIn(formula: Pattern, test: (lanes: readonly Value[]) => boolean): boolean {
    if (!this.parts.some((value) => value?.kind === 'aggregate')) return false;
    return partsOf(formula).some(({ kind, text }) => {
      if (kind !== 'variable') return false;
      const definition = this.rule.definitions.get(text);
      if (definition) return this.hasLaneIn(definition, test);
      const value = this.named(text);
      return value?.kind === 'aggregate' && test(value.operands);
    });
  }

  /** Nothing if it is ill-typed. */
  rightSide(): Term | undefined {
    const { type } = this.valueOf(this.rule.left);
    const term = this.planner.plan(this.rule.right, type);
    return term?.type === type ? term : undefined;
  }
}
