/** Shortens a debug expression: adding 1 and then adding 2 becomes adding 3. */
import { operation, type ExpressionOperation } from '../../ir/debug-expression';

type Operations = readonly ExpressionOperation[];

const NEUTRAL: Readonly<Record<string, bigint | undefined>> = {
  plus: 0n,
  minus: 0n,
  shl: 0n,
  shr: 0n,
  mul: 1n,
  div: 1n,
};

export function foldArithmetic(operations: Operations): ExpressionOperation[] {
  const all: ExpressionOperation[] = [];
  for (const op of operations) for (const part of spelledOut(op)) all.push(part);
  for (let at = 0; at < all.length; at++) {
    const fold = all[at].name === 'constu' && foldStart(all.slice(at, at + 6));
    if (!fold) continue;
    all.splice(at, fold.length, ...fold.result);
    at = -1;
  }
  const folded: ExpressionOperation[] = [];
  for (let at = 0; at < all.length; at++) {
    const constant = constantOf(all[at]);
    const isAdded = constant && all.at(at + 1)?.name === 'plus';
    if (isAdded) at++;
    if (isAdded) folded.push({ name: 'plus_uconst', args: [constant] });
    else folded.push(constant === 0n ? operation('lit0') : all[at]);
  }
  return folded;
}

/** With every constant as a `constu` of its own, there are fewer patterns to look for. */
function spelledOut(op: ExpressionOperation): Operations {
  if (op.name === 'plus_uconst') return [operation('constu', op.args[0]), operation('plus')];
  return op.name.startsWith('lit') ? [operation('constu', Number(op.name.slice(3)))] : [op];
}

function constantOf(op: ExpressionOperation | undefined): bigint | undefined {
  return op?.name === 'constu' ? op.args[0] : undefined;
}

/** The result, if it is exact in 64 bits. */
function compute(name: string, a: bigint, b: bigint | undefined): ExpressionOperation | undefined {
  if (b === undefined) return undefined;
  let result = -1n;
  if (name === 'plus') result = a + b;
  else if (name === 'minus') result = a - b;
  else if (name === 'mul') result = a * b;
  else if (name === 'div' && b !== 0n) result = a / b;
  else if (name === 'shl' && b < 64n) result = a << b;
  else if (name === 'shr' && b < 64n && (a >> b) << b === a) result = a >> b;
  return BigInt.asUintN(64, result) === result ? operation('constu', result) : undefined;
}

/** What the first `length` operations can be replaced by. */
function foldStart(window: Operations): { length: number; result: Operations } | undefined {
  const constant = constantOf(window[0]);
  if (constant === undefined || window.length < 2) return undefined;
  const [, second, third, fourth, , sixth] = window.map(({ name }) => name);
  if (NEUTRAL[second] === constant) return { length: 2, result: [] };
  const both = compute(third, constant, constantOf(window[1]));
  if (both) return { length: 3, result: [both] };

  // x + 1 + 2, and x + 1 + y + 2.
  if ((second !== 'plus' && second !== 'mul') || fourth !== second) return undefined;
  const length = third === 'LLVM_arg' && sixth === second ? 6 : 4;
  const joined = compute(second, constant, constantOf(window[length - 2]));
  return joined && { length, result: [joined, ...window.slice(1, length - 2)] };
}
