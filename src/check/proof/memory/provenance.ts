/**
 * What a pointer is based on. A provenance is a tree of `ite` whose leaves are the numbers of
 * origins, so that it passes through phis and memory like any term, and can still be taken apart
 * when the pointer is used. A byte that outside code wrote has an `unknown` for its leaf.
 */
import { leavesFirst } from '../../../core/support/leaves-first';
import type { Loan } from '../execution/frames';
import { RanOut } from '../no-proof';
import { ite } from '../terms/logic';
import { constant, truth, type Term } from '../terms/term';
import type { Region } from './regions';

export interface Origin {
  /** Tells objects apart. */
  readonly object: Term;
  readonly region: Region;
  /** For an object that is not known by name. */
  readonly foreign?: Foreign;
  /** For the result of `llvm.stacksave`, how many objects had been made by then. */
  readonly stackMark?: number;
  /** The parameters that the pointer has been passed through. */
  readonly loans: readonly Loan[];
}

/** A pointer from the outside. Its object's bounds and rights are unknown functions of `args`. */
export interface Foreign {
  readonly name: string;
  readonly args: readonly Term[];
  /** The address that it came with. */
  readonly anchor: Term;
  readonly space: number;
  /** Whether it was there before the function began. If not, it may be one that escaped. */
  readonly isInput: boolean;
  /** The regions that had escaped by the time it came. */
  readonly reaches: readonly Region[];
}

export interface Alternative {
  readonly when: Term;
  readonly origin: Origin;
}

export const PROVENANCE_WIDTH = 24;
const MAX_ALTERNATIVES = 128;

/** That of the bytes of a number. */
export function noProvenance(): Term {
  return constant(0, PROVENANCE_WIDTH);
}

export function nullProvenance(): Term {
  return constant(1, PROVENANCE_WIDTH);
}

function nodesOf(tree: Term): Term[] {
  return tree.op === 'ite'
    ? leavesFirst([tree], ({ op, args }) => (op === 'ite' ? args.slice(1) : []))
    : [tree];
}

function leavesOf(tree: Term): Term[] {
  return nodesOf(tree).filter(({ op }) => op !== 'ite');
}

export function mapLeaves(tree: Term, change: (leaf: Term) => Term): Term {
  if (tree.op !== 'ite') return change(tree);
  const results = new Map<Term, Term>();
  for (const term of nodesOf(tree)) {
    const [a, b] = term.args.slice(1).map((arm) => results.get(arm) ?? arm);
    results.set(term, term.op === 'ite' ? ite(term.args[0], a, b) : change(term));
  }
  return results.get(tree) ?? tree;
}

/** The origins of one side. */
export class Origins {
  private readonly all: Origin[];
  private readonly byKey = new Map<string, Term>();

  constructor(nullOrigin: Origin) {
    this.all = [nullOrigin, nullOrigin];
  }

  get foreign(): Origin[] {
    return this.all.filter(({ foreign, loans }) => foreign && loans.length === 0);
  }

  add(origin: Origin): Term {
    return constant(this.all.push(origin) - 1, PROVENANCE_WIDTH);
  }

  /** One origin for each key. */
  keyed(key: string, make: () => Origin): Term {
    let leaf = this.byKey.get(key);
    if (!leaf) this.byKey.set(key, (leaf = this.add(make())));
    return leaf;
  }

  at(leaf: Term): Origin {
    return this.all[Number(leaf.value)];
  }

  /** Those of the bytes of a number, and of bytes from the outside, are left out. */
  within(tree: Term): Origin[] {
    return leavesOf(tree).flatMap((leaf) =>
      leaf.op === 'constant' && leaf.value > 1n ? this.at(leaf) : [],
    );
  }

  alternatives(provenance: Term): Alternative[] {
    const leaves = leavesOf(provenance);
    if (leaves.length > MAX_ALTERNATIVES)
      throw new RanOut('a pointer may point to too many objects');
    return leaves.map((leaf) => {
      return {
        when: mapLeaves(provenance, (other) => truth(other === leaf)),
        origin: this.at(leaf),
      };
    });
  }

  /** A fact about the pointer, from that fact about each origin that it may have. */
  map(provenance: Term, fact: (origin: Origin) => Term): Term {
    return mapLeaves(provenance, (leaf) => fact(this.at(leaf)));
  }
}
