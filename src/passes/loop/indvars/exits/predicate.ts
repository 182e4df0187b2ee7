/**
 * A loop that changes nothing, and hands no value to its exits, only decides which exit is taken.
 * That is the one with the least count, which can be worked out before the loop.
 */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import {
  callEffects,
  callHas,
  isSimpleAccess,
  mayHaveSideEffects,
} from '../../../../core/ir/effects';
import { is, isCallLike, type Instruction } from '../../../../core/ir/instruction';
import { Access, effectsOn } from '../../../../core/ir/memory-effects';
import { why } from '../../../reason';
import { formula } from '../../../shared/evolution-reasons';
import type { Site } from '../site';
import { conditionThat, leavesIfTrue, ownExits, setCondition } from './exit';

export function predicateExits(site: Site): void {
  const { se, cx, loop, expander } = site;
  const { exact: whole, exits } = se.countsOf(loop);
  if (!whole || !expander.canExpand(whole)) return;
  const instructions = [...loop.blocks].flatMap((block) => block.instructions);
  const effects = instructions.filter(mayHaveSideEffects);
  if (
    !effects.every((inst) => is(inst, 'store') && isSimpleAccess(inst)) ||
    instructions.some(({ type }) => type.kind === 'token')
  )
    return;

  const own = new Set<Instruction>(ownExits(site));
  const inOrder = loop.exitingBlocks.sort((a, b) => (se.dominators.dominates(a, b) ? -1 : 1));
  const version = loop.header.fn.version;
  // An exit that comes earlier wins a tie, so none may be passed over.
  for (const { terminator } of inOrder) {
    const branch = terminator as ConditionalBranch;
    const count =
      own.has(terminator) && branch.condition.kind !== 'int'
        ? exits.get(branch.block)?.exact
        : undefined;
    const exit = count && branch.successors[leavesIfTrue(site, branch) ? 0 : 1];
    if (
      !exit ||
      exit.phis.length > 0 ||
      !expander.canExpand(count) ||
      (effects.length > 0 && !isCrash(exit))
    )
      break;
    cx.rewrite(
      why`Nothing shows how long the loop runs, so ${branch.block} leaves at once if its count, ${formula(count)}, is the least`,
      () => {
        site.loop.mayUnswitchAgain = true;
        if (count === whole)
          return setCondition(site, branch, conditionThat(site, branch, 'leaves'));
        const place = site.preheader.terminator;
        const builder = new Builder(place);
        const values = [count, whole].map((each) => expander.expand(each, place));
        const { type } = values[count.width > whole.width ? 0 : 1];
        const [a, b] = values.map((value) => builder.cast('zext', value, type));
        return setCondition(
          site,
          branch,
          builder.compare(leavesIfTrue(site, branch) ? 'eq' : 'ne', a, b),
        );
      },
    );
  }
  if (loop.header.fn.version !== version) se.forgetLoop(loop);
}

/** The program ends there without looking at its memory, so the stores that are skipped cannot be missed. */
function isCrash(block: BasicBlock): boolean {
  const isBlind = (inst: Instruction): boolean =>
    is(inst, 'unreachable') ||
    (isCallLike(inst) &&
      callHas(inst, 'nounwind') &&
      (callEffects(inst) & ~effectsOn('inaccessiblemem', Access.readwrite)) === 0);
  return block.instructions.every(isBlind);
}
