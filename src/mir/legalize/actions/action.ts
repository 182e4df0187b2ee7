/**
 * What an action is given. It either edits the instruction in place or defines the instruction's
 * results anew, in which case the legalizer erases it. One without results it erases itself.
 */
import { operandOf, type Instruction, type Register } from '../../instruction';
import type { LowLevelType } from '../../types';
import type { Builder } from '../builder';
import type { RuleTable } from '../rules';

export interface Context {
  readonly inst: Instruction;
  readonly b: Builder;
  readonly rules: RuleTable;
  /** How many instructions an analysis may look through. */
  readonly depth: number;
  /** Tells the user where this step differs from `llc`'s on purpose. */
  readonly note: (text: string) => void;
}

/** Gives type variable `index` the type `type`. */
export type Resizer = (cx: Context, type: LowLevelType, index: number) => void;

/** Replaces an instruction with others, and ends the sentence "It was rewritten as ...". */
export type Expansion = (cx: Context) => string;

export class NoWay extends Error {}

/** Gives up on an action. It must not have edited anything yet. */
export function noWay(): never {
  throw new NoWay();
}

/** Has the instruction read `convert(register)` for its registers at these places. */
export function convertSources(
  { inst, b }: Context,
  places: readonly number[],
  convert: (register: Register) => Register,
): void {
  const { blocks } = inst;
  const chosen = new Set(places);
  let place = -1;
  const operands = inst.operands.map((operand) => {
    if (operand.kind !== 'virtual' || !chosen.has(++place)) return operand;
    if (inst.opcode === 'G_PHI') b.beforeTerminators(blocks[place]);
    return operandOf(convert(operand.register));
  });
  b.fn.change(inst, { operands });
}

export function allSources({ sources }: Instruction): number[] {
  return sources.map((_, place) => place);
}

/** Gives the instruction a result of another type, from which `restore` defines the old one. */
export function convertResult(
  { inst, b }: Context,
  type: LowLevelType,
  restore: (old: Register, result: Register) => void,
): void {
  const [old, result] = [inst.result, b.register(type)];
  b.after(inst);
  restore(old, result);
  b.fn.change(inst, { outputs: inst.outputs.with(0, operandOf(result)) });
}
