/** Where a question about a value is asked, and how far its answer may still look. */
import { Flag } from '../../ir/flags';
import type { Instruction } from '../../ir/instruction';
import { sizeInBits } from '../../ir/type-layout';
import { scalarType, type Type } from '../../ir/types';
import type { NoWrap } from '../../numeric/range-arithmetic';
import { spendFuel } from '../../support/fuel';
import type { DataLayout } from '../../target/data-layout';
import type { BranchIndex } from './branch-index';

export interface Query {
  readonly layout: DataLayout;
  /** The answer need only hold when this instruction runs, so it may rest on tests above it. */
  readonly at: Instruction | undefined;
  /** How many instructions lie between the value first asked about and this one. */
  readonly depth: number;
  /** With this, the answer may also rest on every branch that dominates `at`. */
  readonly branches?: BranchIndex | undefined;
  readonly ignoresAssumptions?: boolean | undefined;
}

/** Analyses follow operands only this far, which also takes them safely round a cycle. */
export const MAX_DEPTH = 6;

/** For facts that hold when `inst` runs. */
export function queryAt(inst: Instruction, branches?: BranchIndex): Query {
  return { layout: inst.fn.module.layout, at: inst, depth: 0, branches, ignoresAssumptions: false };
}

/** For facts that hold wherever the value is used. */
export function queryAnywhere(layout: DataLayout): Query {
  return { layout, at: undefined, depth: 0, branches: undefined, ignoresAssumptions: false };
}

/** For facts that follow from how the value is computed, and from no assumption or earlier use. */
export function queryByDefinition(layout: DataLayout): Query {
  return { ...queryAnywhere(layout), ignoresAssumptions: true };
}

/** For the questions that LLVM answers with no regard to dominating branches. */
export function withoutBranches(query: Query): Query {
  const { layout, at, depth, branches, ignoresAssumptions } = query;
  return { layout, at, depth, branches: branches?.emptied, ignoresAssumptions };
}

/** For a question about an operand. */
export function deeper({ layout, at, depth, branches, ignoresAssumptions }: Query): Query {
  spendFuel();
  return { layout, at, depth: depth + 1, branches, ignoresAssumptions };
}

/** The same question, asked at another place. */
export function movedTo(query: Query, at: Instruction | undefined): Query {
  const { layout, depth, branches, ignoresAssumptions } = query;
  return { layout, at, depth, branches, ignoresAssumptions };
}

/** The same question, with more or less of the search left to it. */
export function atDepth({ layout, at, branches, ignoresAssumptions }: Query, depth: number): Query {
  return { layout, at, depth, branches, ignoresAssumptions };
}

/** For a question about what a phi takes on the edge after `exit`. It looks one step back. */
export function alongEdge(
  { layout, depth, branches, ignoresAssumptions }: Query,
  exit: Instruction | undefined,
): Query {
  spendFuel();
  return {
    layout,
    at: exit,
    depth: Math.max(depth + 1, MAX_DEPTH - 1),
    branches,
    ignoresAssumptions,
  };
}

/** The width of an integer, float or pointer, or of one in a vector. */
export function laneWidth(type: Type, { layout }: Query): number {
  const scalar = scalarType(type);
  return scalar.kind === 'integer' ? scalar.width : Number(sizeInBits(layout, scalar));
}

export function noWrapOf(flags: number): NoWrap {
  return { unsigned: (flags & Flag.nuw) !== 0, signed: (flags & Flag.nsw) !== 0 };
}
