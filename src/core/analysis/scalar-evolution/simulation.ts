/** Where no formula fits, a short loop over constants is simply run. */
import type { Constant } from '../../ir/constants';
import { is, type Phi } from '../../ir/instruction';
import { applyTo } from '../../ir/operation';
import { isConstant, type Value } from '../../ir/values';
import { foldOperation } from '../fold';
import type { Loop } from '../loops';
import { endsOf } from './phis';

const MAX_ITERATIONS = 100;
const MAX_DEPTH = 32;

/** The values of one iteration. Nothing stands for one that is not a constant. */
type Iteration = Map<Value, Constant | undefined>;

function evaluate(value: Value, loop: Loop, known: Iteration, depth = 0): Constant | undefined {
  if (isConstant(value)) return value;
  if (known.has(value) || value.kind !== 'instruction') return known.get(value);
  if (depth > MAX_DEPTH || is(value, 'phi') || !loop.has(value.block)) return undefined;
  const operands: Constant[] = [];
  for (const operand of value.operands) {
    const constant = evaluate(operand, loop, known, depth + 1);
    if (constant) operands.push(constant);
    else break;
  }
  const { fn } = value;
  const isReady = operands.length === value.operandCount;
  const result = isReady
    ? foldOperation(applyTo(value, operands), fn.module.layout, fn)
    : undefined;
  known.set(value, result);
  return result;
}

function* iterationsOf(loop: Loop): Generator<Iteration> {
  const phis = loop.header.phis.flatMap((phi) => {
    const ends = endsOf(phi, loop);
    return ends && isConstant(ends.start) ? { phi, start: ends.start, next: ends.next } : [];
  });
  let known: Iteration = new Map(phis.map(({ phi, start }) => [phi, start]));
  for (let count = 0; count <= MAX_ITERATIONS && phis.length > 0; count++) {
    yield known;
    const last = known;
    known = new Map(phis.map(({ phi, next }) => [phi, evaluate(next, loop, last)]));
  }
}

/** The header's phis that a value is computed from. */
function phisBehind(root: Value, loop: Loop): Value[] {
  const seen = new Set([root]);
  for (const value of seen) {
    if (value.kind !== 'instruction' || is(value, 'phi') || !loop.has(value.block)) continue;
    if (seen.size > MAX_DEPTH * 4) return [];
    for (const operand of value.operands) seen.add(operand);
  }
  return [...seen].filter((value) => is(value, 'phi'));
}

/** The number of the first iteration in which the condition comes out as `outcome`. */
export function simulatedCount(loop: Loop, condition: Value, outcome: boolean): bigint | undefined {
  if (phisBehind(condition, loop).length !== 1) return undefined;
  let count = 0n;
  for (const iteration of iterationsOf(loop)) {
    const result = evaluate(condition, loop, iteration);
    if (result?.kind !== 'int' || count === BigInt(MAX_ITERATIONS)) return undefined;
    if ((result.value === 1n) === outcome) return count;
    count++;
  }
  return undefined;
}

export function simulatedValue(loop: Loop, phi: Phi, count: bigint): Constant | undefined {
  let left = count;
  for (const iteration of count > MAX_ITERATIONS ? [] : iterationsOf(loop)) {
    if (left-- === 0n || !iteration.get(phi)) return iteration.get(phi);
  }
  return undefined;
}
