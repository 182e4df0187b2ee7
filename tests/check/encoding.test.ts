/** The solver's picture of each operation against the interpreter's, input by input. */
import { expect, test } from 'vitest';
import { Context } from '../../src/check/proof/context';
import { encodeFunction } from '../../src/check/proof/function';
import { Script } from '../../src/check/proof/script';
import { anyOf, bitOf, ite, join, number } from '../../src/check/proof/terms';
import { floatType, scalarWidth } from '../../src/core/ir/types';
import { FLOAT_PREDICATES } from '../../src/core/numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../../src/core/numeric/integer';
import { Random } from '../../src/core/support/random';
import { solveInProcess } from '../../src/in-process-solver';
import { Machine } from '../../src/interpreter/machine';
import { sampleNumber } from '../../src/interpreter/samples';
import { moduleOf } from '../support/modules';

type Input = bigint | 'poison';

const words = (text: string) => text.split(' ');
const call = (name: string, args: string, type = 'T') => `%r = call ${type} @llvm.${name}(${args})`;

/** `body` makes `%r`, of type T, from `%a` and `%b`. Gives the inputs on which the two disagree. */
async function disagreements(type: string, body: string, inputs: Input[][]) {
  const text = `define T @f(T %a, T %b) {\n${body}\nret T %r\n}`.replaceAll(/\bT\b/g, type);
  const [fn] = moduleOf(text).definitions;
  const width = scalarWidth(fn.functionType.result);
  const script = new Script(false);
  const cx = new Context(script, fn, 'target');
  encodeFunction(
    cx,
    words('a b').map((name) => [{ bits: name, poison: `${name}p` }]),
  );

  // One number for the whole outcome: a bit for undefined behaviour, one for poison, the value.
  const [{ bits, poison }] = cx.endings[0].value ?? [];
  const [isUndefined, isPoison] = [2n << BigInt(width), 1n << BigInt(width)];
  const value = ite(poison, number(isPoison, width + 2), join(['#b0', bitOf(poison), bits]));
  const outcome = ite(anyOf(cx.undefinedWhen), number(isUndefined, width + 2), value);
  const choices = script
    .variablesIn(outcome)
    .map(({ name, width: size }) => `(${name} ${number(0, size)})`);
  const parameters = `(a (_ BitVec ${width})) (b (_ BitVec ${width})) (ap Bool) (bp Bool)`;
  // The definitions mention the arguments, so they become `let`s inside a function of those.
  const definitions = script.text.replaceAll(/^(\(define-fun d\d+ \()/gm, `$1${parameters} `);
  const withArguments = (term: string) =>
    term.replaceAll(/(?<!define-fun )(\()?\b(d\d+)\b/g, (_, open, name) =>
      open ? `(${name} a b ap bp` : `(${name} a b ap bp)`,
    );
  const whole = `(let (${[...choices, '(unused true)'].join(' ')}) ${outcome})`;
  const questions = inputs.map((args) => {
    const values = args.map((arg) => number(arg === 'poison' ? 0n : arg, width));
    return `(simplify (f ${values.join(' ')} ${args.map((arg) => arg === 'poison').join(' ')}))`;
  });
  const output = await solveInProcess(
    [
      withArguments(definitions),
      `(define-fun f (${parameters}) (_ BitVec ${width + 2}) ${withArguments(whole)})`,
      ...questions,
    ].join('\n'),
  );
  const answers = output.trim().split('\n');
  return inputs.flatMap((args, at) => {
    const ran = new Machine(fn, { args }).finish();
    let expected = ran.kind === 'undefined' ? isUndefined : isPoison;
    if (ran.kind === 'returned' && typeof ran.value === 'bigint') expected = ran.value;
    const isSame =
      answers[at]?.startsWith('#') && BigInt(answers[at].replace('#', '0')) === expected;
    return isSame ? [] : `${body} on ${args.join()}: ${answers[at]}, not ${expected.toString(2)}`;
  });
}

const INTEGER_OPERATIONS = [
  ...words('add sub mul shl').flatMap((op) => ['', 'nuw', 'nsw'].map((flag) => `${op} ${flag}`)),
  ...words('udiv sdiv lshr ashr').flatMap((op) => [op, `${op} exact`]),
  ...words('urem srem and or xor'),
  'or disjoint',
]
  .map((op) => `%r = ${op} T %a, %b`)
  .concat(
    [...INTEGER_PREDICATES, 'samesign ult'].map(
      (name) => `%t = icmp ${name} T %a, %b\n%r = zext i1 %t to T`,
    ),
    words(
      'smin smax umin umax scmp ucmp sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat',
    ).map((name) => call(name, 'T %a, T %b')),
    words('abs ctlz cttz').flatMap((name) => [call(name, 'T %a, i1 0'), call(name, 'T %a, i1 1')]),
    words('ctpop bitreverse').map((name) => call(name, 'T %a')),
    words('fshl fshr').map((name) => call(name, 'T %a, T 6, T %b')),
    words('sadd uadd ssub usub smul umul').map(
      (name) => `%s = call {T, i1} @llvm.${name}.with.overflow(T %a, T %b)
        %v = extractvalue {T, i1} %s, 0\n%t = extractvalue {T, i1} %s, 1\n%r = select i1 %t, T 9, T %v`,
    ),
    ['', 'nuw', 'nsw'].flatMap((flag) =>
      ['sext', 'zext', 'zext nneg'].map(
        (widen) => `%t = trunc ${flag} T %a to i2\n%r = ${widen} i2 %t to T`,
      ),
    ),
    '%t = trunc T %a to i1\n%r = select i1 %t, T %b, T 3',
    '%v = bitcast T %a to <2 x i2>\n%e = extractelement <2 x i2> %v, T %b\n%r = zext i2 %e to T',
    '%v = insertelement <2 x T> <T 1, T 2>, T %a, T %b\n' + call('vector.reduce.mul', '<2 x T> %v'),
    '%v = bitcast T %a to <4 x i1>\n%w = shufflevector <4 x i1> %v, <4 x i1> zeroinitializer, <4 x i32> <i32 3, i32 0, i32 5, i32 0>\n%r = bitcast <4 x i1> %w to T',
    '%r = call range(i4 -3, 2) T @llvm.umax(T %a, T noundef %b)',
    '%r = freeze T %a',
  );

test(
  'every integer operation is encoded as it is run, on all i4 inputs',
  { timeout: 120_000 },
  async () => {
    const values: Input[] = [...Array.from({ length: 16 }, (_, n) => BigInt(n)), 'poison'];
    const inputs = values.flatMap((a) => values.map((b) => [a, b]));
    for (const body of INTEGER_OPERATIONS) {
      const tried = body.includes('%b') ? inputs : values.map((a) => [a, 0n]);
      expect(await disagreements('i4', body, tried)).toEqual([]);
    }
  },
);

const FLOAT_OPERATIONS = [
  ...['fadd', 'fsub nnan', 'fmul ninf', 'fdiv'].map((op) => `%r = ${op} T %a, %b`),
  ...words('sqrt fabs floor ceil trunc round rint').map((name) => call(name, 'T %a')),
  ...words('minnum maxnum minimum maximumnum copysign').map((name) => call(name, 'T %a, T %b')),
  ...words('fma fmuladd').map((name) => call(name, 'T %a, T %b, T %a')),
  ...FLOAT_PREDICATES.map((name) => `%t = fcmp ${name} T %a, %b\n%r = uitofp i1 %t to T`),
  ...words('i4 i32').flatMap((type) =>
    words('si ui').map(
      (sign) => `%t = fpto${sign} T %a to ${type}\n%r = ${sign}tofp ${type} %t to T`,
    ),
  ),
  '%t = fpext T %a to float\n%s = fmul float %t, 3.0\n%r = fptrunc float %s to T',
  '%t = call i1 @llvm.is.fpclass(T %a, i32 681)\n%r = uitofp i1 %t to T',
].map(
  (body) =>
    `${body.replace('%r =', '%any =')}\n%nan = fcmp uno T %any, %any\n%r = select i1 %nan, T 0xH7E00, T %any`,
);

test(
  'every float operation is encoded as it is run, on a sample of halves',
  { timeout: 120_000 },
  async () => {
    const random = new Random(1);
    const inputs = Array.from({ length: 50 }, () =>
      [0, 1].map(() => sampleNumber(random, floatType('half'))),
    );
    for (const body of FLOAT_OPERATIONS)
      expect(await disagreements('half', body, inputs)).toEqual([]);
  },
);
