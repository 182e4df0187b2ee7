/**
 * The question as it really is, with quantifiers. Undef is here a mask of bits in each input. The
 * source's fixed choices come before the target's undefs and the probes, and its undefs after.
 */
import { NoProof } from '../no-proof';
import { bitwise } from '../terms/bits';
import { choicesIn, isUndef } from '../terms/choices';
import { isCostly } from '../terms/lemmas';
import { and, anyOf, not } from '../terms/logic';
import { rewrite } from '../terms/rewrite';
import { nextChoiceNumber, node, subterms, Trait, unknown, type Term } from '../terms/term';

const MAX_TERMS = 3000;

/** That whatever the source chooses, the premise holds and so does one of the faults. */
export function quantifiedFault(faults: readonly Term[], premise: Term): Term {
  const terms = withMasks([premise, ...faults]);
  const parts = subterms(terms);
  if (parts.length > MAX_TERMS || parts.some(isTooCostly)) {
    throw new NoProof('no way was found for the source to match the choices of the target');
  }
  const [always, ...cases] = terms.map((term) =>
    forAll(choicesOfSource(term).filter(isUndef), term),
  );
  const fault = anyOf(cases);
  const fixed = choicesOfSource(and(always, fault)).filter((one) => !isUndef(one));
  if (fixed.length === 0) return and(always, fault);
  const late = subterms([fault], Trait.ofTarget | Trait.probe).filter(comesLate);
  return forAll(fixed, and(always, not(forAll(late, not(fault)))));
}

function isTooCostly(term: Term): boolean {
  return isCostly(term) && term.args[0].width > (term.op === 'float' ? 16 : 8);
}

function choicesOfSource(term: Term): Term[] {
  return choicesIn([term], Trait.ofSource).filter(({ traits }) => traits & Trait.ofSource);
}

/** Whether it is picked only after the source has made its fixed choices. */
function comesLate(term: Term): boolean {
  const { op, args, traits } = term;
  if (isUndef(term)) return !(traits & Trait.ofSource);
  return op === 'unknown' && args.length === 0 && (traits & Trait.probe) !== 0;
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
