/** Statements that compute with integers, or with vectors of them. Each gives its last value. */
import type { Body } from './body';
import {
  BOOLEAN,
  inEachLane,
  integer,
  integerConstant,
  integerText,
  notableInteger,
  powerOfTwo,
  type NumberType,
} from './types';

export const WRAPS = ['nuw', 'nsw'];
export const FLAGS: Readonly<Record<string, readonly string[] | undefined>> = {
  add: WRAPS,
  sub: WRAPS,
  mul: WRAPS,
  shl: WRAPS,
  trunc: WRAPS,
  or: ['disjoint'],
  lshr: ['exact'],
  ashr: ['exact'],
  udiv: ['exact'],
  sdiv: ['exact'],
  zext: ['nneg'],
};
export const ASSOCIATIVE = ['add', 'add', 'add', 'mul', 'mul', 'and', 'or', 'xor'];
export const ALWAYS_DEFINED = [...ASSOCIATIVE, 'sub', 'sub', 'and', 'or', 'xor'];
export const MIN_MAX = ['umin', 'umax', 'smin', 'smax'];
const PREDICATES = 'eq eq ne ne ult ule ugt uge slt sle sgt sge'.split(' ');

/** The integer type that statements work on: the function's own, unless that is a float. */
export function workingType({ type }: Body): NumberType {
  return type.isFloat ? integer(32, type.lanes) : type;
}

/** Writes a binary operator or a min/max. `flags` are chosen at random unless they are given. */
export function operate(body: Body, opcode: string, a: string, b: string, flags?: string): string {
  const type = workingType(body);
  const write = (left: string, right: string, given?: string): string => {
    if (MIN_MAX.includes(opcode)) return intrinsicCall(body, opcode, type, [left, right]);
    const chosen = given ?? body.flags(FLAGS[opcode] ?? [], 0.2);
    return `${opcode} ${chosen}${type.text} ${left}, ${right}`;
  };
  const commutes = ASSOCIATIVE.includes(opcode) || MIN_MAX.includes(opcode);
  const again = (): string => (commutes && body.random.chance(0.5) ? write(b, a) : write(a, b));
  return body.define(type, write(a, b, flags), again);
}

export function eitherWay(
  body: Body,
  opcode: string,
  a: string,
  b: string,
  flags?: string,
): string {
  const [left, right] = body.random.chance(0.7) ? [a, b] : [b, a];
  return operate(body, opcode, left, right, flags);
}

export function intrinsicCall(
  body: Body,
  name: string,
  type: NumberType,
  operands: readonly string[],
): string {
  const args = operands.map((operand): [string, string] => [type.text, operand]);
  return body.call(type.text, `llvm.${name}.${type.suffix}`, args);
}

export const variableOf = (body: Body): string => body.variable(workingType(body));
export const operandOf = (body: Body): string => body.operand(workingType(body));

export function binary(body: Body): string {
  return eitherWay(body, body.random.pick(ALWAYS_DEFINED), variableOf(body), operandOf(body));
}

export function shift(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const opcode = random.pick(['shl', 'shl', 'lshr', 'ashr']);
  const shifted = random.chance(0.85) ? variableOf(body) : body.constant(type);
  const amount = random.chance(0.75)
    ? inEachLane(random, type, () => String(random.pick([1, 2, type.width - 1, random.below(4)])))
    : operate(body, 'and', variableOf(body), integerConstant(random, type, type.width - 1));
  const result = operate(body, opcode, shifted, amount);
  if (random.chance(0.75)) return result;
  return operate(body, opcode === 'shl' ? random.pick(['lshr', 'ashr']) : 'shl', result, amount);
}

/** The divisor is not zero, except now and then: a pass must not move such a division up. */
export function division(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const opcode = random.pick(['sdiv', 'sdiv', 'udiv', 'udiv', 'srem', 'urem']);
  const dividend = random.chance(0.5) ? body.safeVariable(type) : variableOf(body);
  if (random.chance(0.75)) {
    const divisor = inEachLane(random, type, () => {
      const value = random.chance(0.6) ? powerOfTwo(random, type) : notableInteger(random, type);
      return integerText(type, value || 3n);
    });
    return operate(body, opcode, dividend, divisor);
  }
  const divisor = body.safeVariable(type);
  if (random.chance(0.4)) return operate(body, opcode, dividend, divisor);
  const odd = operate(body, 'or', divisor, integerConstant(random, type, 1), '');
  return operate(body, opcode, dividend, odd);
}

export function compare(body: Body, type: NumberType, a: string, b: string, flags = ''): string {
  const write = (): string =>
    `icmp ${flags}${body.random.pick(PREDICATES)} ${type.text} ${a}, ${b}`;
  const text = write();
  return body.define(integer(1, type.lanes), text, () =>
    body.random.chance(0.5) ? text : write(),
  );
}

export function comparison(body: Body): string {
  const [type, flags] = [workingType(body), body.flags(['samesign'], 0.06)];
  const left = variableOf(body);
  const right = body.random.chance(0.4) ? body.constant(type) : operandOf(body);
  return compare(body, type, left, right, flags);
}

/** An `i1` to branch on. It may be one that an earlier branch has already decided. */
export function condition(body: Body): string {
  const { random } = body;
  if (random.chance(0.04)) return random.pick(['true', 'false']);
  if (body.has(BOOLEAN) && random.chance(0.3)) return body.safeVariable(BOOLEAN);
  const type = scalarInteger(body);
  const left = body.safeVariable(type);
  if (random.chance(0.4)) return compare(body, type, left, body.safeVariable(type));
  return compare(body, type, left, integerText(type, notableInteger(random, type)));
}

/** A scalar integer type of which every function has a value. */
export function scalarInteger(body: Body): NumberType {
  return integer(workingType(body).width);
}

export function selection(body: Body): string {
  const { random, type } = body;
  const mask = integer(1, type.lanes);
  const chooser = body.has(mask) && random.chance(0.4) ? body.variable(mask) : comparison(body);
  const arms = `${type.text} ${body.operand()}, ${type.text} ${body.operand()}`;
  return body.define(type, `select ${mask.text} ${chooser}, ${arms}`);
}

/** `a < b ? a : b`, `a == b ? b : a` and their relatives. */
export function selectCompared(body: Body): string {
  const type = workingType(body);
  const [a, b] = [variableOf(body), operandOf(body)];
  const chooser = compare(body, type, a, b);
  const other = body.random.chance(0.3)
    ? eitherWay(body, body.random.pick(ALWAYS_DEFINED), a, b)
    : b;
  const arms = (body.random.chance(0.5) ? [a, other] : [other, a]).map((x) => `${type.text} ${x}`);
  return body.define(type, `select ${integer(1, type.lanes).text} ${chooser}, ${arms.join(', ')}`);
}

/** Two comparisons of one value, joined by `and`, `or` or the `select` that stands for either. */
export function logic(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const mask = integer(1, type.lanes);
  const [tested, bound] = [variableOf(body), operandOf(body)];
  const a = compare(body, type, tested, bound);
  const b = compare(body, type, tested, random.chance(0.3) ? bound : operandOf(body));
  const [yes, no] = [1, 0].map((value) => integerConstant(random, mask, value));
  const forms = [
    `${random.pick(['and', 'or', 'xor'])} ${mask.text} ${a}, ${b}`,
    `${random.pick(['and', 'or'])} ${mask.text} ${a}, ${b}`,
    `select ${mask.text} ${a}, ${mask.text} ${b}, ${mask.text} ${no}`,
    `select ${mask.text} ${a}, ${mask.text} ${yes}, ${mask.text} ${b}`,
  ];
  return body.define(mask, random.pick(forms));
}

function resize(body: Body, value: string, from: NumberType, to: NumberType): string {
  if (from === to) return value;
  const opcode = to.width < from.width ? 'trunc' : body.random.pick(['zext', 'sext']);
  const write = (): string =>
    `${opcode} ${body.flags(FLAGS[opcode] ?? [], 0.12)}${from.text} ${value} to ${to.text}`;
  return body.define(to, write(), write);
}

/** Goes to another width, perhaps does something there, and comes back. */
export function casts(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const other = integer(random.pick([1, 8, 16, 32, 64]), type.lanes);
  let value = resize(body, variableOf(body), type, other);
  if (random.chance(0.2)) return compare(body, other, value, body.operand(other));
  if (random.chance(0.4)) {
    const opcode = random.pick(ALWAYS_DEFINED);
    value = body.define(other, `${opcode} ${other.text} ${value}, ${body.operand(other)}`);
  }
  return resize(body, value, other, type);
}

export function intrinsic(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const [a, b] = [variableOf(body), operandOf(body)];
  const kind = random.below(5);
  if (kind === 0) {
    const name = `llvm.${random.pick(['abs', 'ctlz', 'cttz'])}.${type.suffix}`;
    const isPoisonAtEdge = String(random.chance(0.3));
    const args: [string, string][] = [
      [type.text, a],
      ['i1', isPoisonAtEdge],
    ];
    return body.define(type, body.call(type.text, name, args));
  }
  if (kind === 1) {
    const operation = random.pick(['uadd', 'sadd', 'usub', 'ssub', 'umul', 'smul']);
    const name = `llvm.${operation}.with.overflow`;
    const mask = integer(1, type.lanes);
    const pair = `{ ${type.text}, ${mask.text} }`;
    const both = body.temporary(
      body.call(pair, `${name}.${type.suffix}`, [
        [type.text, a],
        [type.text, b],
      ]),
    );
    body.define(mask, `extractvalue ${pair} ${both}, 1`);
    return body.define(type, `extractvalue ${pair} ${both}, 0`);
  }
  const [name, operands] = random.pick<[string, string[]]>([
    [random.pick(['ctpop', 'bitreverse']), [a]],
    [`${random.pick(['uadd', 'sadd', 'usub', 'ssub'])}.sat`, [a, b]],
    [random.pick(['fshl', 'fshr']), [a, random.pick([a, b]), operandOf(body)]],
  ]);
  return body.define(type, intrinsicCall(body, name, type, operands));
}

export function freeze(body: Body): string {
  return body.define(body.type, `freeze ${body.type.text} ${body.variable()}`);
}

/** Promises something that is nearly always so. */
export function assumption(body: Body): void {
  const type = scalarInteger(body);
  const [predicate, bound] = body.random.pick([
    ['ne', 0],
    ['ne', 5],
    ['ult', -2],
    ['sgt', -7],
  ]);
  const holds = body.define(
    BOOLEAN,
    `icmp ${predicate} ${type.text} ${body.safeVariable(type)}, ${bound}`,
  );
  body.perform(body.call('void', 'llvm.assume', [['i1', holds]]));
}
