/**
 * The question for the solver: is there an input on which the target does what the source cannot?
 */
import { isSameType } from '../comparable';
import type { Pair } from '../judge';
import { survey } from '../survey';
import { Context, type Effect } from './context';
import { argumentsOf, encodeFunction } from './function';
import { otherAttributes } from './promises';
import { binders, Script, type Variable } from './script';
import {
  and,
  anyOf,
  bitSort,
  differ,
  equal,
  NoProof,
  not,
  number,
  or,
  TRUE,
  type Lanes,
  type Term,
} from './terms';

const MAX_EFFECT_PAIRS = 10_000;

/** Attributes and globals that are not modelled must be the same on both sides, or be dropped. */
export function requireSameSetting({ source, target }: Pair): void {
  const [ours, theirs] = [source, target].map(({ attributes }) => otherAttributes(attributes));
  const isKept =
    ours.fixed.join() === theirs.fixed.join() &&
    theirs.droppable.every((key) => ours.droppable.includes(key)) &&
    source.attributes.fn.has('null_pointer_is_valid') ===
      target.attributes.fn.has('null_pointer_is_valid') &&
    source.properties.callingConvention === target.properties.callingConvention;
  if (!isKept) throw new NoProof('the target has attributes that the source has not');
  for (const [name, [a, b]] of survey([source, target]).globals) {
    if (a.kind !== 'variable' || b?.kind !== 'variable') continue;
    const isSame =
      isSameType(a.valueType, b.valueType) &&
      a.initializer?.id === b.initializer?.id &&
      a.properties.isConstant === b.properties.isConstant;
    if (!isSame) throw new NoProof(`${name} may not be the same in both modules`);
  }
}

export class Query {
  readonly script: Script;
  readonly source: Context;
  readonly args: readonly Lanes[];
  private readonly sourceFails: Term;
  private readonly targetFails: Term;
  private readonly disagree: Term;
  private readonly sourceVariables: Variable[];
  private readonly targetVariables: Variable[];

  constructor(pair: Pair, allowsUndefInputs: boolean) {
    const script = (this.script = new Script(allowsUndefInputs));
    const source = (this.source = new Context(script, pair.source, 'source'));
    const target = new Context(script, pair.target, 'target');
    // The source is undefined on any other value of a `noundef` argument, so none need be tried.
    this.args = argumentsOf(
      source,
      pair.source.args.map((arg) => arg.attributes.has('noundef')),
    );
    encodeFunction(source, this.args);
    const firstOfTarget = script.variableCount;
    encodeFunction(target, this.args);

    this.sourceFails = script.truth(anyOf(source.undefinedWhen));
    this.targetFails = script.truth(anyOf(target.undefinedWhen));
    this.disagree = script.truth(
      or(endingsDisagree(source, target), effectsDisagree(source, target)),
    );
    const variables = script.variablesIn(
      `${this.disagree} ${this.sourceFails} ${this.targetFails}`,
    );
    const isOfSource = ({ name }: Variable): boolean => Number(name.slice(1)) < firstOfTarget;
    this.sourceVariables = variables.filter(isOfSource);
    this.targetVariables = variables.filter((variable) => !isOfSource(variable));
  }

  get sourceChooses(): boolean {
    return this.sourceVariables.length > 0;
  }

  /**
   * The whole question. Fixed choices are made before undef ones, the target's first each time:
   * a frozen value must be one number, whichever an undef in the target turns out to be.
   */
  exact(): string {
    const of = (variables: Variable[], kind: Variable['kind']): Variable[] =>
      variables.filter((variable) => variable.kind === kind);
    const [fixed, undef] = [of(this.sourceVariables, 'fixed'), of(this.sourceVariables, 'undef')];
    const inner = fixed.length > 0 ? of(this.targetVariables, 'undef') : [];
    const isWrong = or(this.targetFails, quantified('forall', undef, this.disagree));
    const claim = and(
      quantified('forall', undef, not(this.sourceFails)),
      quantified('exists', inner, isWrong),
    );
    const outer = this.targetVariables.filter((variable) => !inner.includes(variable));
    return this.asking(outer, quantified('forall', fixed, claim));
  }

  /**
   * An easier question without quantifiers: the source copies the target's choices. If even that
   * source is never caught out, the target refines it. If it is, nothing follows.
   */
  guessed(): string {
    const turns = new Map<string, number>();
    const bindings = this.sourceVariables.map(({ name, kind, width, origin }) => {
      const like = this.targetVariables.filter((other) => {
        const isKnownInTime = kind === 'undef' || other.kind === 'fixed';
        return isKnownInTime && other.origin === origin && other.width === width;
      });
      const turn = turns.get(origin + width) ?? 0;
      turns.set(origin + width, turn + 1);
      return `(${name} ${like[turn % like.length]?.name ?? number(0, width)})`;
    });
    const claim = and(not(this.sourceFails), or(this.targetFails, this.disagree));
    return this.asking(this.targetVariables, `(let (${bindings.join(' ')}) ${claim})`);
  }

  private asking(free: readonly Variable[], claim: Term): string {
    const declarations = free.map(({ name, width }) => `(declare-const ${name} ${bitSort(width)})`);
    return [this.script.text, ...declarations, `(assert ${claim})`].join('\n');
  }
}

function quantified(quantifier: string, variables: readonly Variable[], body: Term): Term {
  return variables.length === 0 ? body : `(${quantifier} ${binders(variables)} ${body})`;
}

/** Whether the target's value is one that the source's does not allow. */
function valuesDisagree(source: Lanes, target: Lanes): Term {
  return anyOf(
    source.map(({ bits, poison }, index) => {
      return and(not(poison), or(target[index].poison, differ(bits, target[index].bits)));
    }),
  );
}

function eachPair<T extends { reached: Term }>(
  ours: readonly T[],
  theirs: readonly T[],
  disagree: (a: T, b: T) => Term,
): Term {
  if (ours.length * theirs.length > MAX_EFFECT_PAIRS) {
    throw new NoProof('the functions are too large');
  }
  return anyOf(ours.flatMap((a) => theirs.map((b) => and(a.reached, b.reached, disagree(a, b)))));
}

function endingsDisagree(source: Context, target: Context): Term {
  return eachPair(source.endings, target.endings, (a, b) => {
    return or(
      differ(a.how, b.how),
      differ(a.count, b.count),
      valuesDisagree(b.value ? (a.value ?? []) : [], b.value ?? []),
    );
  });
}

function effectsDisagree(source: Context, target: Context): Term {
  const disagree = (a: Effect, b: Effect): Term => {
    const isAlike =
      a.identity === b.identity && b.promises.every((one) => a.promises.includes(one));
    return and(equal(a.index, b.index), isAlike ? valuesDisagree(a.operands, b.operands) : TRUE);
  };
  return eachPair(source.effects, target.effects, disagree);
}
