/** What attributes leave of the things that an unknown function might do. Plain data. */
import type { AttributeList } from '../../core/ir/attributes';
import {
  Access,
  accessTo,
  declaredEffects,
  type MemoryEffects,
  type MemoryLocationKind,
} from '../../core/ir/memory-effects';
import { NO_TERMS, termsOf, type Terms } from '../loans';
import { vowsOf } from '../vows';

export interface Contract {
  readonly effects: MemoryEffects;
  /** The bits of `Vow`. */
  readonly vows: number;
  /** Whether it returns memory that nothing else points to. */
  readonly allocates: boolean;
  readonly parameters: readonly Terms[];
}

/** The name, in a world, of all functions that are reached only through a pointer. */
export const UNKNOWN_CALLEE = '*';

const known = new WeakMap<AttributeList, Contract>();

export function contractOf(attributes: AttributeList): Contract {
  let contract = known.get(attributes);
  if (!contract) {
    contract = {
      effects: declaredEffects(attributes.fn),
      vows: vowsOf(attributes.fn),
      allocates: attributes.result.has('noalias'),
      parameters: Array.from(attributes.parameters, (_, at) => termsOf([attributes.parameter(at)])),
    };
    known.set(attributes, contract);
  }
  return contract;
}

export function termsAt({ parameters }: Contract, index: number): Terms {
  return parameters[index] ?? NO_TERMS;
}

/** The contract of a function that keeps to both. */
export function stricter(a: Contract, b: Contract): Contract {
  const length = Math.max(a.parameters.length, b.parameters.length);
  return {
    effects: a.effects & b.effects,
    vows: a.vows | b.vows,
    allocates: a.allocates || b.allocates,
    parameters: Array.from({ length }, (_, at) => stricterTerms(termsAt(a, at), termsAt(b, at))),
  };
}

function stricterTerms(a: Terms, b: Terms): Terms {
  if (a === NO_TERMS || b === NO_TERMS) return a === NO_TERMS ? b : a;
  return {
    access: a.access & b.access,
    captures: a.captures & b.captures,
    capturesByReturning: a.capturesByReturning & b.capturesByReturning,
    isNoAlias: a.isNoAlias || b.isNoAlias,
    isNoFree: a.isNoFree || b.isNoFree,
    isReturned: a.isReturned || b.isReturned,
    isDeadOnReturn: a.isDeadOnReturn || b.isDeadOnReturn,
    isDeadOnUnwind: a.isDeadOnUnwind || b.isDeadOnUnwind,
    initializes: a.initializes.length > 0 ? a.initializes : b.initializes,
  };
}

/** The bits of `Access` that it has through one argument. */
export function accessThrough(contract: Contract, index: number): number {
  return termsAt(contract, index).access & accessTo(contract.effects, 'argmem');
}

/** Where a function can keep something from one call to the next. */
export const STATE: readonly MemoryLocationKind[] = ['inaccessiblemem', 'other'];

export function accessToState({ effects }: Contract): number {
  return STATE.reduce<number>((all, location) => all | accessTo(effects, location), Access.none);
}
