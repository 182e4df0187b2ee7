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
  [
    'abs',
    ([x, strict], width) =>
      strict && x === signedMin(width)
        ? undefined
        : greater(toSigned(x, width), -toSigned(x, width)),
  ],
  ['ctpop', ([x]) => BigInt(countOnes(x))],
  ['ctlz', ([x, strict], width) => (strict && !x ? undefined : BigInt(width - bitLength(x)))],
  [
    'cttz',
    ([x, strict], width) => (strict && !x ? undefined : BigInt(countTrailingZeros(x, width))),
  ],
  ['bswap', ([x], width) => reverseBits(x, width, 8)],
  ['bitreverse', ([x], width) => reverseBits(x, width, 1)],
  [
    'fshl',
    ([a, b, n], width) => ((a << BigInt(width)) | b) >> (BigInt(width) - (n % BigInt(width))),
  ],
  ['fshr', ([a, b, n], width) => ((a << BigInt(width)) | b) >> (n % BigInt(width))],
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
