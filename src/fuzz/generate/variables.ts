/** Internal variables, of which a pass can see every use. */
import type { Body } from './body';

/** Each has its own start, so that some are never changed by what is stored into them. */
const STARTS = ['0', '0', '7'];

function someVariable(body: Body): { name: string; start: string } {
  const { random, type, surroundings } = body;
  const index = random.below(STARTS.length + 1);
  if (index < STARTS.length) {
    const [name, start] = [`@state${index}`, STARTS[index]];
    surroundings.globals.add(`${name} = internal global ${type.text} ${start}`);
    return { name, start };
  }
  surroundings.globals.add(
    `@pair = internal global [2 x ${type.text}] [${type.text} 1, ${type.text} 2]`,
  );
  return {
    name: `getelementptr inbounds (${type.text}, ptr @pair, i64 ${random.below(2)})`,
    start: '1',
  };
}

export function readVariable(body: Body): void {
  body.define(body.type, `load ${body.type.text}, ptr ${someVariable(body).name}`);
}

export function writeVariable(body: Body): void {
  const { name, start } = someVariable(body);
  body.perform(
    `store ${body.type.text} ${body.random.pick([start, '1', '1', body.operand()])}, ptr ${name}`,
  );
}
