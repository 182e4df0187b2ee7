/**
 * Case splits that let the terms simplify before the solver sees them: by how often the loops turn,
 * and by which written place an arbitrary address is.
 */
import { and, anyOf, conjuncts, not } from '../terms/logic';
import { assuming, rewrite } from '../terms/rewrite';
import { add, scale, subtract, Sum } from '../terms/sums';
import { FALSE, isConstant, subterms, Trait, TRUE, type Term } from '../terms/term';
import { laneOf, termsOf, type Lane } from '../values/lanes';
import type { Goal } from './goals';

const MAX_CASES = 48;

/** A probe, and what it is wherever the test holds. */
interface Solution {
  readonly test: Term;
  readonly probe: Term;
  readonly value: Term;
}

function solutionOf(test: Term): Solution | undefined {
  const { op, args } = test;
  if (op !== '=' && op !== 'bvult') return undefined;
  const side = op === '=' ? subtract(args[0], args[1]) : args[0];
  const varying = [...Sum.of(side).multiples].filter(
    ([term]) => term.traits & (Trait.probe | Trait.undef),
  );
  if (varying.length !== 1 || (op === 'bvult' && args[1].traits & Trait.probe)) return undefined;
  const [[probe, factor]] = varying;
  const sign = BigInt.asIntN(probe.width, factor);
  if (probe.op !== 'unknown' || probe.args.length > 0 || sign * sign !== 1n) return undefined;
  const root = subtract(probe, scale(side, sign));
  // In a range of unknown length, the probe becomes the distance from its start.
  if (op === 'bvult' && isConstant(root)) return undefined;
  return { test, probe, value: op === '=' ? root : add(root, scale(probe, sign)) };
}

function changed(goal: Goal, replace: (term: Term) => Term | undefined): Goal {
  const [ours = [], theirs = []] = goal.values?.map(termsOf) ?? [];
  const [fault, ...rest] = rewrite([goal.fault, ...ours, ...theirs], replace, Trait.probe);
  return {
    ...goal,
    fault,
    values: goal.values && [laneOf(rest.slice(0, ours.length)), laneOf(rest.slice(ours.length))],
  };
}

/** A case for each place that is written, and one for all other addresses. */
export function byPlace(goal: Goal): Goal[] {
  const solutions = subterms([goal.fault], Trait.probe).flatMap((term) => solutionOf(term) ?? []);
  const points = solutions.filter(({ test }) => test.op === '=');
  if (solutions.length === 0 || points.length > MAX_CASES) return [goal];
  const cases = points.map(({ probe, value }) =>
    changed(goal, (term) => (term === probe ? value : undefined)),
  );
  const tests = new Set(points.map(({ test }) => test));
  let rest = changed(goal, (term) => (tests.has(term) ? FALSE : undefined));
  const range = solutions.find(({ test }) => test.op === 'bvult');
  rest = { ...rest, fault: and(rest.fault, ...[...tests].map(not)) };
  if (range) rest = changed(rest, (term) => (term === range.probe ? range.value : undefined));
  return [...cases, rest].filter(({ fault }) => fault !== FALSE);
}

const MAX_CUBES = 16;

/**
 * Conditions of which one holds on every run within the bound. They come from the tests on the way
 * to the bound, so that in each a trip count such as `n` has one value, and loops become plain code.
 */
export function byTurns(beyondBound: readonly Term[]): Term[] {
  const atoms = beyondBound
    .flatMap(conjuncts)
    .map((literal) => (literal.op === 'not' ? literal.args[0] : literal));
  const isDeed = ({ op }: Term): boolean => op === 'unknown';
  const tests = [...new Set(atoms)]
    .filter((atom) => !isDeed(atom) && atom.op !== 'and' && !(atom.traits & Trait.undef))
    .sort((a, b) => a.id - b.id);
  const done: Term[] = [];
  const open = [{ cube: TRUE, next: 0 }];
  for (let one = open.shift(); one; one = open.shift()) {
    const { cube } = one;
    const [within, ...rest] = assuming(cube, [not(anyOf(beyondBound)), ...tests.slice(one.next)]);
    if (within === FALSE) continue;
    const at = rest.findIndex((test) => !isConstant(test));
    if (within === TRUE || at < 0 || done.length + open.length + 2 > MAX_CUBES) done.push(cube);
    else {
      const ways = [rest[at], not(rest[at])]
        .map((test) => and(cube, test))
        .filter((way) => way !== FALSE);
      open.push(...ways.map((way) => ({ cube: way, next: one.next + at + 1 })));
    }
  }
  return done;
}

/** The goals as they are where the condition holds. */
export function goalsAssuming(condition: Term, goals: readonly Goal[]): Goal[] {
  if (condition === TRUE) return [...goals];
  const terms = goals.flatMap(({ fault, values }) => [fault, ...(values?.flatMap(termsOf) ?? [])]);
  const results = assuming(condition, terms);
  let next = 0;
  const take = (lane: Lane): Lane => laneOf(results.slice(next, (next += termsOf(lane).length)));
  const all = goals.map((goal): Goal => {
    const fault = results[next++];
    return { ...goal, fault, values: goal.values && [take(goal.values[0]), take(goal.values[1])] };
  });
  return all.filter(({ fault }) => fault !== FALSE);
}
