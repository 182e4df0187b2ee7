/**
 * A fault has to hold for every choice of the source's undefs, so it may be asked to hold for any
 * few of them. Each such choice gives an *instance* of it, which needs no quantifier.
 */
import { addTo } from '../../../core/support/lists';
import { undefsIn } from '../terms/choices';
import { and, not } from '../terms/logic';
import { FALSE, subterms, Trait, type Term } from '../terms/term';
import { termsOf } from '../values/lanes';
import type { Goal } from './goals';
import { Guess } from './guess';
import type { Model } from './model';

/** The premises that have undefs in them, by the inputs that those are draws of. */
export class VaryingPremises {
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
export function instanceOf(
  { fault, values }: Goal,
  premises: VaryingPremises,
  variant: number,
): Term {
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

const MAX_TRIES = 150;
const MAX_TERMS_TRIED = 20_000;

/**
 * An instance that does not hold in the model, from the variant `first` on. To add it to the
 * question is one round of counterexample-guided instantiation.
 */
export function instanceAgainst(
  model: Model,
  goal: Goal,
  premises: VaryingPremises,
  first: number,
): Term | undefined {
  const tries = Math.min(MAX_TRIES, MAX_TERMS_TRIED / subterms([goal.fault]).length);
  for (let variant = first; variant < first + tries; variant++) {
    const instance = instanceOf(goal, premises, variant);
    if (!model.holds(instance)) return instance;
  }
  return undefined;
}
