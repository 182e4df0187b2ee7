/**
 * The search downward from a write for anything that may read it. In MemorySSA the users of a def
 * are the accesses that come next, so the search follows users until it meets an overwrite.
 */
import { eachPredecessor } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import { isHiddenOnReturn, isHiddenOnUnwind } from '../../../core/analysis/object-visibility';
import { EXIT, postDominatorTree, type PostNode } from '../../../core/analysis/post-dominators';
import type { BasicBlock } from '../../../core/ir/block';
import { mayThrow } from '../../../core/ir/effects';
import type { Instruction } from '../../../core/ir/instruction';
import { coverageOf, isEndedBy } from './coverage';
import type { State } from './state';
import { endingOf, isMarker, mayRead, writeOf, type Killer, type Write } from './writes';

/** How many accesses are looked at for one killer. It is LLVM's limit. */
export const MAX_SCANNED = 150;

export interface Budget {
  left: number;
}

/** Whether nothing can read the write before the killer, or another overwrite, has replaced it. */
export function isDeadBefore(write: Write, killer: Killer, budget: Budget, state: State): boolean {
  const overwrites = findOverwrites(write, killer, budget, state);
  return (
    !!overwrites && (isHiddenOnReturn(killer.object) || isOnEveryPath(overwrites, write.inst.block))
  );
}

/** The killer and the other overwrites that the search meets, or nothing if it meets a read. */
function findOverwrites(
  write: Write,
  killer: Killer,
  budget: Budget,
  state: State,
): Instruction[] | undefined {
  const { memory, aliases } = state;
  const isExposed = !isHiddenOnUnwind(killer.object);
  const overwrites = [killer.inst];
  const users = memory.usersOf(write.inst);
  if (budget.left < users.length) return undefined;
  const met = new Set(users);
  let done = 0;
  for (const access of met) {
    if (budget.left < met.size - done++) return undefined;
    budget.left--;
    if (overwrites.some((overwrite) => overwrite !== access && memory.dominates(overwrite, access)))
      continue;
    if (access.kind === 'instruction') {
      const ending = endingOf(access);
      if (ending && isEndedBy(ending, write, state)) continue;
      if (isExposed && mayThrow(access)) return undefined;
      const isPromised =
        access === killer.inst && killer.role === 'initializes' && killer.object === write.object;
      if (!isPromised && mayRead(access, write.location, aliases)) return undefined;
      // Round a loop the write meets itself, but perhaps at another address.
      if (access === write.inst && !state.isInvariant(write.location.pointer)) return undefined;
      if (access === killer.inst || access === write.inst || memory.kindOf(access) !== 'def')
        continue;
      if (!isMarker(access) && overwritesWhole(access, write, state)) {
        if (!state.isEarlier(write.inst.block, access.block)) return undefined;
        if (!isHiddenOnReturn(killer.object)) overwrites.push(access);
        continue;
      }
    }
    for (const user of memory.usersOf(access)) met.add(user);
  }
  return overwrites;
}

export function overwritesWhole(inst: Instruction, write: Write, state: State): boolean {
  const later = writeOf(inst);
  return !!later && coverageOf(later, write, state).kind === 'whole';
}

/** LLVM's limit. */
const MAX_BLOCKS_ON_PATHS = 50;

/** Whether every path from `start` to a way out of the function meets one of the overwrites. */
export function isOnEveryPath(overwrites: readonly Instruction[], start: BasicBlock): boolean {
  const tree = postDominatorTree(start.fn);
  const blocks = new Set<PostNode>(overwrites.map(({ block }) => block));
  const meeting = [...blocks].reduce((a, b) => tree.nearestCommonDominator(a, b));
  // The caller never comes to look at memory after an `unreachable`.
  const exits = tree.ends.filter(({ terminator }) => terminator.opcode !== 'unreachable');
  const isPassed = tree.dominates(meeting, start);
  if (!isPassed && exits.length === tree.ends.length) return false;
  const uncovered = new Set(isPassed && meeting !== EXIT ? [meeting] : exits);
  for (const block of uncovered) {
    if (blocks.has(block) || !dominatorTree(start.fn).isReachable(block)) continue;
    if (block === start) return false;
    for (const source of eachPredecessor(block)) {
      if (uncovered.add(source).size >= MAX_BLOCKS_ON_PATHS) return false;
    }
  }
  return true;
}

/** Whether anything in the function may read the location after the write, overwritten or not. */
export function mayBeReadLater({ inst, location }: Write, state: State): boolean {
  const { memory, aliases } = state;

  const met = new Set(memory.usersOf(inst));
  for (const access of met) {
    if (met.size >= MAX_SCANNED) return true;
    if (access.kind === 'block') {
      if (!state.isInvariant(location.pointer)) return true;
    } else if (mayRead(access, location, aliases)) return true;
    else if (memory.kindOf(access) !== 'def') continue;
    for (const user of memory.usersOf(access)) met.add(user);
  }
  return false;
}
