/** The choices that the source makes once: a frozen value, the bits of a NaN, the sign of a zero. */
import { choicesIn, isUndef } from '../terms/choices';
import { allOf, anyOf } from '../terms/logic';
import { constant, Trait, type Term } from '../terms/term';
import { laneOf, termsOf } from '../values/lanes';
import type { Goal } from './goals';
import { Guess } from './guess';
import type { Sides } from './sides';

export interface Question {
  readonly goals: readonly Goal[];
  readonly premises: readonly Term[];
}

/** A question with the fixed choices of the source made. With none, its lists are the same ones. */
export interface Guessed extends Question {
  readonly guess: Guess;
}

function termsIn({ goals, premises }: Question): Term[] {
  const values = goals.flatMap((goal) => goal.values?.flatMap(termsOf) ?? []);
  return [...values, ...goals.map(({ fault }) => fault), ...premises];
}

function fixedChoicesIn(terms: readonly Term[]): Term[] {
  return choicesIn(terms, Trait.ofSource).filter(
    (one) => one.traits & Trait.ofSource && !isUndef(one),
  );
}

/** `given` has the choices that are not left to the guess. */
export function guessFixed(
  sides: Sides,
  question: Question,
  given: ReadonlyMap<Term, Term> = new Map(),
): Guessed {
  const terms = termsIn(question);
  if (fixedChoicesIn(terms).length === 0) return { ...question, guess: new Guess('fixed', []) };
  const guess = new Guess('fixed', terms);
  for (const [choice, value] of given) guess.unify(choice, value);
  const observed = question.goals.flatMap(({ values }): [Term, Term][] =>
    values?.[0].bits.width === values?.[1].bits.width && values
      ? [[values[0].bits, values[1].bits]]
      : [],
  );
  const stored = storedValues(sides);
  for (const [ours, theirs] of [...stored, ...observed])
    if (ours.shape === theirs.shape) guess.unify(ours, theirs);
  for (const [ours, theirs] of [...observed, ...stored]) guess.matchNans(ours, theirs);
  guess.matchShapes(terms);
  for (const [ours, theirs] of [...observed, ...stored]) guess.solve(ours, theirs);

  const made = new Map(guess.apply(terms).map((term, at) => [terms[at], term]));
  const of = (term: Term): Term => made.get(term) ?? term;
  const goals = question.goals.map((goal): Goal => {
    const [ours, theirs] = goal.values ?? [];
    const values = ours && theirs && ([laneOf(termsOf(ours).map(of)), theirs] as const);
    return { ...goal, fault: of(goal.fault), values };
  });
  return { goals, premises: question.premises.map(of), guess };
}

/** The values that both sides store at one address, which a fixed choice may be made to match. */
function storedValues({ source, target }: Sides): [Term, Term][] {
  return [...source.cx.memory.stored].flatMap(([address, bits]): [Term, Term][] => {
    const other = target.cx.memory.stored.get(address);
    return other?.width === bits.width ? [[bits, other]] : [];
  });
}

const MAX_SWITCHES = 4;

/**
 * That the target is wrong however the source sets its choices of one bit, if those are few. They
 * then depend on all else, which they must not where there is an undef or a probe.
 */
export function faultForAllSwitches(sides: Sides, question: Question): Term | undefined {
  const terms = termsIn(question);
  if (terms.some(({ traits }) => traits & (Trait.undef | Trait.probe))) return undefined;
  const switches = fixedChoicesIn(terms).filter(({ width }) => width === 1);
  if (switches.length === 0 || switches.length > MAX_SWITCHES) return undefined;
  const faults = Array.from({ length: 2 ** switches.length }, (_, setting) => {
    const given = new Map(switches.map((one, at) => [one, constant(setting >> at, 1)]));
    const { goals, premises } = guessFixed(sides, question, given);
    return allOf([...premises, anyOf(goals.map(({ fault }) => fault))]);
  });
  return allOf(faults);
}
