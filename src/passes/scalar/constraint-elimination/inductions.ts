/**
 * What is known of a loop's counter. `i != n` alone is no inequality. But if `i` starts at or below
 * `n`, and its steps cannot jump over `n`, then `start <= i < n` inside the loop.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { isAffine, signedConstant } from '../../../core/analysis/scalar-evolution/expressions';
import { directionOf, stepOf } from '../../../core/analysis/scalar-evolution/recurrences';
import { canSubtract } from '../../../core/analysis/scalar-evolution/sums';
import type { Comparison } from '../../../core/analysis/values/comparison';
import type { BasicBlock } from '../../../core/ir/block';
import { is, type Phi } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import type { BlockFact } from './facts';

/** A loop whose header leaves it when `counter == limit`, and otherwise goes on to `body`. */
interface CountedLoop {
  readonly counter: Phi;
  readonly start: Value;
  readonly limit: Value;
  readonly body: BasicBlock;
}

const SIGNS = ['u', 's'] as const;

function asCounted(loop: Loop): CountedLoop | undefined {
  const { header, entrances } = loop;
  const { terminator } = header;
  const test = isConditional(terminator) ? terminator.condition : undefined;
  if (!is(test, 'icmp') || !isEqualityPredicate(test.details.predicate)) return undefined;
  const [counter, limit] = is(test.left, 'phi') ? test.operands : test.operands.reverse();
  if (!is(counter, 'phi') || counter.block !== header || counter.operandCount !== 2)
    return undefined;
  const body = header.successors[test.details.predicate === 'ne' ? 0 : 1];
  if (!loop.has(body) || !loop.isExiting(header) || body === header || entrances.length !== 1)
    return undefined;
  return { counter, start: counter.valueFrom(entrances[0]), limit, body };
}

export function factsOfCounter(loop: Loop, se: ScalarEvolution): BlockFact[] {
  const counted = asCounted(loop);
  const recurrence = counted && se.has(counted.counter) && se.of(counted.counter);
  if (!counted || !recurrence || !isAffine(recurrence, loop)) return [];
  const { counter, start, limit, body } = counted;
  const facts: BlockFact[] = [];
  const origin = why`${counter} counts from ${start} to ${limit}`;
  const add = (block: BasicBlock, claim: Comparison, precondition?: Comparison): void => {
    facts.push({ block, fact: { ...claim, origin, precondition } });
  };
  const ordered = (sign: 'u' | 's', order: 'lt' | 'le', left: Value, right: Value): Comparison => ({
    predicate: `${sign}${order}`,
    left,
    right,
  });
  const rising = SIGNS.filter((sign) => directionOf(se, recurrence, sign === 's') === 'rises');
  for (const sign of rising) add(body, ordered(sign, 'le', start, counter));

  const step = signedConstant(stepOf(se, recurrence));
  if (step === undefined || !loop.isInvariant(limit)) return facts;
  if (step === -1n) {
    for (const sign of SIGNS)
      add(body, ordered(sign, 'le', counter, start), ordered(sign, 'le', limit, start));
    for (const sign of SIGNS)
      add(body, ordered(sign, 'lt', limit, counter), ordered(sign, 'le', limit, start));
  }
  if (step <= 0n || (step > 1n && !isReachedExactly(counted, step, se))) return facts;
  const startsBelow = (sign: 'u' | 's'): Comparison => ordered(sign, 'le', start, limit);
  for (const sign of SIGNS) {
    if (!rising.includes(sign)) add(body, ordered(sign, 'le', start, counter), startsBelow(sign));
  }
  for (const sign of SIGNS.toReversed())
    add(body, ordered(sign, 'lt', counter, limit), startsBelow(sign));
  for (const exit of loop.exits.filter((block) => se.dominators.dominates(loop.header, block))) {
    add(exit, ordered('u', 'le', counter, limit), startsBelow('u'));
  }
  return facts;
}

function isReachedExactly(
  { start, limit }: CountedLoop,
  step: bigint,
  se: ScalarEvolution,
): boolean {
  const [first, last] = [se.of(start), se.of(limit)];
  return canSubtract(last, first) && se.multipleOf(se.minus(last, first)) % step === 0n;
}
