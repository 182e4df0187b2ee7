/** The integer intrinsics, by their names without `llvm.`. */
import {
  bitLength,
  countOnes,
  countTrailingZeros,
  reverseBits,
  saturated,
  signedMin,
  toSigned,
  wrap,
} from './integer';
import { greater, lesser } from './range';

/** Takes unsigned arguments. The result is not yet wrapped, and is `undefined` for poison. */
type IntegerFunction = (args: readonly bigint[], width: number) => bigint | undefined;

/** The `u` and the `s` form of a function of two whole numbers. */
function inBothReadings(
  name: string,
  compute: (
    a: bigint,
    b: bigint,
    rest: { width: number; args: readonly bigint[] },
  ) => bigint | undefined,
): [string, IntegerFunction][] {
  return ['u', 's'].map((reading) => [
    reading + name,
    (args, width) => {
      const [a, b] = args.map((value) => (reading === 's' ? toSigned(value, width) : value));
      const result = compute(a, b, { width, args });
      const saturates = result !== undefined && name.endsWith('.sat');
      return saturates ? saturated(result, width, reading === 's') : result;
    },
  ]);
}

const absolute: IntegerFunction = ([x, isLeastPoison], width) => {
  if (isLeastPoison && x === signedMin(width)) return undefined;
  return greater(toSigned(x, width), -toSigned(x, width));
};

function countingZeros(count: (x: bigint, width: number) => number): IntegerFunction {
  return ([x, isZeroPoison], width) => (isZeroPoison && !x ? undefined : BigInt(count(x, width)));
}

/** The two side by side, as a funnel shift sees them. */
function joined(high: bigint, low: bigint, width: number): bigint {
  return (high << BigInt(width)) | low;
}

export const INTEGER_FUNCTIONS: ReadonlyMap<string, IntegerFunction> = new Map<
  string,
  IntegerFunction
>([
  ...inBothReadings('min', lesser),
  ...inBothReadings('max', greater),
  ...inBothReadings('cmp', (a, b) => BigInt(a > b) - BigInt(a < b)),
  ...inBothReadings('add.sat', (a, b) => a + b),
  ...inBothReadings('sub.sat', (a, b) => a - b),
  ...inBothReadings('shl.sat', (a, _, { width, args }) =>
    args[1] < width ? a << args[1] : undefined,
  ),
  ...inBothReadings('mul.fix', (a, b, { args }) => (a * b) >> args[2]),
  ...inBothReadings('mul.fix.sat', (a, b, { args }) => (a * b) >> args[2]),
  ['abs', absolute],
  ['ctpop', ([x]) => BigInt(countOnes(x))],
  ['ctlz', countingZeros((x, width) => width - bitLength(x))],
  ['cttz', countingZeros(countTrailingZeros)],
  ['bswap', ([x], width) => reverseBits(x, width, 8)],
  ['bitreverse', ([x], width) => reverseBits(x, width, 1)],
  ['fshl', ([a, b, n], width) => joined(a, b, width) >> (BigInt(width) - (n % BigInt(width)))],
  ['fshr', ([a, b, n], width) => joined(a, b, width) >> (n % BigInt(width))],
]);

const WITH_OVERFLOW = /^([us])(add|sub|mul)\.with\.overflow$/;

export interface CheckedOperation {
  readonly operation: 'add' | 'sub' | 'mul';
  readonly signedness: 'signed' | 'unsigned';
}

/** What a name such as `sadd.with.overflow` asks for. */
export function checkedOperation(name: string): CheckedOperation | undefined {
  const [, reading, operation] = WITH_OVERFLOW.exec(name) ?? [];
  if (operation !== 'add' && operation !== 'sub' && operation !== 'mul') return undefined;
  return { operation, signedness: reading === 's' ? 'signed' : 'unsigned' };
}

export function computeWithOverflow(
  { operation, signedness }: CheckedOperation,
  left: bigint,
  right: bigint,
  width: number,
): [result: bigint, overflows: boolean] {
  const isSigned = signedness === 'signed';
  const [a, b] = [left, right].map((value) => (isSigned ? toSigned(value, width) : value));
  const exact = { add: a + b, sub: a - b, mul: a * b }[operation];
  return [wrap(exact, width), saturated(exact, width, isSigned) !== exact];
}
