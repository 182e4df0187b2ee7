/**
 * The known bits that have been worked out since a function's last edit. The rules that are tried
 * on an instruction, and on those that follow it, ask about the same few values again and again.
 */
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { KnownBits } from '../../numeric/known-bits';
import { AnalysisCache } from '../manager';
import { hasAssumptions } from './assumptions';
import type { BranchIndex } from './branch-index';
import type { Query } from './query';

/** For one value at one place, by the depth of the query. */
type Answers = (KnownBits | undefined)[];
type Place = Instruction | BasicBlock | undefined;

export class KnownBitsCache {
  /** What all the entries of a phi agree on. That is the same at any place and depth. */
  readonly ofEntries = new Map<Instruction, KnownBits>();
  private readonly byPlace = new Map<Place, Map<Instruction, Answers>>();
  /** Without assumptions, the same facts are in force all through a block. */
  private readonly goesByBlock: boolean;

  constructor(
    fn: IRFunction,
    readonly branches: BranchIndex | undefined,
    readonly revision: number | undefined,
  ) {
    this.goesByBlock = !hasAssumptions(fn);
  }

  answersAbout(value: Instruction, at: Instruction | undefined): Answers {
    const place = this.goesByBlock ? at?.parent : at;
    let known = this.byPlace.get(place);
    if (!known) this.byPlace.set(place, (known = new Map()));
    let answers = known.get(value);
    if (!answers) known.set(value, (answers = []));
    return answers;
  }
}

/** A pass may ask both with its index of branches and without. */
const WITH_BRANCHES = new AnalysisCache<KnownBitsCache>('function');
const WITHOUT_BRANCHES = new AnalysisCache<KnownBitsCache>('function');

/** Nothing for a query of a rare kind, or about what is not yet in a function. */
export function cacheFor(value: Instruction, query: Query): KnownBitsCache | undefined {
  const { at, branches } = query;
  const fn = value.parent?.parent;
  if (!fn?.parent || query.ignoresAssumptions || branches?.hasGivenFact) return undefined;
  if (at && at.parent?.parent !== fn) return undefined;
  const caches = branches?.knowsBranches ? WITH_BRANCHES : WITHOUT_BRANCHES;
  const cache = caches.get(fn);
  if (cache && cache.branches === branches && cache.revision === branches?.revision) return cache;
  return caches.put(fn, new KnownBitsCache(fn, branches, branches?.revision));
}
