/**
 * The conditional branches of a function, by the values that they test. Below `br (x <u 8)`, on the
 * true side, `x` has only three bits. A pass that keeps an index hands it on in its queries.
 */
import { is, isCompare, type Branch, type Instruction } from '../../ir/instruction';
import { isConstant, type Value } from '../../ir/values';
import { complementedValue, logicalOperands } from '../../pattern/match';
import { dominatorTree } from '../dominators';

/** A condition, and the value that it is known to have. */
export interface Fact {
  readonly condition: Value;
  readonly holds: boolean;
}

const NO_FACTS: readonly Fact[] = [];

export class BranchIndex {
  /** `given` is a further fact, which holds at one place only. */
  constructor(
    private readonly branches = new Map<Value, Set<Branch>>(),
    private readonly given?: Fact & { readonly at: Instruction; readonly tested: readonly Value[] },
  ) {}

  /** For a question about an arm of a select, which matters only if the condition chooses it. */
  assuming(fact: Fact, at: Instruction): BranchIndex {
    return new BranchIndex(this.branches, { ...fact, at, tested: testedValues(fact.condition) });
  }

  /** An entry is only a hint of where to look, so it does no harm if the branch changes later. */
  add(branch: Branch): void {
    for (const value of branch.condition ? testedValues(branch.condition) : []) {
      this.branches.set(value, (this.branches.get(value) ?? new Set()).add(branch));
    }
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
    for (const { parent, condition, successors } of branches) {
      if (!parent || !condition || !tree.dominates(parent, at.block)) continue;
      const taken = successors.findIndex((next) => tree.edgeDominates(parent, next, at.block));
      if (taken >= 0) facts.push({ condition, holds: taken === 0 });
    }
    return facts;
  }
}

/** What the tests in a condition are made on, and one step further: `x` in `(x & 1) == 0`. */
export function testedValues(condition: Value): Value[] {
  const tested: Value[] = [];
  const parts = new Set([condition]);
  for (const part of parts) {
    const inner = logicalOperands(part, 'and') ??
      logicalOperands(part, 'or') ?? [complementedValue(part)];
    for (const next of inner) if (next) parts.add(next);
    if (part.kind !== 'instruction' || inner[0]) continue;
    if (!isCompare(part) && !is(part, 'trunc') && !(is(part, 'call') && part.intrinsic)) continue;
    for (const side of part.operands) {
      tested.push(side);
      if (side.kind === 'instruction' && side.opcode !== 'phi') tested.push(...side.operands);
    }
  }
  return tested.filter((value) => !isConstant(value));
}
