/** With exact counts, a hot call is judged by the time that inlining saves for the size it adds. */
import { estimatedFrequencies } from '../../../core/analysis/branch-probability';
import type { BasicBlock } from '../../../core/ir/block';
import { is, type Instruction } from '../../../core/ir/instruction';
import { entryCountOf } from '../../../core/transform/inline/counts';
import type { Payoff } from './account';
import { costOfCalling } from './calls';
import type { Forecast } from './forecast';
import type { Site } from './threshold';

/** So much code may be added however little it saves. */
const FREE_SIZE = 100;
const SIZE_PER_SAVING = 8;

export function isJudgedByPayoff({ call, callee, profile, frequency }: Site): boolean {
  return (
    profile?.isSampled === false &&
    profile.ofCall(call, frequency) === 'hot' &&
    !!entryCountOf(callee)
  );
}

/** `blockCosts` has what was charged for each block that the call can reach. */
export function payoffOf(
  { call, callee, profile, frequency, options }: Site,
  forecast: Forecast,
  cost: number,
  blockCosts: ReadonlyMap<BasicBlock, number>,
): Payoff {
  const frequencies = estimatedFrequencies(callee);
  const entries = Number(entryCountOf(callee));
  const isFolded = (inst: Instruction): boolean => {
    const condition = is(inst, 'br') || is(inst, 'switch') ? inst.condition : undefined;
    return condition ? forecast.values.get(condition)?.kind === 'int' : forecast.values.has(inst);
  };
  let [folded, size] = [0, cost];
  for (const [block, blockCost] of blockCosts) {
    const runs = Math.round(entries * (frequencies.get(block) ?? 0));
    folded += runs * block.instructions.filter(isFolded).length;
    // Code that never ran is laid out elsewhere, and so costs no room in the cache.
    if (runs === 0) size -= blockCost;
  }
  const eachCall =
    Math.round((folded * options.instructionCost) / entries) + costOfCalling(call, options);
  return {
    saved: eachCall * (profile?.countOf(call, frequency) ?? 0),
    needed: Math.ceil((Math.max(size - FREE_SIZE, 1) * (profile?.hot ?? 0)) / SIZE_PER_SAVING),
  };
}
