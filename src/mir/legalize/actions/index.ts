/** Carries out what the rules decided for an instruction, and says so in words. */
import type { Instruction } from '../../instruction';
import type { LowLevelType } from '../../types';
import { typesOf, type Decision, type Resize } from '../rules';
import { NoWay, type Context, type Expansion, type Resizer } from './action';
import { bitcast } from './bitcast';
import { LOWER_ARITHMETIC } from './lower-arithmetic';
import { LOWER_PARTS } from './lower-parts';
import { LOWER_ROTATES } from './lower-rotates';
import { NARROW } from './narrow';
import { fewerElements, moreElements } from './vectors';
import { WIDEN } from './widen';

const LOWER = new Map<string, Expansion>([...LOWER_PARTS, ...LOWER_ARITHMETIC, ...LOWER_ROTATES]);

const RESIZERS: Readonly<
  Record<Resize, { verb: string; of: (opcode: string) => Resizer | undefined }>
> = {
  widen: { verb: 'widened to', of: (opcode) => WIDEN.get(opcode) },
  narrow: { verb: 'narrowed to', of: (opcode) => NARROW.get(opcode) },
  'fewer elements': { verb: 'split into pieces of', of: () => fewerElements },
  'more elements': { verb: 'padded to', of: () => moreElements },
  bitcast: { verb: 'cast to', of: () => bitcast },
};

const listed = (types: readonly LowLevelType[]): string =>
  [...new Set(types)].map(({ text }) => text).join(' with ');

/** Gives the reason for the step, or nothing if there is no way to take it. */
export function act(cx: Context, decision: Decision): string | undefined {
  const { opcode } = cx.inst;
  const types = typesOf(cx.inst);
  try {
    if ('index' in decision) {
      const { action, index, type } = decision;
      const resizer = RESIZERS[action].of(opcode);
      resizer?.(cx, type, index);
      const outcome = `${RESIZERS[action].verb} ${type.text}`;
      return resizer && `${types[index].text} is not legal for ${opcode}: ${outcome}`;
    }
    if (decision.action !== 'custom' && decision.action !== 'lower') return undefined;
    const expansion = decision.action === 'custom' ? decision.expansion : LOWER.get(opcode);
    return (
      expansion && `${listed(types)} is not legal for ${opcode}: rewritten as ${expansion(cx)}`
    );
  } catch (error) {
    if (error instanceof NoWay) return undefined;
    throw error;
  }
}

/** Why {@link act} gave nothing. */
export function obstacle(inst: Instruction, decision: Decision): string {
  const types = typesOf(inst);
  if ('index' in decision) {
    const { action, index, type } = decision;
    const goal = `${RESIZERS[action].verb} ${type.text}`;
    return `${types[index].text} would have to be ${goal}, which cannot be done for ${inst.opcode}`;
  }
  const what = `${inst.opcode} on ${listed(types)}`;
  return decision.action === 'unsupported' ? `no rule allows ${what}` : `${what} cannot be lowered`;
}
