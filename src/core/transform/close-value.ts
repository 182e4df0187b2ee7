/** Loop-closed form for one value: it leaves its loop only through phis in the exit blocks. */
import { dominatorTree } from '../analysis/dominators';
import type { Loop, LoopForest } from '../analysis/loops';
import type { BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { createUnary } from '../ir/create';
import { erase, insert, setDebugLocation, setUse } from '../ir/edit';
import type { Instruction, Phi } from '../ir/instruction';
import type { Value } from '../ir/values';
import { retargetRecords } from './debug-info/retarget';
import { addPhi } from './phis';
import { blockOfUse, SSAUpdater } from './ssa-updater';
import type { Use } from '../ir/use';
import { ExitCensus, type ExitChoice } from './exit-census';

/** With fewer exits, it is quicker to make all phis than to find out which are needed. */
const MANY_EXITS = 16;

const censuses = new WeakMap<readonly BasicBlock[], ExitCensus | undefined>();

/** There is none if the input has a name that one of the phis could clash with. */
function censusOf(loop: Loop, exits: readonly BasicBlock[]): ExitCensus | undefined {
  if (!censuses.has(exits)) {
    const { symbols } = loop.header.fn;
    const mayClash = (name: string): boolean =>
      Number(/\.lcssa(\d+)$/.exec(name)?.[1]) > symbols.lastSuffix;
    censuses.set(
      exits,
      [...symbols.names()].some(mayClash) ? undefined : new ExitCensus(loop, exits),
    );
  }
  return censuses.get(exits);
}

function exitsFor(
  inst: Instruction,
  uses: readonly Use[],
  loop: Loop,
  exits: readonly BasicBlock[],
): ExitChoice {
  const isPlain = !inst.isTerminator && !inst.metadataUses?.length;
  const census = isPlain && exits.length > MANY_EXITS ? censusOf(loop, exits) : undefined;
  if (census) return census.choose(inst.block, uses.map(blockOfUse));
  const tree = dominatorTree(inst.fn);
  return {
    chosen: exits.filter((exit) => tree.isAvailableAt(inst, exit.firstNonPhi)),
    skipped: [],
  };
}

/** Leads the uses outside the loop through phis in its exits. Gives the phis that it added. */
export function closeValue(inst: Instruction, loop: Loop, exits: readonly BasicBlock[]): Phi[] {
  const tree = dominatorTree(inst.fn);
  for (const use of inst.uses) {
    const isDead = use.user.kind === 'instruction' && !tree.isReachable(use.user.block);
    if (isDead) setUse(use, poison(inst.type));
  }
  const outside = inst.uses.filter((use) => !loop.has(blockOfUse(use)));
  if (outside.length === 0) return [];

  const updater = new SSAUpdater(inst.type, inst.name);
  const exitPhis = new Map<BasicBlock, Phi>();
  const { symbols } = inst.fn;
  const { chosen, skipped } = exitsFor(inst, outside, loop, exits);
  for (const [at, exit] of chosen.entries()) {
    symbols.lastSuffix += skipped.at(at) ?? 0;
    const entries = exit.predecessors.map((block) => ({ value: inst, block }));
    const phi = addPhi(exit, inst.type, entries, `${inst.name}.lcssa`);
    setDebugLocation(phi, inst.debugLocation);
    for (const use of phi.operandUses) if (!loop.has(blockOfUse(use))) outside.push(use);
    updater.define(exit, phi);
    exitPhis.set(exit, phi);
  }

  symbols.lastSuffix += skipped.at(-1) ?? 0;

  const only =
    chosen.length === 1 && !skipped.some(Boolean) ? [...exitPhis.values()][0] : undefined;
  for (const use of outside) {
    const phi = exitPhis.get(blockOfUse(use)) ?? only;
    if (phi) setUse(use, phi);
    else updater.rewriteUse(use);
  }
  retargetRecords(inst, (block) => (loop.has(block) ? inst : (only ?? updater.knownAtEnd(block))));
  for (const phi of [...exitPhis.values()].filter(({ hasUses }) => !hasUses)) erase(phi);
  return [...exitPhis.values(), ...updater.insertedPhis].filter((phi) => phi.parent);
}

/** The value as `place` may use it: through phis, if it comes from a loop that has been left. */
export function closedFor(value: Value, place: Instruction, forest: LoopForest): Value {
  if (value.kind !== 'instruction' || forest.loopOf(value.block)?.has(place.block) !== false)
    return value;
  const user = insert(createUnary('freeze', value), place);
  const pending: Instruction[] = [value];
  for (let inst = pending.pop(); inst; inst = pending.pop()) {
    const home = inst.parent && forest.loopOf(inst.block);
    if (home)
      pending.push(...closeValue(inst, home, home.exits).filter(({ block }) => !home.has(block)));
  }
  const closed = user.operand(0);
  erase(user);
  return closed;
}
