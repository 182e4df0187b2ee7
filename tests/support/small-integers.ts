/**
 * Straight-line functions of tiny integers, and a plain evaluator that can try all their inputs.
 */
import fc from 'fast-check';
import type { IRFunction } from '../../src/core/ir/function';
import { Flag } from '../../src/core/ir/flags';
import type { Instruction } from '../../src/core/ir/instruction';
import { operatorOf } from '../../src/core/ir/operation';
import { scalarWidth } from '../../src/core/ir/types';
import type { Value } from '../../src/core/ir/values';
import { INTEGER_PREDICATES } from '../../src/core/numeric/integer';

export type Outcome = number | 'poison';

const signed = (x: number, width: number) => (x << (32 - width)) >> (32 - width);
const ones = (x: number) => x.toString(2).replaceAll('0', '').length;

/** On whole numbers. `udiv` and `sdiv` are both `div`, of differently read operands. */
const PLAIN: Record<string, (a: number, b: number, width: number) => number> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, b) => a * 2 ** b,
  div: (a, b) => Math.trunc(a / b),
  rem: (a, b) => a % b,
  shr: (a, b) => a >> b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  cmp: (a, b) => Math.sign(a - b),
  ctpop: ones,
  ctlz: (a, _, width) => Math.clz32(a) - 32 + width,
  cttz: (a, _, width) => (a === 0 ? width : ones((a & -a) - 1)),
};

export function canEvaluate(operator: string) {
  const special = /^(icmp|select|zext|sext|trunc|abs|fsh[lr]|[us](add|sub)\.sat|&&|\|\|)$/;
  return (
    special.test(operator) ||
    operator in PLAIN ||
    /^[usla](div|rem|shr|min|max|cmp)$/.test(operator)
  );
}

function compare(predicate: string, a: number, b: number, width: number) {
  const [x, y] = predicate[0] === 's' ? [signed(a, width), signed(b, width)] : [a, b];
  return { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y }[
    predicate.slice(-2)
  ];
}

/** Not yet wrapped. `undefined` is undefined behaviour. */
function compute(inst: Instruction, args: Outcome[]): Outcome | undefined {
  const operator = operatorOf(inst);
  const width = scalarWidth(inst.operand(0).type);
  const least = -(2 ** (width - 1));
  if (operator === 'select') return args[0] === 'poison' ? 'poison' : args[args[0] ? 1 : 2];
  if (/div|rem/.test(operator)) {
    const mayOverflow = operator[0] === 's' && args[1] === 2 ** width - 1;
    if (args[1] === 'poison' || args[1] === 0) return undefined;
    if (mayOverflow && (args[0] === 'poison' || args[0] === -least)) return undefined;
  }
  if (!args.every((argument) => argument !== 'poison')) return 'poison';
  const [a, b, c] = args;
  const [sa, sb] = [signed(a, width), signed(b, width)];
  const fits = (x: number, isSigned: boolean, bits = width) =>
    x === (isSigned ? signed(x, bits) : x & (2 ** bits - 1));
  const unless = (isBroken: boolean, result: number) => (isBroken ? 'poison' : result);
  if (/^(shl|lshr|ashr)$/.test(operator) && b >= width) return 'poison';
  switch (operator) {
    case 'icmp':
      return unless(
        inst.has(Flag.samesign) && sa < 0 !== sb < 0,
        Number(compare(inst.details.predicate ?? '', a, b, width)),
      );
    case 'zext':
      return unless(inst.has(Flag.nneg) && sa < 0, a);
    case 'sext':
      return sa;
    case 'trunc': {
      const bits = scalarWidth(inst.type);
      return unless(
        (inst.has(Flag.nuw) && !fits(a, false, bits)) ||
          (inst.has(Flag.nsw) && !fits(sa, true, bits)),
        a,
      );
    }
    case 'abs':
      return unless(b === 1 && sa === least, Math.abs(sa));
    case 'ctlz':
    case 'cttz':
      return unless(b === 1 && a === 0, PLAIN[operator](a, b, width));
    case 'fshl':
    case 'fshr':
      return ((a << width) | b) >> (operator === 'fshr' ? c % width : width - (c % width));
    default:
  }
  if (operator in PLAIN) {
    const result = PLAIN[operator](a, b, width);
    const signedResult = PLAIN[operator](sa, operator === 'shl' ? b : sb, width);
    const wraps =
      (inst.has(Flag.nuw) && !fits(result, false)) ||
      (inst.has(Flag.nsw) && !fits(signedResult, true));
    return unless(wraps || (inst.has(Flag.disjoint) && (a & b) !== 0), result);
  }
  const isSigned = 'sa'.includes(operator[0]);
  const [x, y] = isSigned ? [sa, operator === 'ashr' ? b : sb] : [a, b];
  const result = PLAIN[operator.slice(1, 4)](x, y, width);
  if (operator.endsWith('.sat')) {
    return Math.max(isSigned ? least : 0, Math.min(result, isSigned ? -least - 1 : 2 ** width - 1));
  }
  return unless(inst.has(Flag.exact) && x % (operator.endsWith('shr') ? 2 ** y : y) !== 0, result);
}

/** What each value comes to, unless the function has undefined behaviour on these inputs. */
export function evaluate(fn: IRFunction, inputs: Outcome[]) {
  const values = new Map<Value, Outcome>(fn.args.map((argument, at) => [argument, inputs[at]]));
  const of = (value: Value) =>
    value.kind === 'int' ? Number(value.value) : (values.get(value) ?? 'poison');
  for (const inst of fn.instructions.slice(0, -1)) {
    const result = compute(inst, (inst.opcode === 'call' ? inst.args : inst.operands).map(of));
    if (result === undefined) return undefined;
    values.set(inst, result === 'poison' ? result : result & (2 ** scalarWidth(inst.type) - 1));
  }
  return of;
}

/** Every combination of arguments, poison among them. */
export function allInputs(fn: IRFunction) {
  return fn.args.reduce<Outcome[][]>(
    (inputs, { type }) => {
      const choices: Outcome[] = [...Array(2 ** scalarWidth(type)).keys(), 'poison'];
      return inputs.flatMap((earlier) => choices.map((choice) => [...earlier, choice]));
    },
    [[]],
  );
}

const BINARY = [
  ...['add', 'sub', 'mul', 'shl'].flatMap((name) =>
    ['', '', ' nuw', ' nsw', ' nuw nsw'].map((flags) => name + flags),
  ),
  ...['udiv', 'sdiv', 'lshr', 'ashr'].flatMap((name) => [name, `${name} exact`]),
  ...['urem', 'srem', 'or disjoint', 'and', 'and', 'and', 'or', 'or', 'xor', 'xor'],
];
const LOGIC = ['and', 'or', 'and', 'or', 'xor', 'icmp ule'];
const CALLS = ['umin', 'umax', 'smin', 'smax', 'uadd.sat', 'sadd.sat', 'usub.sat', 'ssub.sat'];

/**
 * The text of a function `@f(i4 %x, i4 %y)` that returns its last value. `binary` limits the
 * opcodes.
 */
export function smallFunctions(binary?: string[]) {
  const step = fc.array(fc.noBias(fc.nat(9999)), { minLength: 6, maxLength: 6 });
  return fc.array(step, { minLength: 2, maxLength: 7, size: 'max' }).map((steps) => {
    const pools: Record<string, string[]> = { i4: ['%y', '%x'], i1: [] };
    let last = '';
    const lines = steps.map(([kind, which, first, second, third, number], at) => {
      const pick = <T>(items: readonly T[], n = which) => items[n % items.length];
      const value = (n: number, type = 'i4') => pick(pools[type].slice(n % 2 ? -2 : 0), n >> 1);
      const a = first % 8 === 0 ? third % 16 : value(first >> 3);
      const b =
        second % 5 < 2
          ? pick([0, 1, 1, 2, 7, 8, 15, number % 16, number % 16], second >> 3)
          : value(second >> 3);
      const choices = [['i4', `${pick(binary ?? BINARY)} i4 ${a}, ${b}`]];
      if (!binary) {
        const test = [
          'i1',
          `icmp ${number % 9 ? '' : 'samesign '}${pick(INTEGER_PREDICATES)} i4 ${a}, ${b}`,
        ];
        choices.push(choices[0], choices[0], choices[0], test, test, test);
        choices.push(['i4', `call i4 @llvm.${pick(CALLS)}.i4(i4 ${a}, i4 ${b})`]);
        choices.push(
          pick(
            [
              ['i4', `call i4 @llvm.${pick(['abs', 'ctlz', 'cttz'])}.i4(i4 ${a}, i1 ${third % 2})`],
              ['i4', `call i4 @llvm.ctpop.i4(i4 ${a})`],
              [
                'i4',
                `call i4 @llvm.${pick(['fshl', 'fshr'])}.i4(i4 ${a}, i4 ${value(third)}, i4 ${b})`,
              ],
              ['i1', `trunc ${pick(['', 'nuw', 'nsw'])} i4 ${a} to i1`],
            ],
            number,
          ),
        );
      }
      if (pools.i1.length > 0) {
        const [c, d] = [value(third, 'i1'), value(number, 'i1')];
        const select = ['i4', `select i1 ${c}, i4 ${a}, i4 ${b}`];
        const logic = ['i1', `${pick(LOGIC)} i1 ${c}, ${pick([d, d, d, 'true'], first)}`];
        const shortCircuit = [
          'i1',
          pick([`select i1 ${c}, i1 ${d}, i1 false`, `select i1 ${c}, i1 true, i1 ${d}`]),
        ];
        choices.push(select, select, logic, logic, logic, shortCircuit, [
          'i4',
          `${pick(['zext', 'sext'])} i1 ${c} to i4`,
        ]);
      }
      const [type, text] = pick(choices, kind);
      pools[type].push(`%v${at}`);
      last = `${type} %v${at}`;
      return `  %v${at} = ${text}\n`;
    });
    return `define ${last.split(' ')[0]} @f(i4 %x, i4 %y) {\n${lines.join('')}  ret ${last}\n}\n`;
  });
}

/** Raise `RUNS` for a longer search. */
export function seeded(runs: number) {
  return { seed: Number(process.env.SEED ?? 22), numRuns: runs * Number(process.env.RUNS ?? 1) };
}
