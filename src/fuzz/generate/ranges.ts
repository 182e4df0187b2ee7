/** Tests that tell something about a value, and later code that asks about it again. */
import { scalarInteger } from './arithmetic';
import type { Body } from './body';
import { BOOLEAN, integerText, type NumberType } from './types';

const PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];

/** The parameters, their neighbours and a few small numbers, so that comparisons bear on each other. */
function relatedValue(body: Body, type: NumberType, mayBeConstant: boolean): string {
  const { random } = body;
  const small = (): string => integerText(type, random.pick([0, 0, 1, 2, 4, 5, 10, -1]));
  if (mayBeConstant && random.chance(0.55)) return small();
  const { name } = random.pick(body.locals.filter((local) => local.type === type).slice(0, 2));
  if (random.chance(0.75)) return name;
  return body.define(
    type,
    `${random.pick(['add', 'sub'])} ${body.flags(['nuw', 'nsw'], 0.3)}${type.text} ${name}, ${small()}`,
  );
}

export function relatedTest(body: Body): string {
  const type = scalarInteger(body);
  const [a, b] = [relatedValue(body, type, false), relatedValue(body, type, true)];
  return body.define(BOOLEAN, `icmp ${body.random.pick(PREDICATES)} ${type.text} ${a}, ${b}`);
}

/** What follows runs only where the test held. */
export function guard(body: Body): void {
  const [leave, stay] = [body.newBlock('leave'), body.newBlock('stay')];
  body.perform(`br i1 ${relatedTest(body)}, ${body.edgeTo(stay)}, ${body.edgeTo(leave)}`);
  body.nested(() => {
    body.enter(leave);
    body.returns(body.operand());
  });
  body.enter(stay);
}

/** One branch sets a flag, and the next tests it. */
export function flagThenTest(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const detour = (test: string, join = body.newBlock('join', [type, body.type])): string => {
    const then = body.newBlock('then');
    const mark = (): string[] => [relatedValue(body, type, true)];
    const [bypass] = mark();
    body.perform(`br i1 ${test}, ${body.edgeTo(then)}, ${body.edgeTo(join, [bypass])}`);
    body.nested(() => {
      body.enter(then);
      body.simpleStatements(random.below(2));
      body.observe({ name: body.operand(), type: body.type });
      body.jump(join, mark());
    });
    body.enter(join);
    return join.phis[0].name;
  };
  const flag = detour(relatedTest(body));
  body.simpleStatements(random.below(2));
  const asked = (): string =>
    body.temporary(
      `icmp ${random.pick(PREDICATES)} ${type.text} ${flag}, ${relatedValue(body, type, true)}`,
    );
  detour(random.chance(0.7) ? asked() : relatedTest(body));
}
