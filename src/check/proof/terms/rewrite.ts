/** Putting terms in the place of others. What is around them is built again, and so simplified. */
import { bitwise, concat, extract, shift, signExtend } from './bits';
import { below, equal, less } from './compare';
import { divide, overflows } from './division';
import { absolute, arithmetic, floatNode, floatPartsOf, negate, surelyNan } from './floats';
import { allOf, conjuncts, not } from './logic';
import { choose, multiply, sumOf } from './sums';
import { constant, FALSE, isConstant, node, subterms, TRUE, truth, type Term } from './term';
import { Bounds } from './bounds';

function rebuilt(term: Term, args: readonly Term[]): Term {
  const { op, width, name, value } = term;
  const [a, b, c] = args;
  switch (op) {
    case 'not':
      return not(a);
    case 'and':
      return allOf(args);
    case 'ite':
      return choose(a, b, c);
    case '=':
      return equal(a, b);
    case 'bvult':
      return below(a, b);
    case 'bvslt':
      return less(a, b);
    case 'bvumulo':
    case 'bvsmulo':
      return overflows('mul', a, b, op === 'bvsmulo');
    case 'bvadd':
      return sumOf(args);
    case 'bvmul':
      return args.reduce(multiply);
    case 'bvudiv':
    case 'bvurem':
    case 'bvsdiv':
    case 'bvsrem':
      return divide(op, a, b);
    case 'bvand':
    case 'bvor':
    case 'bvxor':
      return bitwise(op, args);
    case 'bvshl':
    case 'bvlshr':
    case 'bvashr':
      return shift(op, a, b);
    case 'concat':
      return concat(args);
    case 'extract':
      return extract(a, Number(value), width);
    case 'sext':
      return signExtend(a, width);
    case 'fneg':
      return negate(a);
    case 'fabs':
      return absolute(a);
    case 'nan':
      return surelyNan(name, a);
    case 'float': {
      const [operator, format] = floatPartsOf(term);
      const hasIdentities = operator === 'fadd' || operator === 'fmul' || operator === 'fdiv';
      return hasIdentities ? arithmetic(operator, format, args) : floatNode(name, width, args);
    }
    default:
      return node(op, width, args, value, name, op === 'choice' ? term.traits : 0);
  }
}

/**
 * `replace` is asked about each term, given its new arguments, and may name another for it.
 * With `traits`, only the terms that have one of them are looked at.
 */
export function rewrite(
  roots: readonly Term[],
  replace: (term: Term, args: readonly Term[]) => Term | undefined,
  traits?: number,
): Term[] {
  const results = new Map<Term, Term>();
  const resultOf = (term: Term): Term => results.get(term) ?? term;
  for (const term of subterms(roots, traits)) {
    // A draw must go on naming its input, so only the arguments of that input are rewritten.
    const args = term.args.map(
      term.op === 'choice' ? (input) => rebuilt(input, input.args.map(resultOf)) : resultOf,
    );
    const isSame = args.every((arg, index) => arg === term.args[index]);
    const result = replace(term, args) ?? (isSame ? term : rebuilt(term, args));
    if (result !== term) results.set(term, result);
  }
  return roots.map(resultOf);
}

/** The condition, with an equation for each term that its comparisons leave one value. */
function pinning(condition: Term): Term {
  const { pinned } = new Bounds(conjuncts(condition));
  return allOf([
    condition,
    ...pinned.map(([term, value]) => equal(term, constant(value, term.width))),
  ]);
}

/** What a condition settles: its conjuncts, and the terms that they equate with constants. */
function settledBy(condition: Term): Map<Term, Term> {
  const settled = new Map<Term, Term>();
  for (const fact of conjuncts(condition)) {
    if (fact.op === 'not') settled.set(fact.args[0], FALSE);
    else settled.set(fact, TRUE);
    if (fact.op === '=' && isConstant(fact.args[1])) settled.set(fact.args[0], fact.args[1]);
  }
  return settled;
}

/** Terms that equal these wherever the condition holds. */
export function assuming(condition: Term, terms: readonly Term[]): Term[] {
  if (isConstant(condition)) return [...terms];
  const settled = settledBy(pinning(condition));
  const bounds = new Bounds(conjuncts(condition));
  return rewrite(terms, (term) => {
    const holds = term.width === 0 ? bounds.decide(term) : undefined;
    return holds === undefined ? settled.get(term) : truth(holds);
  });
}

const MAX_ROUNDS = 6;

/** An equivalent formula, in which each conjunct has been simplified by the others. */
export function propagate(formula: Term): Term {
  let current = formula;
  for (let round = 0; round < MAX_ROUNDS && !isConstant(current); round++) {
    current = pinning(current);
    const settled = settledBy(current);
    const facts = conjuncts(current);
    const atoms = facts.map((fact) => (fact.op === 'not' ? fact.args[0] : fact));
    // A conjunct must not be used on itself, so only what is inside each one is rewritten.
    const definesConstant = (atom: Term, at: number): boolean =>
      atom === facts[at] && atom.op === '=' && settled.get(atom.args[0]) === atom.args[1];
    const outermost = atoms.map((atom, at) => (definesConstant(atom, at) ? atom.args[0] : atom));
    const inner = rewrite(
      outermost.flatMap(({ args }) => args),
      (term) => settled.get(term),
    );
    let used = 0;
    const simplified = outermost.map((term, at) => {
      const args = inner.slice(used, (used += term.args.length));
      if (args.every((arg, index) => arg === term.args[index])) return facts[at];
      const result = rebuilt(term, args);
      if (term !== atoms[at]) return equal(result, atoms[at].args[1]);
      return term === facts[at] ? result : not(result);
    });
    const next = allOf(simplified);
    if (next === current) break;
    current = next;
  }
  return current;
}
