/** Statements that call, and the bodies of functions that call themselves. */
import { operate } from './arithmetic';
import type { Body, Callee } from './body';
import { someObject } from './memory';
import { BOOLEAN } from './types';

/** `first` stands in for the first argument. */
export function callText(body: Body, { name, result, parameters }: Callee, first?: string): string {
  const args = parameters.map((type, index) => {
    if (!type) return `ptr ${someObject(body)}`;
    return `${type.text} ${(index === 0 ? first : undefined) ?? body.operand(type)}`;
  });
  return `call ${result.text} ${name}(${args.join(', ')})`;
}

/** Calls a function that the module defines, or failing that an outside one. */
export function callDefined(body: Body): void {
  const { callees } = body.surroundings;
  if (callees.length === 0) return callOutside(body);
  const callee = body.random.pick(callees);
  body.define(callee.result, callText(body, callee));
}

export function callOutside(body: Body): void {
  const { random, type } = body;
  const name = body.operand();
  const kind = random.below(4);
  if (kind < 2) return body.observe({ name, type });
  const [stem, promises] = kind === 2 ? ['get', ''] : ['pure', 'nounwind willreturn memory(none)'];
  body.define(type, body.call(type.text, `${stem}.${type.suffix}`, [[type.text, name]], promises));
}

/**
 * Ends a function with a call of itself, whose result it returns as it is or after one more step.
 * The low bits of the first argument count down, so it goes at most three calls deep.
 */
export function recurse(body: Body, self: Callee): void {
  const { random, type } = body;
  const [base, deeper] = [body.newBlock('base'), body.newBlock('deeper')];
  const depth = body.define(type, `and ${type.text} ${body.locals[0].name}, 3`);
  const isDone = body.define(BOOLEAN, `icmp eq ${type.text} ${depth}, 0`);
  const shared = random.chance(0.4) ? body.newBlock('done', [type]) : undefined;
  const finish = (value: string): void =>
    shared ? body.jump(shared, [value]) : body.returns(value);
  body.perform(`br i1 ${isDone}, ${body.edgeTo(base)}, ${body.edgeTo(deeper)}`);
  body.nested(() => {
    body.enter(base);
    finish(body.operand());
  });
  body.nested(() => {
    body.enter(deeper);
    body.statements(random.below(3));
    const other = body.operand();
    const less = body.define(type, `add ${type.text} ${depth}, -1`);
    const result = body.temporary(callText(body, self, less));
    if (random.chance(0.25)) body.simpleStatements(1);
    const opcode = random.pick(['add', 'add', 'mul', 'xor', 'or', 'sub', 'umax']);
    finish(
      random.pick([
        () => result,
        () => result,
        () => other,
        () => operate(body, opcode, result, other),
        () => operate(body, opcode, other, result),
      ])(),
    );
  });
  if (!shared) return;
  body.enter(shared);
  body.returns(shared.phis[0].name);
}
