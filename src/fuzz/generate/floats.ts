/** Statements for a function whose own type is a float, or a vector of them. */
import { intrinsicCall, workingType } from './arithmetic';
import type { Body } from './body';
import { float, integer } from './types';

const PREDICATES = 'oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno'.split(' ');

function fastMath(body: Body): string {
  const kind = body.random.below(10);
  if (kind < 4) return '';
  if (kind < 8) return body.flags(['nnan', 'ninf', 'nsz'], 0.5);
  return body.random.pick(['fast ', 'reassoc nsz ', 'reassoc ', 'arcp contract ']);
}

/** One operator or a chain of them, which all have the same flags. */
export function floatArithmetic(body: Body): void {
  const { random, type } = body;
  const flags = fastMath(body);
  const first = body.variable();
  let value = first;
  for (let left = 1 + random.below(3); left > 0; left--) {
    const opcode = random.pick(['fadd', 'fadd', 'fsub', 'fsub', 'fmul', 'fmul', 'fdiv', 'fneg']);
    const other = random.pick([first, body.constant(), body.operand()]);
    const pair = random.chance(0.7) ? `${value}, ${other}` : `${other}, ${value}`;
    const operands = opcode === 'fneg' ? value : pair;
    const write = (chosen: string): string => `${opcode} ${chosen}${type.text} ${operands}`;
    value = body.define(type, write(flags), () => write(fastMath(body)));
  }
}

export function floatSelection(body: Body): void {
  const { random, type } = body;
  const mask = integer(1, type.lanes);
  const [a, b] = [body.variable(), body.operand()];
  const test = `fcmp ${fastMath(body)}${random.pick(PREDICATES)} ${type.text} ${a}, ${b}`;
  const chooser = body.define(mask, test);
  if (random.chance(0.4)) return;
  const arms = random.pick([
    [a, b],
    [b, a],
    [body.operand(), body.operand()],
  ]);
  const typed = arms.map((arm) => `${type.text} ${arm}`).join(', ');
  body.define(type, `select ${fastMath(body)}${mask.text} ${chooser}, ${typed}`);
}

const INTRINSICS: readonly [name: string, operands: number][] = [
  ['fabs', 1],
  ['fabs', 1],
  ['sqrt', 1],
  ['floor', 1],
  ['trunc', 1],
  ['copysign', 2],
  ['minnum', 2],
  ['maxnum', 2],
  ['minimum', 2],
  ['maximum', 2],
  ['fma', 3],
];

export function floatIntrinsic(body: Body): void {
  const [name, count] = body.random.pick(INTRINSICS);
  const operands = [body.variable(), body.operand(), body.operand()].slice(0, count);
  const call = intrinsicCall(body, name, body.type, operands);
  body.define(body.type, call.replace('call ', `call ${fastMath(body)}`));
}

export function floatCasts(body: Body): void {
  const { random, type } = body;
  const whole = workingType(body);
  const kind = random.below(4);
  if (kind < 2) {
    const opcode = random.pick(['sitofp', 'uitofp']);
    body.define(type, `${opcode} ${whole.text} ${body.variable(whole)} to ${type.text}`);
  } else if (kind === 2) {
    const opcode = random.pick(['fptosi', 'fptoui']);
    const name = body.temporary(`${opcode} ${type.text} ${body.variable()} to ${whole.text}`);
    body.observe({ name, type: whole });
  } else {
    const other = float(type.width === 32 ? 64 : 32, type.lanes);
    const [there, back] = type.width === 32 ? ['fpext', 'fptrunc'] : ['fptrunc', 'fpext'];
    const value = body.define(other, `${there} ${type.text} ${body.variable()} to ${other.text}`);
    body.define(type, `${back} ${other.text} ${value} to ${type.text}`);
  }
}
