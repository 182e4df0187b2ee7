/** A switch, or a branch on `x == 5`, seen alike: as a choice of block by the value of `x`. */
import { isConditional, type ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { constantInt, type ConstantInt } from '../../../../core/ir/constants';
import { Flag } from '../../../../core/ir/flags';
import {
  is,
  type Instruction,
  type Switch,
  type SwitchCase,
} from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { pointerSizedType } from '../../../../core/ir/type-layout';
import { addressSpaceOf } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { weightsOf, type Weights } from '../../../../core/transform/branch-weights';
import { caseValueOf } from '../../../../core/transform/switch-cases';

export interface Dispatch {
  readonly terminator: ConditionalBranch | Switch;
  readonly subject: Value;
  readonly cases: readonly SwitchCase[];
  readonly defaultBlock: BasicBlock;
  /** The default's first, then those of the cases. */
  readonly weights: Weights | undefined;
}

/** Merging copies a switch into each predecessor, so edges in times edges out are limited. */
const MAX_COPIED_EDGES = 128;

export function dispatchOf(terminator: Instruction): Dispatch | undefined {
  if (is(terminator, 'switch')) {
    const allowed = Math.floor(MAX_COPIED_EDGES / (terminator.keys.length + 1));
    if (allowed === 0 || terminator.block.predecessors.length >= allowed) return undefined;
    const { cases, defaultBlock, condition } = terminator;
    return {
      terminator,
      subject: withoutCast(condition),
      cases,
      defaultBlock,
      weights: weightsOf(terminator),
    };
  }
  if (!isConditional(terminator) || !terminator.condition.hasOneUse) return undefined;
  const test = equalityTest(terminator.condition);
  if (!test) return undefined;
  const inOrder = <Item>(pair: readonly Item[]): readonly Item[] =>
    test.isEqual ? pair.toReversed() : pair;
  const [defaultBlock, block] = inOrder(terminator.successors);
  const weights = weightsOf(terminator);
  return {
    terminator,
    subject: withoutCast(test.subject),
    cases: [{ value: test.value, block }],
    defaultBlock,
    weights: weights && inOrder(weights),
  };
}

interface EqualityTest {
  readonly subject: Value;
  readonly value: ConstantInt;
  readonly isEqual: boolean;
}

function equalityTest(condition: Value): EqualityTest | undefined {
  if (
    is(condition, 'trunc') &&
    condition.has(Flag.nuw) &&
    condition.value.type.kind === 'integer'
  ) {
    return {
      subject: condition.value,
      value: constantInt(condition.value.type, 0),
      isEqual: false,
    };
  }
  if (!is(condition, 'icmp') || !isEqualityPredicate(condition.details.predicate)) return undefined;
  const value = caseValueOf(condition.right, condition.fn.module);
  return value && { subject: condition.left, value, isEqual: condition.details.predicate === 'eq' };
}

/** The pointer, if the value is all the bits of one. */
function withoutCast(value: Value): Value {
  if (!is(value, 'ptrtoint')) return value;
  const { layout } = value.fn.module;
  const { type } = value.value;
  const isPlain = !layout.nonIntegralSpaces.includes(addressSpaceOf(type));
  return isPlain && value.type === pointerSizedType(layout, type) ? value.value : value;
}
