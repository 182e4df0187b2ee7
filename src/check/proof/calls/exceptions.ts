/** An exception is one lane: a token that stands for what was thrown. */
import { Flag } from '../../../core/ir/flags';
import type { Instruction } from '../../../core/ir/instruction';
import type { Execution } from '../execution/execution';
import { mapLeaves } from '../memory/provenance';
import { and, not } from '../terms/logic';
import { unknown, type Term } from '../terms/term';
import { defined, type Lanes } from '../values/lanes';

const TOKEN_WIDTH = 16;
const LANDING = 'landing';

export function newException(name: string, key: readonly Term[]): Lanes {
  return [defined(unknown(`${name} throws`, TOKEN_WIDTH, key))];
}

/** The value of a `landingpad`. An exception that it does not catch goes on to the caller. */
export function land(cx: Execution, pad: Instruction, exception: Lanes): Lanes {
  const { keys } = cx.setting;
  const token = exception[0].bits;
  const { personality } = pad.fn;
  const clauses = [...pad.operands, ...(personality ? [personality] : [])].map((one) =>
    keys.ofConstant(one),
  );
  const catchesAll =
    pad.has(Flag.cleanup) ||
    pad.operands.some(({ kind, type }) => kind === 'zero' && type.kind === 'pointer');
  if (!catchesAll) {
    const { state } = cx;
    const isCaught = unknown(`${clauses.join()} catches`, 0, [token]);
    cx.frames
      .at(-1)
      ?.thrown.push({ state: state.fork(and(state.reached, not(isCaught))), lanes: exception });
    state.reached = and(state.reached, isCaught);
  }
  return cx.input(`${LANDING} ${clauses.join()}`, pad.type, [token], true);
}

/** What `resume` throws: the exception that landed, if it is given that pad's value unchanged. */
export function resumed(value: Lanes): Lanes {
  const tokens = value.map(({ bits }, lane) =>
    mapLeaves(bits, (leaf) => {
      const isLanded =
        leaf.op === 'unknown' && leaf.name.startsWith(LANDING) && leaf.name.endsWith(` ${lane}`);
      return isLanded ? leaf.args[0] : unknown(`lane ${lane} resumed`, TOKEN_WIDTH, [leaf]);
    }),
  );
  const isOne = tokens.length > 0 && tokens.every((token) => token === tokens[0]);
  return isOne
    ? [defined(tokens[0])]
    : newException(
        'resume',
        value.flatMap(({ bits, poison }) => [bits, poison]),
      );
}
