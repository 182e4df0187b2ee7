/** Sorts the terms of one expression by rank, shortens the list, and writes it back. */
import { replaceAllUses, setDebugLocation } from '../../../core/ir/edit';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import { literalOfType } from '../../../core/pattern/literals';
import type { Value } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { extractCommonFactor, squareRepeatedly } from './factors';
import { familyOf, isFloat, onlyUser } from './forms';
import type { State } from './state';
import { cancelOpposites, foldConstants, mergeRepeats, type Improvement } from './terms';
import { isWrittenAs, readTree, writeTree } from './tree';
import { mergeMasks } from './xor-masks';

const IMPROVERS = [
  foldConstants,
  mergeRepeats,
  cancelOpposites,
  mergeMasks,
  extractCommonFactor,
  squareRepeatedly,
];

function findImprovement(
  root: BinaryInstruction,
  terms: readonly Value[],
  state: State,
): Improvement | undefined {
  spendFuel();
  for (const improver of terms.length > 1 ? IMPROVERS : []) {
    const improvement = improver(root, terms, state);
    if (improvement) return improvement;
  }
  return undefined;
}

export function regroup(root: BinaryInstruction, state: State): void {
  const { cx, ranks, pairs } = state;
  const tree = readTree(root, state);
  let terms = tree.terms.toSorted((a, b) => ranks.of(b) - ranks.of(a));
  const arranged = (): Value[] => {
    const ordered = withMinusOneOutside(root, terms);
    return pairs.withSharedPairLast(root, ordered, ranks) ?? ordered;
  };

  const first = findImprovement(root, terms, state);
  if (!first) {
    const order = arranged();
    if (isWrittenAs(root, order)) return;
    const lowest = order.slice(-2);
    const isByRank = order.at(-1) === terms.at(-1) && order.at(-2) === terms.at(-2);
    const cause = isByRank ? 'are available earliest' : 'are best combined first';
    const reason =
      order.length === 2
        ? why`Put the operand of ${root} that is available later on the left`
        : why`Regrouped ${root} to start from ${lowest}, which ${cause}`;
    return cx.rewrite(reason, () => writeTree(tree, order, state));
  }
  const second = first.editsNothing && findImprovement(root, first.apply(), state);
  const reasons = second ? why`${first.reason}, and ${second.reason}` : first.reason;
  cx.rewrite(why`Regrouped ${root}, ${reasons}`, () => {
    let next: Improvement | undefined = first;
    for (; next; next = findImprovement(root, terms, state)) terms = next.apply();
    if (terms.length > 1) return writeTree(tree, arranged(), state);
    const [only] = terms;
    replaceAllUses(root, only);
    if (only.kind === 'instruction' && root.debugLocation) {
      setDebugLocation(only, root.debugLocation);
    }
    state.again.add(root);
  });
}

/** Under a sum, `(a * b) * -1` can become a subtraction, so -1 is multiplied last. */
function withMinusOneOutside(root: BinaryInstruction, terms: Value[]): Value[] {
  const user = onlyUser(root);
  if (familyOf(root) !== 'mul' || !user || familyOf(user) !== 'add') return terms;
  if (root.type.kind === 'vector') return terms;
  const minusOne = literalOfType(isFloat(root) ? '-1.0' : '-1', root.type);
  return minusOne && terms.at(-1) === minusOne ? [minusOne, ...terms.slice(0, -1)] : terms;
}
