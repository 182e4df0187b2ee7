/**
 * A function gives equal results for equal arguments. Spelt out for each pair of applications
 * (Ackermann's reduction), that leaves the solver nothing but bits. The conditions are simplified
 * like any term, so the four bytes at `p` and the four at `q` all depend on the one test `p = q`.
 */
import { groupedBy } from '../../../core/support/lists';
import { equal } from './compare';
import { allOf, implies, or } from './logic';
import { splitOffset } from './sums';
import { FALSE, isConstant, type Term } from './term';

export function functionOf({ op, name, width, args }: Term): string {
  return `${op} ${name} ${width} ${args.map((arg) => arg.width).join()}`;
}

function haveEqualArguments(a: Term, b: Term): Term {
  const areAll = (others: readonly Term[]): Term =>
    allOf(a.args.map((arg, at) => equal(arg, others[at])));
  const commutes =
    a.args.length === 2 && (a.op === 'float' ? /^f(add|mul)/.test(a.name) : a.op.includes('mul'));
  return commutes ? or(areAll(b.args), areAll(b.args.toReversed())) : areAll(b.args);
}

export function congruence(a: Term, b: Term): Term {
  return implies(haveEqualArguments(a, b), equal(a, b));
}

/** The pairs of applications that may have equal arguments, or nothing if they are too many. */
export function comparablePairs(
  applications: readonly Term[],
  most: number,
): [Term, Term][] | undefined {
  const pairs: [Term, Term][] = [];
  for (const group of groupedBy(applications, functionOf).values()) {
    // Arguments that differ only by constants are never equal.
    const stemsOf = ({ args }: Term): string =>
      args
        .map((arg) => (arg.width > 0 || isConstant(arg) ? splitOffset(arg)[0]?.id : -arg.id))
        .join();
    const families = [...groupedBy(group, stemsOf).values()];
    for (const [at, family] of families.entries()) {
      for (const other of families.slice(0, at).flat()) {
        for (const one of family)
          if (haveEqualArguments(one, other) !== FALSE) pairs.push([one, other]);
        if (pairs.length > most) return undefined;
      }
    }
  }
  return pairs;
}
