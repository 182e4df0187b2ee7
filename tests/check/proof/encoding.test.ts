/** The prover's picture of each operation against the interpreter's, input by input. */
import { expect, test } from 'vitest';
import { execute } from '../../../src/check/proof/execution';
import { Keys } from '../../../src/check/proof/execution/keys';
import { Setting } from '../../../src/check/proof/execution/setting';
import { isCostly, lemmasAbout } from '../../../src/check/proof/terms/lemmas';
import { anyOf, not } from '../../../src/check/proof/terms/logic';
import { rewrite } from '../../../src/check/proof/terms/rewrite';
import { Script } from '../../../src/check/proof/terms/smt-lib';
import * as terms from '../../../src/check/proof/terms/term';
import { floatType } from '../../../src/core/ir/types';
import { FLOAT_PREDICATES } from '../../../src/core/numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../../../src/core/numeric/integer';
import { Random } from '../../../src/core/support/random';
import { solveInProcess } from '../../../src/in-process-solver';
import { Machine } from '../../../src/interpreter/machine';
import { sampleNumber } from '../../../src/interpreter/samples';
import { moduleOf } from '../../support/modules';

const { constant, enterTable, FALSE, node, subterms, TermTable, TRUE, truth } = terms;
type Term = terms.Term;
type Input = bigint | 'poison';

const words = (text: string) => text.split(' ');
const call = (name: string, args: string, type = 'T') => `%r = call ${type} @llvm.${name}(${args})`;

/** Each choice is zero, as in the interpreter's first run. */
function on(args: Input[], roots: Term[]) {
  return rewrite(roots, ({ op, name, width }) => {
    if (op === 'choice') return constant(0, width);
    const arg = op === 'unknown' ? args[Number(name.split(' ')[1])] : undefined;
    if (arg === undefined) return undefined;
    return width === 0 ? truth(arg === 'poison') : constant(arg === 'poison' ? 0n : arg, width);
  });
}

/** Says that Z3 rounds as the simplifier does, on these inputs. */
async function agreesOnRounding(roundings: Term[], inputs: Input[][]) {
  const faults = inputs.flatMap((args) =>
    roundings.flatMap((term) => {
      const [result, ...operands] = on(args, [term, ...term.args]);
      const plain = node('float', term.width, operands, 0n, term.name);
      const isNan = term.width === 16 && (result.value & 0x7fffn) > 0x7c00n;
      return isNan || /fptoi|float/.test(term.name) ? [] : not(node('=', 0, [plain, result]));
    }),
  );
  const { text } = new Script(anyOf(faults), () => false);
  return (await solveInProcess(`${text}\n(check-sat)`)).trim() === 'unsat';
}

/** `body` makes `%r`, of type T, from `%a` and `%b`. Gives the inputs on which the two disagree. */
async function disagreements(type: string, body: string, inputs: Input[][]) {
  const text = `define T @f(T %a, T %b) {\n${body}\nret T %r\n}`.replaceAll(/\bT\b/g, type);
  const [fn] = moduleOf(text).definitions;
  enterTable(new TermTable(Infinity));
  const plan = { turns: 1, steps: 100, hasUndefInputs: false, follows: () => false };
  const { cx, returned } = execute(
    new Setting({ source: fn, target: fn }, new Keys(), plan),
    'target',
  );
  const [{ bits, poison }] = returned.lanes;
  const costly = subterms([bits]).filter(isCostly);
  const lemmas = costly.flatMap(lemmasAbout);
  const found = inputs.flatMap((args) => {
    const [isUndefined, isPoison, value, ...facts] = on(args, [
      anyOf(cx.undefinedWhen),
      poison,
      bits,
      ...lemmas,
    ]);
    const encoded =
      isUndefined !== FALSE ? 'undefined' : isPoison !== FALSE ? 'poison' : value.value;
    const ran = new Machine(fn, { args }).finish();
    const expected =
      ran.kind !== 'returned' ? ran.kind : typeof ran.value === 'bigint' ? ran.value : 'poison';
    if (facts.some((fact) => fact !== TRUE)) return `${body} on ${args.join()}: a lemma is false`;
    return encoded === expected ? [] : `${body} on ${args.join()}: ${encoded}, not ${expected}`;
  });
  const roundings = costly.filter(({ op }) => op === 'float');
  if (roundings.length > 0 && !(await agreesOnRounding(roundings, inputs.slice(0, 40))))
    found.push(`${body}: Z3 differs`);
  return found;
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
  ...words('si ui').map(
    (sign) => `%t = call i8 @llvm.fpto${sign}.sat(T %a)\n%r = ${sign}tofp i8 %t to T`,
  ),
  ...['1.0', '-1.0', '0.25', '-0.0'].flatMap((number) =>
    words('fadd fmul fdiv').map((op) => `%r = ${op} T %a, ${number}`),
  ),
  '%n = fneg T %a\n%r = fmul T %n, %a',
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
    const inputs = Array.from({ length: 400 }, () =>
      [0, 1].map(() => sampleNumber(random, floatType('half'))),
    );
    for (const body of FLOAT_OPERATIONS)
      expect(await disagreements('half', body, inputs)).toEqual([]);
  },
);
