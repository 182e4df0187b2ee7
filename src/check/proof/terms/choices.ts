/**
 * What a side is free to pick. An *undef* choice is made anew at each use of its value. The others
 * are *fixed*: made once, as by a `freeze`.
 *
 * An input that may be undef stands for a set of values. Its plain term is one member of that set,
 * and a *draw* is any member: a choice whose argument is the plain term.
 */
import { rewrite } from './rewrite';
import { constant, nextChoiceNumber, node, subterms, Trait, type Term } from './term';

export type Side = 'source' | 'target';

/** `nan` is the bits of a NaN, `sign` flips a zero under `nsz`, and `option` is one of two ways. */
type ChoiceKind = 'undef' | 'frozen' | 'nan' | 'sign' | 'option';

function traitOf(side: Side): number {
  return side === 'source' ? Trait.ofSource : Trait.ofTarget;
}

export function choice(side: Side, kind: ChoiceKind, width: number): Term {
  const traits = traitOf(side) | (kind === 'undef' ? Trait.undef : 0);
  return node('choice', width, [], nextChoiceNumber(), kind, traits);
}

export function draw(side: Side, input: Term): Term {
  const traits = traitOf(side) | Trait.undef | Trait.draw;
  return node('choice', input.width, [input], nextChoiceNumber(), 'undef', traits);
}

export function isUndef(term: Term): boolean {
  return term.op === 'choice' && term.name === 'undef';
}

export function choicesIn(terms: readonly Term[], traits: number): Term[] {
  return subterms(terms, traits).filter(({ op }) => op === 'choice');
}

export function undefsIn(terms: readonly Term[]): Term[] {
  return choicesIn(terms, Trait.undef).filter(isUndef);
}

/** One value that the choice can always have. */
export function plainValueOf({ width }: Term, args: readonly Term[]): Term {
  return args[0] ?? constant(0, width);
}

/** The terms with each undef choice at its plain value. */
export function settle(terms: readonly Term[]): Term[] {
  return rewrite(
    terms,
    (term, args) => (isUndef(term) ? plainValueOf(term, args) : undefined),
    Trait.undef,
  );
}

/** The terms with a new choice of this kind for each undef one that `picks` accepts. */
export function renew(
  terms: readonly Term[],
  kind: 'undef' | 'frozen',
  picks: (undef: Term) => boolean = () => true,
): Term[] {
  const replace = (term: Term, args: readonly Term[]): Term | undefined => {
    if (!isUndef(term) || !picks(term)) return undefined;
    const traits = kind === 'undef' ? term.traits : term.traits & ~Trait.undef;
    return node('choice', term.width, args, nextChoiceNumber(), kind, traits);
  };
  return rewrite(terms, replace, Trait.undef);
}
