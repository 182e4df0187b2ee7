import fc from 'fast-check';
import { expect, test } from 'vitest';
import { floatType, integerType } from '../../src/core/ir/types';
import { FLOAT_PREDICATES } from '../../src/core/numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../../src/core/numeric/integer';
import { Random } from '../../src/core/support/random';
import { Machine } from '../../src/interpreter/machine';
import { sampleNumber } from '../../src/interpreter/samples';
import { hasLlvm, llvm } from '../support/llvm';
import { moduleOf } from '../support/modules';

const words = (text: string) => text.split(' ');
const call = (name: string, ...args: string[]) => `%r = call T @llvm.${name}(${args.join(', ')})`;

/** Each makes `%r`, of type T, from `%a`, `%b` and `%c`. */
const INTEGER_OPERATIONS = [
  ...words('add sub mul udiv sdiv urem srem shl lshr ashr and or xor').map(
    (op) => `%r = ${op} T %a, %b`,
  ),
  ...words(
    'smin smax umin umax scmp ucmp sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat',
  ).map((name) => call(name, 'T %a', 'T %b')),
  ...words('abs ctlz cttz').map((name) => call(name, 'T %a', 'i1 false')),
  ...words('ctpop bitreverse').map((name) => call(name, 'T %a')),
  ...words('fshl fshr').map((name) => call(name, 'T %a', 'T %b', 'T %c')),
  ...INTEGER_PREDICATES.map((name) => `%t = icmp ${name} T %a, %b\n%r = sext i1 %t to T`),
  ...words('sadd uadd ssub usub smul umul').map(
    (name) => `%s = call {T, i1} @llvm.${name}.with.overflow(T %a, T %b)
      %t = extractvalue {T, i1} %s, 1\n%r = zext i1 %t to T`,
  ),
  '%f = sitofp T %a to float\n%r = call T @llvm.fptoui.sat(float %f)',
  '%f = uitofp T %a to double\n%r = fptosi double %f to T',
];
const FLOAT_OPERATIONS = [
  ...words('fadd fsub fmul fdiv frem').map((op) => `%r = ${op} T %a, %b`),
  ...words('sqrt fabs floor ceil trunc round roundeven rint').map((name) => call(name, 'T %a')),
  ...words('minimum maximum copysign').map((name) => call(name, 'T %a', 'T %b')),
  call('fma', 'T %a', 'T %b', 'T %c'),
  ...FLOAT_PREDICATES.map((name) => `%t = fcmp ${name} T %a, %b\n%r = uitofp i1 %t to T`),
];

const FAMILIES = [
  ...[7, 16, 32, 64].map((width) => ({ name: `i${width}`, type: integerType(width), width })),
  { name: 'float', type: floatType('float'), width: 32 },
  { name: 'double', type: floatType('double'), width: 64 },
];

/** Each operation as a function of three `i64`, with every NaN turned into one number. */
const FUNCTIONS = FAMILIES.flatMap(({ name, type, width }) =>
  (type.kind === 'float' ? FLOAT_OPERATIONS : INTEGER_OPERATIONS).map((operation) => {
    const [narrow, widen] = width === 64 ? ['bitcast', 'bitcast'] : ['trunc', 'zext'];
    const operands = words('a b c').map(
      (v) => `%${v}1 = ${narrow} i64 %${v}0 to i${width}\n%${v} = bitcast i${width} %${v}1 to T`,
    );
    const body = `${operands.join('\n')}\n${operation}
      %bits = bitcast T %r to i${width}
      %wide = ${widen} i${width} %bits to i64
      %nan = ${type.kind === 'float' ? 'fcmp uno' : 'icmp ne'} T %r, %r
      %result = select i1 %nan, i64 -1, i64 %wide
      ret i64 %result`;
    return { type, label: `${name}: ${operation}`, body: body.replaceAll(/\bT\b/g, name) };
  }),
);

const DEFINITIONS = FUNCTIONS.map(
  ({ body }, n) => `define i64 @f${n}(i64 %a0, i64 %b0, i64 %c0) {\n${body}\n}`,
).join('\n');

test.skipIf(!hasLlvm)("each operation gives what LLVM's lli gives", { timeout: 60_000 }, () => {
  const { definitions } = moduleOf(DEFINITIONS);
  const agrees = (seed: number) => {
    const random = new Random(seed);
    const cases = FUNCTIONS.flatMap(({ type, label }, n) =>
      Array.from({ length: 8 }, () => {
        const args = [0, 1, 2].map(() => sampleNumber(random, type));
        const outcome = new Machine(definitions[n], { args }).finish();
        expect(['returned', 'undefined']).toContain(outcome.kind);
        const value = outcome.kind === 'returned' ? outcome.value : undefined;
        // Poison and undefined behaviour leave LLVM free to do anything.
        return typeof value === 'bigint'
          ? [{ n, args, value, label: `${label} ${args.join()}` }]
          : [];
      }).flat(),
    );
    expect(cases.length).toBeGreaterThan(FUNCTIONS.length * 6);
    const calls = cases.map(
      ({ n, args }, at) => `%v${at} = call i64 @f${n}(${args.map((arg) => `i64 ${arg}`).join(', ')})
        call i32 (ptr, ...) @printf(ptr @format, i64 %v${at})`,
    );
    const program = `${DEFINITIONS}
      @format = constant [6 x i8] c"%llu\\0A\\00"
      declare i32 @printf(ptr, ...)
      define i32 @main() {\n${calls.join('\n')}\nret i32 0\n}`;
    const printed = llvm(['lli', '-O0'], program).stdout.split('\n');
    expect(cases.map(({ label, value }) => `${label} = ${value}`)).toEqual(
      cases.map(({ label }, at) => `${label} = ${printed[at]}`),
    );
  };
  fc.assert(fc.property(fc.integer(), agrees), { seed: 1, numRuns: 2, endOnFailure: true });
});
