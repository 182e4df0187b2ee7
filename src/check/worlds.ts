/** Makes up how the functions that are only declared behave. */
import { Access } from '../core/ir/memory-effects';
import type { Random } from '../core/support/random';
import { accessToState, UNKNOWN_CALLEE, type Contract } from '../interpreter/outside/contract';
import type { ChosenCall, World } from '../interpreter/scenario';
import type { Survey } from './survey';

const REACHES = [0, 1, 1, 4, 4, 8];
/** The worlds before this one have only calls that return. */
const FIRST_UNRULY = 8;

export function makeWorld(found: Survey, random: Random, seed: number): World {
  // In some worlds a function does all that its declaration allows, and a call may rule that out.
  const contracts = seed % 2 === 0 || random.chance(0.3) ? found.promised : found.declared;
  const sometimes = (chance: number): boolean => seed >= FIRST_UNRULY && random.chance(chance);
  const someEvent = (): number => random.below(random.chance(0.7) ? 3 : 12);
  return {
    seed,
    contracts,
    writes: seed >= 2 && random.chance(0.6),
    reach: seed < 2 ? 0 : random.pick(REACHES),
    keeps: sometimes(0.35),
    frees: sometimes(0.1),
    hangs: sometimes(0.15),
    exitAt: sometimes(0.2) ? someEvent() : undefined,
    unwindAt: sometimes(0.2) ? someEvent() : undefined,
    calls: sometimes(0.2) ? stoppingCalls(contracts, random) : undefined,
    approximates: found.hasRewriteFlags.target && !found.hasRewriteFlags.source,
    mayRunOutOfMemory: found.allocates && sometimes(0.15),
  };
}

/** One of the functions whose calls are not counted as events never returns. */
function stoppingCalls(
  contracts: Record<string, Contract>,
  random: Random,
): ChosenCall[] | undefined {
  const names = Object.keys(contracts).filter(
    (name) => !(accessToState(contracts[name]) & Access.write),
  );
  if (names.length === 0) return undefined;
  const name = random.pick(names);
  const ending = random.pick(['exits', 'unwinds'] as const);
  return [{ callee: name === UNKNOWN_CALLEE ? undefined : name, ending }];
}
