/**
 * The conditional branches of a function, by the values that they test. Below `br (x <u 8)`, on the
 * true side, `x` has only three bits. A pass that keeps an index hands it on in its queries.
 */
import { type Branch, type Instruction } from '../../ir/instruction';
import { type Value } from '../../ir/values';
import { dominatorTree } from '../dominators';
import { AssumptionIndex } from './assumption-index';
import { testedValues } from './tested-values';

/** A condition, and the value that it is known to have. */
export interface Fact {
  readonly condition: Value;
  readonly holds: boolean;
}

const NO_FACTS: readonly Fact[] = [];

export class BranchIndex {
  private empty: BranchIndex | undefined;
  private additions = 0;

  /** `given` is a further fact, which holds at one place only. */
  constructor(
    readonly assumptions?: AssumptionIndex,
    private readonly branches = new Map<Value, Set<Branch>>(),
    private readonly given?: Fact & { readonly at: Instruction; readonly tested: readonly Value[] },
  ) {}

  /** For a question about an arm of a select, which matters only if the condition chooses it. */
  assuming(fact: Fact, at: Instruction): BranchIndex {
    const given = { ...fact, at, tested: testedValues(fact.condition) };
    return new BranchIndex(this.assumptions, this.branches, given);
  }

  /** The same assumptions, and no branch. */
  get emptied(): BranchIndex {
    return (this.empty ??= new BranchIndex(this.assumptions));
  }

  get knowsBranches(): boolean {
    return this.branches.size > 0;
  }

  get hasGivenFact(): boolean {
    return this.given !== undefined;
  }

  /** Goes up whenever this index, or that of the assumptions, learns something. */
  get revision(): number {
    return this.additions + (this.assumptions?.additions ?? 0);
  }

  /** An entry is only a hint of where to look, so it does no harm if the branch changes later. */
  add(branch: Branch): void {
    for (const value of branch.condition ? testedValues(branch.condition) : []) {
      const known = this.branches.get(value) ?? new Set();
      if (known.has(branch)) continue;
      this.branches.set(value, known.add(branch));
      this.additions++;
    }
  }

  maySpeakOf(value: Value): boolean {
    return this.hasGivenFact || this.branches.has(value);
  }

  /** The conditions that may speak of `value`, on the edges that every path to `at` takes. */
  factsAt(value: Value, at: Instruction): readonly Fact[] {
    const { given } = this;
    const facts = this.dominatingFacts(value, at);
    return given?.at === at && given.tested.includes(value) ? [...facts, given] : facts;
  }

  private dominatingFacts(value: Value, at: Instruction): readonly Fact[] {
    const branches = this.branches.get(value);
    if (!branches || !at.parent) return NO_FACTS;
    const tree = dominatorTree(at.fn);
    if (!tree.isReachable(at.block)) return NO_FACTS;
    const facts: Fact[] = [];
    for (const branch of branches) {
      const { parent, condition } = branch;
      if (!parent || !condition || !tree.dominates(parent, at.block)) continue;
      const taken = branch.successors.findIndex((next) =>
        tree.edgeDominates(parent, next, at.block),
      );
      if (taken >= 0) facts.push({ condition, holds: taken === 0 });
    }
    return facts;
  }
}
