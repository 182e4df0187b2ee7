/** Statements for a function whose own type is a vector of integers. */
import type { Body } from './body';
import { integer, laneOf } from './types';

export function moveLane(body: Body): void {
  const { random, type } = body;
  const lane = laneOf(type);
  const index = (): string => `i32 ${random.below(type.lanes)}`;
  if (random.chance(0.6)) {
    body.define(lane, `extractelement ${type.text} ${body.variable()}, ${index()}`);
  }
  if (random.chance(0.3)) return;
  const parts = `${type.text} ${body.operand()}, ${lane.text} ${body.operand(lane)}`;
  body.define(type, `insertelement ${parts}, ${index()}`);
}

export function shuffle(body: Body): void {
  const { random, type } = body;
  const hasOneSource = random.chance(0.5);
  const second = hasOneSource ? 'poison' : body.operand();
  const positions = Array.from({ length: type.lanes }, (_, own) => {
    if (random.chance(0.05)) return 'i32 poison';
    return `i32 ${random.chance(0.3) ? own : random.below(type.lanes * (hasOneSource ? 1 : 2))}`;
  });
  const mask = `<${type.lanes} x i32> <${positions.join(', ')}>`;
  const sources = `${type.text} ${body.variable()}, ${type.text} ${second}`;
  body.define(type, `shufflevector ${sources}, ${mask}`);
}

/** Makes one scalar of all the lanes. */
export function collapse(body: Body): void {
  const { random, type } = body;
  if (random.chance(0.5)) {
    const name = `llvm.vector.reduce.${random.pick(['add', 'and', 'xor', 'umax', 'smin'])}`;
    const lane = laneOf(type);
    body.define(
      lane,
      body.call(lane.text, `${name}.${type.suffix}`, [[type.text, body.variable()]]),
    );
    return;
  }
  const whole = integer(type.width * type.lanes);
  const bits = body.define(whole, `bitcast ${type.text} ${body.variable()} to ${whole.text}`);
  if (random.chance(0.5)) body.define(type, `bitcast ${whole.text} ${bits} to ${type.text}`);
}
