/** Calls that may unwind, and the code that catches or cleans up after them. */
import type { Body } from './body';
import { callText } from './calls';

const PAD = '{ ptr, i32 }';

function throwingCall(body: Body): string {
  const { random, type, surroundings } = body;
  if (surroundings.callees.length > 0 && random.chance(0.6))
    return callText(body, random.pick(surroundings.callees));
  return body.call(type.text, `risky.${type.suffix}`, [[type.text, body.operand()]]);
}

/** One or two invokes share a landing pad, which goes on or resumes unwinding. */
export function tryCatch(body: Body): void {
  const { random, type } = body;
  const [pad, join] = [body.newBlock('pad', [type]), body.newBlock('join', [type])];
  body.surroundings.globals.add('declare i32 @__gxx_personality_v0(...)');
  body.personality = 'personality ptr @__gxx_personality_v0 ';
  body.nested(() => {
    for (let left = 1 + random.below(2); left > 0; left--) {
      const [call, next] = [throwingCall(body), body.newBlock('returned')];
      const unwind = body.edgeTo(pad);
      const name = body.temporary(
        `${call.replace('call', 'invoke')} to ${body.edgeTo(next)} unwind ${unwind}`,
      );
      body.enter(next);
      body.locals.push({ name, type });
      body.simpleStatements(random.below(2));
    }
    body.jump(join);
  });
  body.nested(() => {
    const catches = random.chance(0.5);
    body.enter(pad);
    const exception = body.temporary(`landingpad ${PAD} ${catches ? 'catch ptr null' : 'cleanup'}`);
    body.simpleStatements(random.below(3));
    if (catches) body.jump(join);
    else body.perform(`resume ${PAD} ${exception}`);
  });
  body.enter(join);
}
