/** Truth values. There is only `and` and `not`, so that a formula has few ways to be written. */
import { Bounds } from './bounds';
import { FALSE, inOrder, isConstant, node, TRUE, type Term } from './term';

export function not(term: Term): Term {
  if (isConstant(term)) return term === TRUE ? FALSE : TRUE;
  return term.op === 'not' ? term.args[0] : node('not', 0, [term]);
}

/** The terms that all hold if this one does. */
export function conjuncts(term: Term): readonly Term[] {
  if (term === TRUE) return [];
  return term.op === 'and' ? term.args : [term];
}

export function and(...terms: Term[]): Term {
  return allOf(terms);
}

export function or(...terms: Term[]): Term {
  return anyOf(terms);
}

export function implies(premise: Term, conclusion: Term): Term {
  return not(and(premise, not(conclusion)));
}

export function anyOf(terms: readonly Term[]): Term {
  return terms.includes(TRUE) ? TRUE : not(allOf(terms.map(not)));
}

export function allOf(terms: readonly Term[]): Term {
  const open = terms.filter((term) => term !== TRUE);
  if (open.length <= 1) return open[0] ?? TRUE;
  const parts = new Set(open.flatMap(conjuncts));
  if (parts.has(FALSE) || new Bounds(parts).isEmpty) return FALSE;
  // The set grows while it is walked.
  for (const part of parts) {
    if (part.op !== 'not') continue;
    const [denied] = part.args;
    if (parts.has(denied)) return FALSE;
    if (denied.op !== 'and') continue;
    // a ∧ ¬(a ∧ b) is a ∧ ¬b.
    const rest = denied.args.filter((arg) => !parts.has(arg));
    if (rest.length === 0) return FALSE;
    if (rest.length > 1 || denied.args.length === 1) continue;
    const opposite = not(rest[0]);
    parts.delete(part);
    for (const added of conjuncts(opposite)) {
      if (parts.has(not(added))) return FALSE;
      parts.add(added);
    }
  }
  const sorted = [...parts].sort(inOrder);
  return sorted.length === 1 ? sorted[0] : node('and', 0, sorted);
}

/** If-then-else, on any sort. `choose` in `sums.ts` does more for bit-vectors. */
export function ite(condition: Term, whenTrue: Term, whenFalse: Term): Term {
  if (isConstant(condition)) return condition === TRUE ? whenTrue : whenFalse;
  if (condition.op === 'not') return ite(condition.args[0], whenFalse, whenTrue);
  const a = whenTrue.op === 'ite' && whenTrue.args[0] === condition ? whenTrue.args[1] : whenTrue;
  const b =
    whenFalse.op === 'ite' && whenFalse.args[0] === condition ? whenFalse.args[2] : whenFalse;
  if (a === b) return a;
  if (a.width === 0) {
    if (a === TRUE || a === condition) return or(condition, b);
    if (b === FALSE || b === condition) return and(condition, a);
    if (a === FALSE) return and(not(condition), b);
    if (b === TRUE) return implies(condition, a);
  }
  return node('ite', a.width, [condition, a, b]);
}

export function xor(a: Term, b: Term): Term {
  if (a.op === 'not') return not(xor(a.args[0], b));
  if (b.op === 'not') return not(xor(a, b.args[0]));
  if (a === b) return FALSE;
  const [first, second] = [a, b].sort(inOrder);
  return ite(first, not(second), second);
}

const MAX_CASES = 24;

/** Whether the term picks among a few constants, so that work on it can be done on each of them. */
export function isTable(term: Term): boolean {
  return term.cases > 1 && term.cases <= MAX_CASES;
}

export function mapTable(table: Term, change: (constant: Term) => Term): Term {
  if (table.op !== 'ite') return change(table);
  const [condition, a, b] = table.args;
  return ite(condition, mapTable(a, change), mapTable(b, change));
}

/** `operate` done case by case, if one operand is a table and the other a constant. */
export function overTable(a: Term, b: Term, operate: (a: Term, b: Term) => Term): Term | undefined {
  if (isTable(a) && isConstant(b)) return mapTable(a, (one) => operate(one, b));
  return isConstant(a) && isTable(b) ? mapTable(b, (one) => operate(a, one)) : undefined;
}
