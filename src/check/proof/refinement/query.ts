/** Decides whether any goal can fail, by the cheapest means that settles it. */
import { groupedBy } from '../../../core/support/lists';
import { RanOut } from '../no-proof';
import { choicesIn, isUndef, settle, undefsIn } from '../terms/choices';
import { allOf, and, anyOf, not } from '../terms/logic';
import { assuming, propagate } from '../terms/rewrite';
import { FALSE, subterms, Trait, TRUE, type Term } from '../terms/term';
import { termsOf } from '../values/lanes';
import { faultForAllSwitches, guessFixed, type Guessed } from './fixed-choices';
import { goalsOf, type Goal } from './goals';
import { Guess, mayBeSame } from './guess';
import { instanceAgainst, instanceOf, VaryingPremises } from './instances';
import { Layout } from './layout';
import type { Model } from './model';
import { quantifiedFault } from './quantifiers';
import type { Answer, Session } from './session';
import type { Sides } from './sides';
import { byPlace, byTurns, goalsAssuming } from './cases';
import {
  isCostly,
  isDefinedByLemmas,
  lemmasAbout,
  lemmasAboutOrder,
  lemmasBetween,
  withoutRemainders,
} from '../terms/lemmas';

/** An input on which the target may be wrong. It is certain if no choice of the source helps. */
export interface Suspect {
  readonly formula: Term;
  readonly model: Model;
  readonly topic: string;
  readonly isCertain: boolean;
  /** Whether there is nothing left to try, so that the proof has failed. */
  readonly isLast: boolean;
}

/** A goal, and what is left of its fault with the instances so far. */
interface Case {
  readonly goal: Goal;
  readonly fault: Term;
}

const USUAL_VARIANTS = [1, 2, 3, 4, 5, 6];
const MAX_ROUNDS = 10;
const MAX_SPLIT = 4;
const MAX_PROPAGATED = 40;

const hasSourceUndef = (term: Term): boolean =>
  undefsIn([term]).some(({ traits }) => traits & Trait.ofSource);

/** The lanes of a vector are each as hard as one number, and together much harder. */
function splitIfCostly(group: readonly Case[]): (readonly Case[])[] {
  const isWorthIt =
    group.length <= MAX_SPLIT && subterms(group.map(({ fault }) => fault)).some(isCostly);
  return isWorthIt ? group.map((one) => [one]) : [group];
}

export class Query {
  readonly layout: Layout;
  private readonly goals: readonly Goal[];
  /** That the source is defined and within the bound, for each choice of the undefs in them. */
  private readonly premises: readonly Term[];
  /** The same two, with the source's fixed choices guessed. */
  private readonly guessed: Guessed;

  constructor(
    readonly sides: Sides,
    private readonly session: Session,
  ) {
    const { source, target } = sides;
    this.layout = new Layout(sides);
    this.goals = goalsOf(source, target);
    const { undefinedWhen, beyondBound, memory } = source.cx;
    this.premises = [...[...undefinedWhen, ...beyondBound].map(not), ...memory.facts];
    this.guessed = guessFixed(sides, { goals: this.goals, premises: this.premises });
  }

  /** Inputs that may show a fault, the likelier first. If there is none, the target refines the source. */
  async *suspects(): AsyncGenerator<Suspect> {
    const goals = this.openGoals();
    const cubes = byTurns(this.guessed.guess.apply(this.sides.source.cx.beyondBound));
    for (const [at, cube] of goals.length > 0 ? cubes.entries() : []) {
      const premises = assuming(cube, this.guessed.premises).filter((premise) => premise !== TRUE);
      if (premises.includes(FALSE)) continue;
      const share = Math.min(1, 3 / (cubes.length - at));
      if (yield* this.guessedSuspects(goalsAssuming(cube, goals), [cube, ...premises], share))
        continue;
      if (await this.holdsBySwitches()) return;
      return yield* this.quantified(goals);
    }
  }

  /** Tries guesses at the source's undefs, and says whether they show all the goals. */
  private async *guessedSuspects(
    goals: readonly Goal[],
    premises: readonly Term[],
    share: number,
  ): AsyncGenerator<Suspect, boolean> {
    const premise = this.plainPremise(premises);
    const varying = new VaryingPremises(premises.filter(hasSourceUndef));
    const stillOpen = (all: readonly Goal[]): Case[] => {
      const faults = assuming(
        premise,
        all.map((goal) => instanceOf(goal, varying, 0)),
      );
      return all
        .map((goal, at) => ({ goal, fault: faults[at] }))
        .filter(({ fault }) => fault !== FALSE);
    };
    const first = stillOpen(goals);
    const hasProbe = ({ goal }: Case): boolean => (goal.fault.traits & Trait.probe) !== 0;
    const open = [
      ...first.filter((one) => !hasProbe(one)),
      ...stillOpen(first.filter(hasProbe).flatMap(({ goal }) => byPlace(goal))),
    ];
    const hard =
      open.length > MAX_PROPAGATED
        ? open
        : open.filter(({ fault }) => propagate(and(premise, fault)) !== FALSE);
    const groups = groupedBy(hard, ({ goal }) => goal.values !== undefined).values();
    for (const group of [...groups].flatMap(splitIfCostly)) {
      if (!(yield* this.groupSuspects(group, premise, varying, share))) return false;
    }
    return true;
  }

  /** Adds instances for as long as they rule out the solver's model, and says whether none is left. */
  private async *groupSuspects(
    first: readonly Case[],
    premise: Term,
    varying: VaryingPremises,
    share: number,
  ): AsyncGenerator<Suspect, boolean> {
    const chooses = first.some(({ goal }) => hasSourceUndef(goal.fault)) || varying.isUsed;
    const isCertain = !chooses && this.guessed.goals === this.goals;
    let group = first;
    for (let round = 0; round <= MAX_ROUNDS; round++) {
      const formula = and(premise, anyOf(group.map(({ fault }) => fault)));
      const model = await this.decide(formula, round === 0 ? share : share / 2);
      if (model === 'undecided') throw new RanOut('Z3 reached its resource limit');
      if (model === 'impossible') return true;
      const { topic } = (group.find(({ fault }) => model.holds(fault)) ?? group[0]).goal;
      if (round === 0) yield { formula, model, topic, isCertain, isLast: isCertain };
      if (!chooses) return false;
      const added = group.map(({ goal, fault }) => {
        if (round === 0) return allOf(USUAL_VARIANTS.map((one) => instanceOf(goal, varying, one)));
        return model.holds(fault) ? instanceAgainst(model, goal, varying, 1000 * round) : TRUE;
      });
      if (added.includes(undefined) || added.every((instance) => instance === TRUE)) {
        yield { formula, model, topic, isCertain: false, isLast: false };
        return false;
      }
      group = group.map(({ goal, fault }, at) => ({ goal, fault: and(fault, added[at] ?? TRUE) }));
    }
    return false;
  }

  /** The premises, with each undef at a few plain values. */
  private plainPremise(premises: readonly Term[]): Term {
    const literal = premises.filter((one) => undefsIn([one]).some(({ args }) => args.length === 0));
    const others = [1, 3].flatMap((variant) => new Guess('undef', [], variant).apply(literal));
    return allOf([...new Guess('undef', []).apply(premises), ...others]);
  }

  /**
   * Where inputs may be undef, they were first shown right without. That settles each goal in which
   * the target uses an input at most once, since the source can then take that value for all its uses.
   */
  private openGoals(): readonly Goal[] {
    const { goals } = this.guessed;
    const { setting } = this.sides.source.cx;
    const all = this.goals.map(({ fault }) => fault);
    const isFrozenDraw = (one: Term): boolean => one.args.length > 0 && !isUndef(one);
    if (
      !setting.plan.hasUndefInputs ||
      setting.dependsOnShapes ||
      choicesIn([...all, ...this.premises], Trait.draw).some(isFrozenDraw)
    )
      return goals;
    const isSettled = this.goals.map(({ fault, values, isSuspicion }) => {
      if (isSuspicion) return false;
      if (!values) return !(fault.traits & Trait.draw);
      const inputs = undefsIn(termsOf(values[1])).flatMap(({ args }) => args);
      return (
        inputs.length <= 64 &&
        inputs.every((input, at) => inputs.slice(0, at).every((other) => !mayBeSame(input, other)))
      );
    });
    const hasFixed = this.goals.map(({ fault }) =>
      choicesIn([fault], Trait.ofSource).some((one) => !isUndef(one)),
    );
    const mixes = hasFixed.some((has, at) => has && !isSettled[at]);
    return goals.filter((_, at) => !isSettled[at] || (mixes && hasFixed[at]));
  }

  /** First with the costly operations left unexplained, and without the arithmetic of addresses. */
  async decide(given: Term, share: number): Promise<Answer> {
    const formula = withoutRemainders(propagate(given), isDefinedByLemmas);
    if (withoutRemainders(formula, () => true) === FALSE) return 'impossible';
    const { sizes, addresses } = this.layout.factsFor(formula);
    const plain = and(formula, ...sizes);
    const whole = and(plain, ...addresses);
    const parts = subterms([formula]);
    const costly = parts.filter(isCostly);
    const lemmas = [...costly.flatMap(lemmasAbout), ...lemmasAboutOrder(parts)];
    const open = costly.filter((term) => !isDefinedByLemmas(term));
    if (whole !== plain || open.length > 0) {
      const answer = await this.session.ask(
        and(plain, ...lemmas, ...lemmasBetween(costly)),
        share / 2,
        isCostly,
      );
      if (answer === 'impossible') return answer;
      const near = answer === 'undecided' ? undefined : answer.searchNear(whole);
      if (near) return near;
    }

    return this.session.ask(and(whole, ...lemmas), share, isDefinedByLemmas);
  }

  /** Whether on every input some setting of the source's two-way choices matches the target. */
  private async holdsBySwitches(): Promise<boolean> {
    const fault = faultForAllSwitches(this.sides, { goals: this.goals, premises: this.premises });
    return fault !== undefined && (await this.decide(fault, 0.7)) === 'impossible';
  }

  /** The last resort, where no guess at the source's choices has worked. */
  private async *quantified(goals: readonly Goal[]): AsyncGenerator<Suspect> {
    const hasGuessed = this.guessed.goals !== this.goals;
    const faults = (hasGuessed ? this.goals : goals).map(({ fault }) => fault);
    const claim = quantifiedFault(faults, allOf(this.premises));
    const { sizes, addresses } = this.layout.factsFor(claim);
    const facts = settle([...sizes, ...addresses]);
    const formula = and(claim, ...facts.filter(({ traits }) => !(traits & Trait.ofSource)));
    const answer = await this.session.ask(formula, 1);
    if (answer === 'undecided') throw new RanOut('Z3 reached its resource limit');
    const topics = new Set(goals.map((goal) => goal.topic));
    const topic = topics.size === 1 ? goals[0].topic : 'a difference';
    if (answer !== 'impossible')
      yield { formula, model: answer, topic, isCertain: true, isLast: true };
  }

  /** Whether some run on which the source is defined may go past the bound, on either side. */
  async mayPassBound(): Promise<boolean> {
    const { source, target } = this.sides;
    const beyond = anyOf([...source.cx.beyondBound, ...target.cx.beyondBound]);
    if (beyond === FALSE) return false;
    const [condition, ...defined] = this.guessed.guess.apply([
      beyond,
      ...source.cx.undefinedWhen.map(not),
    ]);
    return (await this.decide(and(condition, this.plainPremise(defined)), 0.15)) !== 'impossible';
  }

  /** Whether some run within the bound is known on which the source is defined and the condition holds. */
  async canHappen(condition: Term): Promise<boolean> {
    const [made, ...beyond] = this.guessed.guess.apply([
      condition,
      ...this.sides.source.cx.beyondBound,
    ]);
    const formula = and(made, this.plainPremise(this.guessed.premises));
    for (const cube of byTurns(beyond)) {
      const answer = await this.decide(and(cube, assuming(cube, [formula])[0]), 0.3);
      if (typeof answer !== 'string') return true;
    }
    return false;
  }
}
