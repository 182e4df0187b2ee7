/** Ways to shorten a list of terms that need no knowledge of what is inside each. */
import { foldOperation } from '../../../core/analysis/fold';
import { binaryOperation } from '../../../core/analysis/simplify/context';
import {
  allOnesValue,
  floatOfType,
  integerOfType,
  nullValue,
  type Constant,
} from '../../../core/ir/constants';
import { isRightIdentity } from '../../../core/ir/fold';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import { literalOfType } from '../../../core/pattern/literals';
import { complementedValue } from '../../../core/pattern/match';
import { isFloatOpcode } from '../../../core/ir/opcodes';
import { isConstant, type Value } from '../../../core/ir/values';
import { floatOfInteger } from '../../../core/numeric/float';
import { why, type Reason } from '../../reason';
import { emit, familyOf, isFloat, negatedValue } from './forms';
import type { State } from './state';

/** Found without editing anything. `apply` may add instructions, and gives the new terms. */
export interface Improvement {
  /** Ends the sentence "Regrouped %x, ...". */
  readonly reason: Reason;
  /** Whether `apply` only works on the list. */
  readonly editsNothing?: boolean;
  apply(): Value[];
}

/** `terms` run from the highest rank to the lowest, so the constants are last. */
export type Improver = (
  root: BinaryInstruction,
  terms: readonly Value[],
  state: State,
) => Improvement | undefined;

function isNeutral({ opcode, type }: BinaryInstruction, constant: Constant): boolean {
  if (!isFloatOpcode(opcode)) return isRightIdentity(opcode, constant);
  return constant === literalOfType(opcode === 'fadd' ? '-0.0' : '1.0', type);
}

function absorbingConstant({ opcode, type }: BinaryInstruction): Constant | undefined {
  if (opcode === 'or') return allOnesValue(type);
  return opcode === 'and' || opcode === 'mul' ? nullValue(type) : undefined;
}

export const foldConstants: Improver = (root, terms) => {
  const rest = [...terms];
  let total = rest.pop();
  if (!total || !isConstant(total)) return undefined;
  for (let next = rest.at(-1); next && isConstant(next); next = rest.at(-1)) {
    const folded = foldOperation(binaryOperation(root.opcode, next, total), root.fn.module.layout);
    if (!folded) break;
    total = folded;
    rest.pop();
  }
  const constant = total;
  if (constant === absorbingConstant(root)) {
    return { reason: why`since ${constant} decides it alone`, apply: () => [constant] };
  }
  if (isNeutral(root, constant) && rest.length > 0) {
    return {
      reason: why`since its constants come to ${constant}, which changes nothing`,
      editsNothing: true,
      apply: () => rest,
    };
  }
  if (rest.length === terms.length - 1) return undefined;
  return {
    reason: why`to fold the constants ${terms.slice(rest.length)} into ${constant}`,
    editsNothing: true,
    apply: () => [...rest, constant],
  };
};

/** `x + -x` is 0, `x + ~x` and `x | ~x` are -1, and `x & ~x` is 0. */
export const cancelOpposites: Improver = (root, terms) => {
  const family = familyOf(root);
  if (family === 'mul' || family === 'xor') return undefined;
  const left = new Map<Value, number>();
  for (const term of terms) left.set(term, (left.get(term) ?? 0) + 1);
  const pairs: [Value, Value][] = [];
  for (const term of terms) {
    const opposite = (family === 'add' ? negatedValue(term) : undefined) ?? complementedValue(term);
    if (!opposite || !left.get(term) || !left.get(opposite)) continue;
    pairs.push([opposite, term]);
    for (const used of [term, opposite]) left.set(used, (left.get(used) ?? 0) - 1);
  }
  if (pairs.length === 0) return undefined;
  const apply = (): Value[] => {
    const absorbing = absorbingConstant(root);
    if (absorbing) return [absorbing];
    const rest = [...left].flatMap(([term, count]) => Array<Value>(count).fill(term));
    const complements = pairs.filter(([, term]) => !negatedValue(term));
    return orZero(root, [...rest, ...complements.map(() => allOnesValue(root.type))]);
  };
  return { reason: why`since ${pairs[0]} cancel`, editsNothing: true, apply };
};

function orZero(root: BinaryInstruction, terms: Value[]): Value[] {
  return terms.length > 0 ? terms : [nullValue(root.type)];
}

/** The runs of equal neighbours, each as its value and its length. */
export function runsOf(terms: readonly Value[]): [Value, number][] {
  const runs: [Value, number][] = [];
  for (const term of terms) {
    const last = runs.at(-1);
    if (last?.[0] === term) last[1]++;
    else runs.push([term, 1]);
  }
  return runs;
}

/** `x & x` is `x`, `x ^ x` is 0, and `x + x + x` is `x * 3`. */
export const mergeRepeats: Improver = (root, terms, { again }) => {
  const family = familyOf(root);
  const runs = runsOf(terms);
  const repeated = runs.filter(([, count]) => count > 1);
  if (family === 'mul' || repeated.length === 0) return undefined;
  const apply = (): Value[] => {
    const isKept = (count: number): boolean => {
      if (family === 'xor') return count % 2 === 1;
      return family !== 'add' || count === 1;
    };
    const kept = runs.filter(([, count]) => isKept(count));
    const products = (family === 'add' ? repeated : []).map(([term, count]) => {
      const times = isFloat(root)
        ? floatOfType(root.type, floatOfInteger(BigInt(count)))
        : integerOfType(root.type, count);
      const product = emit('mul', term, times, root, 'factor');
      again.add(product);
      return product;
    });
    return orZero(root, [...products.toReversed(), ...kept.map(([term]) => term)]);
  };
  return { reason: why`since ${repeated[0][0]} occurs ${repeated[0][1]} times`, apply };
};

/** Inserts a term where its rank belongs, before the others of that rank. */
export function withTerm(terms: readonly Value[], term: Value, { ranks }: State): Value[] {
  const at = terms.findIndex((other) => ranks.of(other) <= ranks.of(term));
  return terms.toSpliced(at < 0 ? terms.length : at, 0, term);
}
