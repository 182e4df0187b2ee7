/**
 * Terms: formulas over truth values and bit-vectors, as a graph in which equal terms are one node
 * (hash-consing). The other files of this folder build them, and simplify as they build. So where
 * the source and the target compute the same thing, `===` often sees it, and no solver is needed.
 */
import { allOnes, wrap } from '../../../core/numeric/integer';
import { hashOfText, mixHash } from '../../../core/support/hash';
import { leavesFirst } from '../../../core/support/leaves-first';
import { RanOut } from '../no-proof';

export type Operator =
  | 'constant'
  /** A variable, or an uninterpreted function of its arguments, that both sides share. */
  | 'unknown'
  /** Something that one side is free to pick. See `choices.ts`. */
  | 'choice'
  /** The body, then the variables. */
  | 'forall'
  | ('not' | 'and' | 'ite' | '=' | 'bvult' | 'bvslt' | 'bvumulo' | 'bvsmulo')
  | ('bvadd' | 'bvmul' | 'bvudiv' | 'bvurem' | 'bvsdiv' | 'bvsrem')
  | ('bvand' | 'bvor' | 'bvxor' | 'bvshl' | 'bvlshr' | 'bvashr')
  | ('concat' | 'extract' | 'sext')
  | ('fneg' | 'fabs' | 'nan' | 'float');

/** What a term has somewhere inside it. */
export const Trait = {
  undef: 1,
  ofSource: 2,
  ofTarget: 4,
  probe: 8,
  draw: 16,
  nonzero: 32,
} as const;

export interface Term {
  readonly id: number;
  readonly op: Operator;
  /** 0 for a truth value. */
  readonly width: number;
  readonly args: readonly Term[];
  /** A constant's bits, the lowest bit that an `extract` takes, or the number of a choice. */
  readonly value: bigint;
  readonly name: string;
  readonly traits: number;
  /** A hash that is equal for terms that differ only in which choices they have. */
  readonly shape: number;
  /** No value of the term, taken as unsigned, is higher. */
  readonly highest: bigint;
  /** For a tree of `ite` with only constants at its leaves, how many they are. Otherwise 0. */
  readonly cases: number;
}

/** The terms of one proof. */
export class TermTable {
  readonly terms = new Map<string, Term>();
  readonly memos = new Map<string, Term>();
  choiceCount = 0;
  depth = 0;

  /** `fuel` is how many operands may be looked at, which bounds both time and memory. */
  constructor(public fuel: number) {}
}

let table = new TermTable(Infinity);

/** Terms are made in this table from now on. A proof calls it again after each `await`. */
export function enterTable(next: TermTable): void {
  table = next;
}

const NEW_TERM_COST = 8;

function spend(fuel: number): void {
  if ((table.fuel -= fuel) < 0) throw new RanOut('the functions are too large');
}

export function nextChoiceNumber(): bigint {
  return BigInt(++table.choiceCount);
}

const NO_ARGS: readonly Term[] = [];

function truthConstant(id: number): Term {
  const value = BigInt(id);
  const fields = { args: NO_ARGS, value, name: '', traits: 0, shape: id, highest: value, cases: 1 };
  return { id, op: 'constant', width: 0, ...fields };
}

export const FALSE = truthConstant(0);
export const TRUE = truthConstant(1);

/** The node as it is given, with no simplification. */
export function node(
  op: Operator,
  width: number,
  args: readonly Term[],
  value = 0n,
  name = '',
  ownTraits = 0,
): Term {
  let key =
    value === 0n && name === '' ? op + width : `${op}${width} ${value.toString(32)} ${name}`;
  for (const arg of args) key += ` ${arg.id}`;
  const known = table.terms.get(key);
  spend(args.length + (known ? 1 : NEW_TERM_COST));
  if (known) return known;

  let traits = ownTraits;
  let shape = hashOfText(op === 'choice' ? `${width}${name}` : `${op}${width}${name}${value}`);
  for (const arg of args) {
    traits |= arg.traits;
    shape = mixHash(shape, arg.shape);
  }
  const highest = op === 'constant' ? value : highestOf(op, width, args, value);
  const isTable = op === 'ite' && args[1].cases > 0 && args[2].cases > 0;
  const cases = isTable ? args[1].cases + args[2].cases : Number(op === 'constant');
  const id = table.terms.size + 2;
  const term = { id, op, width, args, value, name, traits, shape, highest, cases };
  table.terms.set(key, term);
  return term;
}

function highestOf(op: Operator, width: number, args: readonly Term[], value: bigint): bigint {
  const top = allOnes(width || 1);
  const capped = (bound: bigint): bigint => (bound < top ? bound : top);
  switch (op) {
    case 'ite':
      return args[1].highest > args[2].highest ? args[1].highest : args[2].highest;
    case 'concat':
      return args.reduce((bound, arg) => (bound << BigInt(arg.width)) | arg.highest, 0n);
    case 'extract':
      return capped(args[0].highest >> value);
    case 'bvadd':
    case 'bvor':
    case 'bvxor':
      return capped(args.reduce((bound, arg) => bound + arg.highest, 0n));
    case 'bvmul':
      return capped(args.reduce((bound, arg) => bound * arg.highest, 1n));
    case 'bvand':
      return args.reduce((bound, arg) => (arg.highest < bound ? arg.highest : bound), top);
    case 'bvlshr':
      return args[0].highest;
    case 'bvudiv':
      return isConstant(args[1]) && args[1].value > 0n ? args[0].highest / args[1].value : top;
    default:
      return top;
  }
}

export function constant(value: bigint | number, width: number): Term {
  return node('constant', width, NO_ARGS, wrap(BigInt(value), width));
}

export function truth(holds: boolean): Term {
  return holds ? TRUE : FALSE;
}

export function isConstant(term: Term): boolean {
  return term.op === 'constant';
}

export function isZero(term: Term): boolean {
  return term.op === 'constant' && term.value === 0n;
}

/** One name and one list of arguments give one value, on both sides. */
export function unknown(name: string, width: number, args: readonly Term[] = NO_ARGS): Term {
  return node('unknown', width, args, 0n, name);
}

/** The order of the operands that commute. Terms of one shape then have them in the same places. */
export function inOrder(a: Term, b: Term): number {
  return Number(isConstant(b)) - Number(isConstant(a)) || a.shape - b.shape || a.id - b.id;
}

const MAX_DEPTH = 48;

/**
 * For a rule that calls itself on the parts of a term. It runs once for each key, and past a fixed
 * depth gives way to `plain`, so that a long chain costs a simplification and not the stack.
 */
export function recursively(key: string, rule: () => Term, plain: () => Term): Term {
  const known = table.memos.get(key);
  if (known) return known;
  if (table.depth >= MAX_DEPTH) return plain();
  table.depth++;
  const result = rule();
  table.depth--;
  table.memos.set(key, result);
  return result;
}

/** Every term inside the roots, each after its parts. With `traits`, only those that have one. */
export function subterms(roots: readonly Term[], traits?: number): Term[] {
  const matters = (term: Term): boolean => traits === undefined || (term.traits & traits) !== 0;
  return leavesFirst(roots.filter(matters), ({ args }) => {
    spend(1 + (args.length >> 2));
    return traits === undefined ? args : args.filter(matters);
  });
}
