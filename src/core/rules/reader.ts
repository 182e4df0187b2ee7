/** Reads one rule: two formulas, the marks in their brackets, and conditions. */
import { FAST_MATH, FLAG_KEYWORDS, Flag } from '../ir/flags';
import { OPCODES } from '../ir/opcodes';
import { integerType, type Type } from '../ir/types';
import {
  isLogical,
  partsOf,
  PatternReader,
  tokensOf,
  type Compound,
  type Pattern,
} from '../pattern/pattern';
import { addTo } from '../support/lists';
import type {
  Condition,
  Marks,
  OptionalFlag,
  Phrase,
  Rule,
  RuleFunction,
  Vocabulary,
} from './rule';
import { admittedFlags, operandCountOf, OWN_OPERATORS } from './signatures';

const ENDS_A_FORMULA = new Set('} ] = if and or unless where is has have to'.split(' '));
const IMPLIED_FLAGS = Flag.nuw | Flag.nsw | Flag.exact | Flag.disjoint;

/** The same for patterns that differ only in their flags and names. */
function outlineText(pattern: Pattern): string {
  return pattern.text.replace(/ \d+\(/g, '(');
}

export class RuleReader extends PatternReader {
  private left: Compound | undefined;
  private readonly names = new Map<string, Pattern[]>();
  private readonly marks = new Map<number, Marks>();
  private readonly usedOnce: number[] = [];
  private readonly mentioned = new Set<string>();
  /** While the meaning of a word is read: what its `v` and `w` stand for. */
  private readonly parameters: (readonly Pattern[])[] = [];
  private castType: Type | Pattern | undefined;

  constructor(
    private readonly text: string,
    private readonly vocabularies: readonly Vocabulary[],
  ) {
    super(text);
  }

  rule(source: string): Rule {
    const left = this.formula();
    if (left.kind !== 'compound') return this.fail('the left side must be an operation');
    this.enterNames(left);
    const conditions: Condition[] = partsOf(left)
      .filter(({ index }) => this.usedOnce.includes(index))
      .map((subject) => ({ kind: 'one use', subject }));
    const right = this.after('=', () => this.formula());
    const definitions = new Map<string, Pattern>();
    for (;;) {
      if (this.accept('if') || this.peek() === 'unless') conditions.push(...this.conditions());
      else if (this.accept('where')) this.readDefinitions(definitions);
      else break;
    }
    this.finish();
    this.checkNames(right, definitions);
    const { text, marks, names } = this;
    const repeats = [...names.values()].flatMap(([first, ...later]) =>
      later.map((part) => [part, first] as const),
    );
    return { text, source, left, right, definitions, conditions, marks, names, repeats };
  }

  /** A formula by itself, whose names are given values by code. */
  rightSide(): Pick<Rule, 'right' | 'marks' | 'definitions'> {
    this.left = this.compound('freeze', [], 0);
    const right = this.formula();
    const definitions = new Map<string, Pattern>();
    if (this.accept('where')) this.readDefinitions(definitions);
    this.finish();
    return { right, marks: this.marks, definitions };
  }

  private enterNames(left: Compound): void {
    this.left = left;
    this.names.set('it', [left]);
    for (const part of partsOf(left)) {
      const name = part.kind === 'compound' ? part.name : part.kind === 'variable' && part.text;
      if (name) addTo(this.names, name, part);
    }
  }

  private readDefinitions(definitions: Map<string, Pattern>): void {
    do {
      const name = this.next();
      if (this.names.has(name) || definitions.has(name))
        this.fail(`'${name}' has a meaning already`);
      const formula = this.after('=', () => this.formula());
      const early = partsOf(formula).find(({ kind, text }) => kind === 'variable' && text === name);
      if (early) this.fail(`'${name}' is defined by itself`);
      definitions.set(name, formula);
    } while (this.accept(','));
  }

  private checkNames(right: Pattern, definitions: ReadonlyMap<string, Pattern>): void {
    for (const name of this.mentioned) {
      if (!this.names.has(name) && !definitions.has(name))
        this.fail(`'${name}' is not on the left side`);
    }
    const used = [right, ...definitions.values()].flatMap(partsOf);
    for (const part of this.left ? partsOf(this.left) : []) {
      const [test] =
        part.kind === 'compound' && part.operator === 'select' && part.commutes
          ? part.operands
          : [];
      if (test?.kind === 'compound' && used.some(({ text }) => text === test.name))
        this.fail(`'${test.name}' may have matched its opposite, so the right side cannot use it`);
    }
    if (partsOf(right).some(({ text }) => text === 'it')) this.fail("'it' cannot replace itself");
  }

  protected override isAtEndOfFormula(): boolean {
    return super.isAtEndOfFormula() || ENDS_A_FORMULA.has(this.peek() ?? '');
  }

  protected override isOperator(operator: string): boolean {
    return super.isOperator(operator) || (this.left !== undefined && OWN_OPERATORS.has(operator));
  }

  protected override operand(): Pattern {
    if (this.accept('{')) {
      if (this.left) this.fail('braces are for the left side');
      const part = this.before('}', () => this.formula());
      this.usedOnce.push(part.index);
      return part;
    }
    const operand = super.operand();
    if (operand.kind !== 'variable') return operand;
    const given = this.parameters.at(-1)?.['vw'.indexOf(operand.text)];
    if (!given && this.left) this.mentioned.add(operand.text);
    return given ?? operand;
  }

  protected override list(): Pattern[] {
    const operands = super.list();
    if (!this.accept('to')) return operands;
    const [, width] = /^i(\d\d*)$/.exec(this.peek() ?? '') ?? [];
    this.castType = width && this.next() ? integerType(Number(width)) : this.operand();
    return operands;
  }

  protected override operation(word: string, readOperands: () => Pattern[]): Pattern {
    const marks: Marks = { optionalFlags: [], takesFastMath: true, isInPlace: false };
    let [flags, order] = [0, ''];
    if (this.accept('[', ']')) marks.takesFastMath = false;
    else if (this.accept('[')) {
      while (!this.accept(']')) {
        if (this.accept('in', 'order')) order = 'fixed';
        else if (this.accept('commuted')) order = 'free';
        else flags |= this.mark(marks);
        this.accept(',');
      }
    }
    const operands = readOperands();
    [marks.to, this.castType] = [this.castType, undefined];
    const known = this.left && this.functionNamed(word);
    if (known) return this.application(known, operands);

    const made = this.compound(word, operands, flags);
    this.checkOperation(word, made, marks);
    if (this.left) this.marks.set(made.index, marks);
    const commutes = order === '' ? made.commutes && !isLogical(made.operator) : order === 'free';
    return { ...made, commutes };
  }

  private checkOperation(
    word: string,
    { operator, operands, flags }: Compound,
    marks: Marks,
  ): void {
    const count = operandCountOf(operator);
    if (count === undefined) this.fail(`a rule cannot speak of '${word}'`);
    const mayOmit = !this.left && !OPCODES.has(operator);
    if (operands.length > count || (operands.length < count && !mayOmit)) {
      this.fail(`'${word}' takes ${count} operands`);
    }
    const all = marks.optionalFlags.reduce((sum, { flag }) => sum | flag, flags);
    if (all & ~admittedFlags(operator)) this.fail(`'${word}' cannot have those flags`);
  }

  /** One item between brackets. It gives the flag, if that is one without a condition. */
  private mark(marks: Marks): number {
    const { left } = this;
    if (!left) return this.flag();
    if (this.accept('in', 'place')) marks.isInPlace = true;
    else if (this.peek(1) === 'of') {
      marks.takesFastMath = false;
      marks.optionalFlags.push(this.borrowedFlags());
    } else {
      if (this.peek(1) !== '?' && this.peek(1) !== 'if') return this.flag();
      const optional = this.optionalFlag(this.flag(), left);
      if (optional.flag === FAST_MATH) marks.takesFastMath = false;
      marks.optionalFlags.push(optional);
    }
    return 0;
  }

  /** `flags of t u but nsz`, or `ninf of t if it has nnan`. */
  private borrowedFlags(): OptionalFlag {
    let flag = this.accept('flags') ? FAST_MATH : this.flag();
    const isAtEnd = (): boolean => [',', ']', 'but', 'if'].includes(this.peek() ?? ']');
    const carriers = [this.after('of', () => this.matchedPart(this.operand()))];
    while (!isAtEnd()) carriers.push(this.matchedPart(this.operand()));
    if (this.accept('but')) {
      while (!isAtEnd())
        flag &= ~(FLAG_KEYWORDS.get(this.next()) ?? this.fail("'but' takes flags"));
    }
    return { flag, carriers, conditions: this.accept('if') ? this.conditions() : undefined };
  }

  private optionalFlag(flag: number, left: Compound): OptionalFlag {
    const carriers = this.accept('?')
      ? partsOf(left).flatMap((part) =>
          part.kind === 'compound' && admittedFlags(part.operator) & flag ? part : [],
        )
      : undefined;
    if (carriers?.length === 0)
      this.fail('nothing on the left can have a flag that is to be carried');
    return { flag, carriers, conditions: this.accept('if') ? this.conditions() : undefined };
  }

  private application({ meaning, make }: RuleFunction, operands: readonly Pattern[]): Pattern {
    const formula = this.meaningOf(meaning, operands);
    if (!make || formula.kind !== 'compound') return formula;
    const marks = { optionalFlags: [], takesFastMath: true, isInPlace: false };
    this.marks.set(formula.index, { ...marks, make, argument: operands[0] });
    return formula;
  }

  private meaningOf(text: string, parameters: readonly Pattern[]): Pattern {
    this.parameters.push(parameters);
    const formula = this.reading(`(${text})`, () => this.operand());
    this.parameters.pop();
    return formula;
  }

  private functionNamed(name: string): RuleFunction | undefined {
    return this.vocabularies.find(({ functions = {} }) => Object.hasOwn(functions, name))
      ?.functions?.[name];
  }

  private conditions(): Condition[] {
    const conditions: Condition[] = [];
    do {
      const condition = this.condition();
      // In `a and b have one use`, `a` was read as if it were a condition by itself.
      const isPlural = this.accept('have', 'one', 'use');
      conditions.push(condition);
      for (let at = conditions.length - 1; isPlural && at >= 0; at--) {
        const earlier = conditions[at];
        if (earlier.kind !== 'comparison' || !this.partLike(earlier.formula)) break;
        conditions[at] = {
          kind: 'one use',
          subject: this.partLike(earlier.formula) ?? earlier.formula,
        };
      }
    } while (this.accept('and') || this.peek() === 'unless');
    return conditions;
  }

  private condition(): Condition {
    if (this.accept('unless')) return { kind: 'unless', condition: this.condition() };
    if (this.accept('either')) {
      const options = [this.condition()];
      while (this.accept('or')) options.push(this.condition());
      return { kind: 'either', options: this.sharingOneUse(options) };
    }
    const written = this.formula();
    if (this.peek() !== 'is' && this.peek() !== 'has')
      return { kind: 'comparison', formula: written };
    const subject = this.partLike(written) ?? written;
    if (this.accept('has', 'one', 'use')) return { kind: 'one use', subject };
    const flag = FLAG_KEYWORDS.get(this.peek(1) ?? '');
    if (flag === undefined) return this.phrase(subject);
    const verb = this.next();
    this.next();
    if (verb === 'has') return { kind: 'has flag', part: this.matchedPart(written), flag };
    const operation = written.kind === 'compound' ? written : this.matchedPart(written);
    if (!(flag & IMPLIED_FLAGS & admittedFlags(operation.operator))) {
      this.fail(`'${operation.operator}' cannot be shown to have that flag`);
    }
    return { kind: 'implies flag', operation, flag };
  }

  /** In `either a or b has one use`, `a` was read as if it were a condition by itself. */
  private sharingOneUse(options: Condition[]): Condition[] {
    if (options.at(-1)?.kind !== 'one use') return options;
    return options.map((option) => {
      const subject = option.kind === 'comparison' && this.partLike(option.formula);
      return subject ? { kind: 'one use', subject } : option;
    });
  }

  private phrase(subject: Pattern): Condition {
    const verb = this.next();
    const isNegated = this.accept('not');
    let found: { words: string[]; phrase: Phrase } | undefined;
    for (const [text, phrase] of this.vocabularies.flatMap(({ phrases = {} }) =>
      Object.entries(phrases),
    )) {
      if (!text.startsWith(`${verb} ${this.peek()}`)) continue;
      const words = tokensOf(text).slice(1);
      const fits = words.every((word, ahead) => this.peek(ahead) === word);
      if (fits && words.length > (found?.words.length ?? 0)) found = { words, phrase };
    }
    if (!found)
      return this.fail(`no condition begins '${verb} ${this.peek()} ${this.peek(1) ?? ''}'`);
    const { words, phrase } = found;
    this.accept(...words);
    const object = phrase.hasObject ? this.operand() : undefined;
    const meaning = phrase.meaning
      ? this.meaningOf(phrase.meaning, [subject, object ?? subject])
      : undefined;
    return { kind: 'phrase', phrase, subject, object, isNegated, meaning };
  }

  /** The part of the left side that a name stands for, or that is written alike. */
  private partLike(pattern: Pattern): Pattern | undefined {
    const named = pattern.kind === 'variable' ? this.names.get(pattern.text) : undefined;
    if (named) return named.find(({ kind }) => kind === 'compound') ?? named[0];
    return (
      this.left && partsOf(this.left).find((part) => outlineText(part) === outlineText(pattern))
    );
  }

  private matchedPart(pattern: Pattern): Compound {
    const part = this.partLike(pattern);
    return part?.kind === 'compound'
      ? part
      : this.fail('only an operation of the left side has flags');
  }
}
