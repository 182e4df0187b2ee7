/** Decides whether any goal can fail, by the cheapest means that settles it. */
import { addTo, groupedBy } from '../../../core/support/lists';
import { NoProof, RanOut } from '../no-proof';
import { bitwise } from '../terms/bits';
import { choicesIn, isUndef, settle, undefsIn } from '../terms/choices';
import { allOf, and, anyOf, not } from '../terms/logic';
import { assuming, propagate, rewrite } from '../terms/rewrite';
import {
  FALSE,
  nextChoiceNumber,
  node,
  subterms,
  Trait,
  TRUE,
  unknown,
  type Term,
} from '../terms/term';
import { laneOf, termsOf } from '../values/lanes';
import { goalsOf, type Goal } from './goals';
import { Guess, mayBeSame } from './guess';
import { Layout } from './layout';
import type { Model } from './model';
import type { Answer, Session } from './session';
import type { Sides } from './sides';
import { byPlace, byTurns, goalsAssuming } from './cases';
import { isCostly, isDefinedByLemmas, lemmasAbout, withoutRemainders } from '../terms/lemmas';

/** An input on which the target may be wrong. It is certain if no choice of the source helps. */
export interface Suspect {
  readonly formula: Term;
  readonly model: Model;
  readonly isCertain: boolean;
  /** Whether there is nothing left to try, so that the proof has failed. */
  readonly isLast: boolean;
}

const VARIANTS = 10;
const MAX_PROPAGATED = 40;
const MAX_QUANTIFIED = 3000;

const hasSourceUndef = (term: Term): boolean =>
  undefsIn([term]).some(({ traits }) => traits & Trait.ofSource);

export class Query {
  readonly layout: Layout;
  private readonly goals: readonly Goal[];
  /** That the source is defined and within the bound, for each choice of the undefs in them. */
  private readonly premises: readonly Term[];
  /** The same two, with the source's fixed choices guessed. */
  private readonly guessed: { goals: readonly Goal[]; premises: readonly Term[] };
  private readonly fixed: Guess;

  constructor(
    readonly sides: Sides,
    private readonly session: Session,
  ) {
    const { source, target } = sides;
    this.layout = new Layout(sides);
    this.goals = goalsOf(source, target);
    const { undefinedWhen, beyondBound, memory } = source.cx;
    this.premises = [...[...undefinedWhen, ...beyondBound].map(not), ...memory.facts];
    const values = this.goals.flatMap((goal) => (goal.values ? [goal.values] : []));
    const terms = [
      ...values.flat().flatMap(termsOf),
      ...this.goals.map(({ fault }) => fault),
      ...this.premises,
    ];
    const hasFixed = choicesIn(terms, Trait.ofSource).some(
      (one) => one.traits & Trait.ofSource && !isUndef(one),
    );
    this.fixed = new Guess('fixed', hasFixed ? terms : []);
    this.guessed = { goals: this.goals, premises: this.premises };
    if (!hasFixed) return;
    for (const [ours, theirs] of [...storedValues(sides), ...values]) {
      if (ours.bits.shape === theirs.bits.shape) this.fixed.unify(ours.bits, theirs.bits);
    }
    for (const [ours, theirs] of [...values, ...storedValues(sides)]) {
      if (ours.bits.width === theirs.bits.width) this.fixed.matchNans(ours.bits, theirs.bits);
    }
    this.fixed.matchShapes(terms);
    for (const [ours, theirs] of [...values, ...storedValues(sides)]) {
      if (ours.bits.width === theirs.bits.width) this.fixed.solve(ours.bits, theirs.bits);
    }
    const made = this.fixed.apply(terms);
    const madeOf = new Map(terms.map((term, at) => [term, made[at]]));
    const of = (term: Term): Term => madeOf.get(term) ?? term;
    const goals = this.goals.map((goal): Goal => {
      const [ours, theirs] = goal.values ?? [];
      return {
        ...goal,
        fault: of(goal.fault),
        values: ours && theirs && [laneOf(termsOf(ours).map(of)), theirs],
      };
    });
    this.guessed = { goals, premises: this.premises.map(of) };
  }

  /** Inputs that may show a fault, the likelier first. If there is none, the target refines the source. */
  async *suspects(): AsyncGenerator<Suspect> {
    const goals = this.openGoals();
    const cubes = byTurns(this.fixed.apply(this.sides.source.cx.beyondBound));
    for (const [at, cube] of goals.length > 0 ? cubes.entries() : []) {
      const premises = assuming(cube, this.guessed.premises).filter((premise) => premise !== TRUE);
      if (premises.includes(FALSE)) continue;
      const share = Math.min(1, 3 / (cubes.length - at));
      if (yield* this.guessedSuspects(goalsAssuming(cube, goals), [cube, ...premises], share))
        continue;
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
    const stillOpen = (all: readonly Goal[]): { goal: Goal; fault: Term }[] => {
      const faults = assuming(
        premise,
        all.map((goal) => instanceOf(goal, varying, 0)),
      );
      return all
        .map((goal, at) => ({ goal, fault: faults[at] }))
        .filter(({ fault }) => fault !== FALSE);
    };
    const first = stillOpen(goals);
    const hasProbe = ({ goal }: { goal: Goal }): boolean => (goal.fault.traits & Trait.probe) !== 0;
    const open = [
      ...first.filter((one) => !hasProbe(one)),
      ...stillOpen(first.filter(hasProbe).flatMap(({ goal }) => byPlace(goal))),
    ];
    const hard =
      open.length > MAX_PROPAGATED
        ? open
        : open.filter(({ fault }) => propagate(and(premise, fault)) !== FALSE);
    for (const group of groupedBy(hard, ({ goal }) => goal.values !== undefined).values()) {
      const chooses = group.some(({ goal }) => hasSourceUndef(goal.fault)) || varying.isUsed;
      const isGuess = chooses || this.guessed.goals !== this.goals;
      let formula = and(premise, anyOf(group.map(({ fault }) => fault)));
      let answer = await this.decide(formula, share);
      if (typeof answer !== 'string')
        yield { formula, model: answer, isCertain: !isGuess, isLast: !isGuess };
      if (typeof answer !== 'string' && chooses) {
        const variants = (goal: Goal): Term[] =>
          Array.from({ length: VARIANTS }, (_, at) => instanceOf(goal, varying, at + 1));
        formula = and(
          premise,
          anyOf(group.map(({ goal, fault }) => and(fault, ...variants(goal)))),
        );
        answer = await this.decide(formula, share / 2);
        if (typeof answer !== 'string')
          yield { formula, model: answer, isCertain: false, isLast: false };
      }
      if (answer === 'undecided') throw new RanOut('Z3 reached its resource limit');
      if (answer !== 'impossible') return false;
    }
    return true;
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
    const formula = propagate(given);
    if (formula === FALSE) return 'impossible';
    if (withoutRemainders(formula) === FALSE) return 'impossible';
    const { sizes, addresses } = this.layout.factsFor(formula);
    const plain = and(formula, ...sizes);
    const whole = and(plain, ...addresses);
    const costly = subterms([formula]).filter(isCostly);
    const lemmas = costly.flatMap(lemmasAbout);
    const open = costly.filter((term) => !isDefinedByLemmas(term));
    if (whole !== plain || open.length > 0) {
      const answer = await this.session.ask(and(plain, ...lemmas), share / 2, isCostly);
      if (answer === 'impossible') return answer;
      const near = answer === 'undecided' ? undefined : answer.searchNear(whole);
      if (near) return near;
    }

    return this.session.ask(and(whole, ...lemmas), share, isDefinedByLemmas);
  }

  /**
   * The question as it really is, with quantifiers. Undef is here a mask of bits in each input.
   * The source's fixed choices come before the target's undefs and the probes, and its undefs after.
   */
  private async *quantified(goals: readonly Goal[]): AsyncGenerator<Suspect> {
    const isExact = this.guessed.goals !== this.goals;
    const faults = (isExact ? this.goals : goals).map(({ fault }) => fault);
    const terms = withMasks([...faults, allOf(this.premises)]);
    const parts = subterms(terms);
    if (
      parts.length > MAX_QUANTIFIED ||
      parts.some((term) => isCostly(term) && term.args[0].width > (term.op === 'float' ? 16 : 8))
    ) {
      throw new NoProof('no way was found for the source to match the choices of the target');
    }
    const ofSource = (term: Term): Term[] =>
      choicesIn([term], Trait.ofSource).filter(({ traits }) => traits & Trait.ofSource);
    const [premise, ...cases] = [terms[faults.length], ...terms.slice(0, -1)].map((term) =>
      forAll(ofSource(term).filter(isUndef), term),
    );
    let fault = anyOf(cases);
    const fixed = ofSource(and(premise, fault)).filter((one) => !isUndef(one));
    if (fixed.length > 0) {
      const isLate = (one: Term): boolean =>
        (isUndef(one) && !(one.traits & Trait.ofSource)) ||
        (one.op === 'unknown' && one.args.length === 0 && (one.traits & Trait.probe) !== 0);
      fault = not(
        forAll(subterms([fault], Trait.ofTarget | Trait.probe).filter(isLate), not(fault)),
      );
    }
    const claim = forAll(fixed, and(premise, fault));
    const { sizes, addresses } = this.layout.factsFor(claim);
    const formula = and(
      claim,
      ...settle([...sizes, ...addresses]).filter(({ traits }) => !(traits & Trait.ofSource)),
    );
    const answer = await this.session.ask(formula, 1);
    if (answer === 'undecided') throw new RanOut('Z3 reached its resource limit');
    if (answer !== 'impossible') yield { formula, model: answer, isCertain: true, isLast: true };
  }

  /** Whether some run on which the source is defined may go past the bound, on either side. */
  async mayPassBound(): Promise<boolean> {
    const { source, target } = this.sides;
    const beyond = anyOf([...source.cx.beyondBound, ...target.cx.beyondBound]);
    if (beyond === FALSE) return false;
    const [condition, ...defined] = this.fixed.apply([beyond, ...source.cx.undefinedWhen.map(not)]);
    return (await this.decide(and(condition, this.plainPremise(defined)), 0.15)) !== 'impossible';
  }

  /** Whether some run within the bound is known on which the source is defined and the condition holds. */
  async canHappen(condition: Term): Promise<boolean> {
    const [made, ...beyond] = this.fixed.apply([condition, ...this.sides.source.cx.beyondBound]);
    const formula = and(made, this.plainPremise(this.guessed.premises));
    for (const cube of byTurns(beyond)) {
      const answer = await this.decide(and(cube, assuming(cube, [formula])[0]), 0.3);
      if (typeof answer !== 'string') return true;
    }
    return false;
  }
}

/** The premises that have undefs in them, by the inputs that those are draws of. */
class VaryingPremises {
  private readonly byInput = new Map<string, Term[]>();
  private readonly byShape = new Map<number, Term[]>();
  isUsed: boolean;

  constructor(premises: readonly Term[]) {
    this.isUsed = premises.length > 0;
    for (const premise of premises) {
      addTo(this.byShape, not(premise).shape, premise);
      for (const key of new Set(keysOf(premise))) addTo(this.byInput, key, premise);
    }
  }

  /** Instances of those that may say something of the target's draws in the fault. */
  about(fault: Term, targets: readonly Term[], variant: number): Term[] {
    const instance = (premise: Term): Term =>
      new Guess('undef', targets, variant).matchShapes([premise]).apply([premise])[0];
    const twins = (this.byShape.get(fault.shape) ?? []).map(instance);
    if (twins.includes(not(fault))) return twins;
    const related = new Set(
      keysOf(fault, Trait.ofTarget).flatMap((key) => this.byInput.get(key) ?? []),
    );
    return [...related].map(instance);
  }
}

function keysOf(term: Term, traits: number = Trait.ofSource): string[] {
  const undefs = undefsIn([term]).filter((one) => one.traits & traits);
  return undefs.map(({ args, width }) => (args.length > 0 ? `${args[0].id}` : `any ${width}`));
}

/** The fault for one guess at the source's undefs, with what the premises then say. */
function instanceOf({ fault, values }: Goal, premises: VaryingPremises, variant: number): Term {
  if (!(fault.traits & Trait.undef)) return fault;
  const targets = values ? termsOf(values[1]) : [fault];
  const guess = new Guess('undef', targets, variant);
  if (values && values[0].bits.width === values[1].bits.width) {
    guess.matchShapes(termsOf(values[0]));
    if (variant === 0) guess.solve(values[0].bits, values[1].bits);
  }
  const [made] = guess.apply([fault]);
  return made === FALSE ? made : and(made, ...premises.about(made, targets, variant));
}

/** The values that both sides store at one address, which a fixed choice may be made to match. */
function storedValues({ source, target }: Sides): [{ bits: Term }, { bits: Term }][] {
  return [...source.cx.memory.stored].flatMap(([address, bits]) => {
    const other = target.cx.memory.stored.get(address);
    return other ? [[{ bits }, { bits: other }] as [{ bits: Term }, { bits: Term }]] : [];
  });
}

export function maskOf({ name, width, args }: Term): Term {
  return unknown(`${name} mask`, width, args);
}

function withMasks(terms: readonly Term[]): Term[] {
  const replace = (term: Term, [input]: readonly Term[]): Term | undefined => {
    if (term.op !== 'choice' || !input) return undefined;
    const side = term.traits & Trait.ofSource ? Trait.ofSource : Trait.ofTarget;
    const free = node(
      'choice',
      term.width,
      [],
      nextChoiceNumber(),
      term.name,
      side | (isUndef(term) ? Trait.undef : 0),
    );
    return bitwise('bvxor', [input, bitwise('bvand', [maskOf(input), free])]);
  };
  return rewrite(terms, replace, Trait.draw);
}

function forAll(variables: readonly Term[], body: Term): Term {
  return variables.length === 0 || body.op === 'constant'
    ? body
    : node('forall', 0, [body, ...variables]);
}
