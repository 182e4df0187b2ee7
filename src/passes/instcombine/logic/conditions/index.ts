/**
 * Two comparisons that are joined by "and" or "or" can often be said as one.
 *
 *   (x >u 3) & (x <u 8)     =>     (x + -4) <u 4
 *
 * Each idea is written for "and". By De Morgan's law it serves for "or" too, with both comparisons
 * and the result inverted.
 */
import type { Instruction } from '../../../../core/ir/instruction';
import { plainOperation, type Operation, type Operator } from '../../../../core/ir/operation';
import { applyRule } from '../../../../core/rules/apply';
import { why } from '../../../reason';
import { citedRule } from '../../../shared/rule-reasons';
import { combine, flatten, restrictedTo, type Combines } from '../../combine';
import type { Combiner } from '../../combiner';
import { normalExponent } from '../../floats/bits';
import { floatTests } from '../../floats/comparisons/junctions';
import { IDIOMS, NEXT_TO_EQUALITY, knownEqualToConstant, signedTruncation } from './idioms';
import { joined, junctionOf, settled, type Junction, type Merge, type Merged } from './junction';
import { maskedTests } from './masked-tests';
import { adjacentParts } from './parts';
import { ranges } from './ranges';
import { sameOperands } from './same-operands';

/** In the order of trial. The left side of a formula is an `&`, `|`, `&&` or `||`. */
const MERGES: readonly ({ merge: Merge } | { formulas: Combines })[] = [
  { merge: maskedTests },
  { merge: sameOperands },
  { merge: floatTests },
  { merge: normalExponent },
  { formulas: NEXT_TO_EQUALITY },
  { merge: knownEqualToConstant },
  { merge: signedTruncation },
  { formulas: IDIOMS },
  { merge: ranges },
  { merge: adjacentParts },
];

/** Conditions of any other kind merge with nothing. */
const TESTS = new Set(['icmp', 'fcmp', 'trunc', 'xor', 'call', 'extractvalue']);

function mayMerge({ left, right }: Junction): boolean {
  return [left, right].every((side) => side.kind === 'instruction' && TESTS.has(side.opcode));
}

export function mergeConditions(operators: readonly ('and' | 'or' | 'select')[]): Combines {
  return MERGES.map((entry) =>
    'formulas' in entry
      ? restrictedTo(operators, entry.formulas)
      : asCombine(operators, entry.merge),
  );
}

function asCombine(operators: readonly Operator[], merge: Merge): Combines {
  return combine(operators, (inst, cx) => {
    const junction = junctionOf(inst);
    const merged = junction && mayMerge(junction) ? merge(junction, cx) : undefined;
    if (!junction || !merged) return false;
    const reason = why`Merged ${junction.left} and ${junction.right} in ${inst}: ${merged.because}`;
    return cx.replace(inst, reason, merged.make);
  });
}

function operationFor(junction: Junction): Operation {
  const { isAnd, isLogical, left, right } = junction;
  if (!isLogical) return plainOperation(isAnd ? 'and' : 'or', left.type, [left, right]);
  const arms = isAnd ? [right, settled(junction)] : [settled(junction), right];
  return plainOperation('select', left.type, [left, ...arms]);
}

/** For a junction that could stand where `inst` does. */
function firstMerge(junction: Junction, inst: Instruction, cx: Combiner): Merged | undefined {
  if (!mayMerge(junction)) return undefined;
  const operation = operationFor(junction);
  for (const entry of MERGES) {
    if ('merge' in entry) {
      const merged = entry.merge(junction, cx);
      if (merged) return merged;
      continue;
    }
    for (const { rule, operators, mayFit } of flatten(entry.formulas)) {
      if (!rule || !operators.includes(operation.opcode) || mayFit?.(operation) === false) continue;
      const application = applyRule(rule(), inst, { operation, query: cx.query });
      if (application)
        return {
          because: citedRule(rule(), application),
          make: (builder) => application.build(builder),
        };
    }
  }
  return undefined;
}

/** In `a & (b & c)`, it may be `a` and `b`, or `a` and `c`, that merge. */
export const MERGE_ACROSS_CHAIN = combine(['and', 'or'], (inst, cx) => {
  const outer = junctionOf(inst);
  if (!outer) return false;
  for (const [single, chain] of [
    [outer.left, outer.right],
    [outer.right, outer.left],
  ]) {
    const inner = chain.hasOneUse ? junctionOf(chain) : undefined;
    if (inner?.isAnd !== outer.isAnd) continue;
    for (const side of ['left', 'right'] as const) {
      const merged = firstMerge({ ...outer, left: single, right: inner[side] }, inst, cx);
      if (!merged) continue;
      const reason = why`Regrouped ${inst} to merge ${single} and ${inner[side]}: ${merged.because}`;
      return cx.replace(inst, reason, (builder) =>
        joined(builder, { ...inner, [side]: merged.make(builder) }),
      );
    }
  }
  return false;
});
