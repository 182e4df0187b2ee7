/** What is used after the loop is computed from the loop's count, and no longer by going round. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import { isRecurrence, type Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { atIteration } from '../../../core/analysis/scalar-evolution/recurrences';
import type { BasicBlock } from '../../../core/ir/block';
import { setOperand } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { keepsLoopsClosed } from '../shared/body';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { isCheap, type Site } from './site';

interface ExitValue {
  readonly phi: Phi;
  readonly index: number;
  readonly inst: Instruction;
  readonly last: Expression;
  readonly isCheap: boolean;
}

export function replaceExitValues(site: Site): void {
  const { se, cx, loop, expander } = site;
  const found = loop.exits.flatMap(({ phis }) =>
    phis
      .filter((phi) => phi.hasUses && se.has(phi))
      .flatMap((phi) => phi.operands.flatMap((_, index) => exitValueOf(site, phi, index) ?? [])),
  );
  const freesLoop = wouldBeDead(loop, found);
  for (const { phi, index, inst, last, ...cost } of found) {
    if (!cost.isCheap && !freesLoop) {
      cx.missed(
        why`After the loop ${inst} is ${formula(last)}, but that costs too much while the loop has to stay`,
      );
      continue;
    }
    cx.rewrite(
      why`After the loop at ${loop.header}, ${inst} is ${formula(last)}: ${formula(se.of(inst))} in its last iteration`,
      () => {
        const value = expander.expand(
          last,
          is(inst, 'phi') || inst.info.pad ? (inst.block.firstInsertionPoint ?? inst) : inst,
        );
        setOperand(phi, index, value);
        se.forget(phi);
        site.unneeded.push(inst);
        if (phi.operandCount === 1 && keepsLoopsClosed(phi, value, se.forest))
          replaceAndErase(phi, value);
      },
    );
  }
}

function exitValueOf(site: Site, phi: Phi, index: number): ExitValue | undefined {
  const { se, loop, cx } = site;
  const [inst, from] = [phi.operand(index), phi.incomingBlocks[index]];
  if (!isInstruction(inst) || loop.isInvariant(inst) || se.forest.loopOf(from) !== loop)
    return undefined;
  const last = lastValueOf(site, se.of(inst), from);
  if (!last) {
    if (isRecurrence(se.of(inst), loop))
      cx.missed(
        why`The last value of ${inst} is not known, as the count of the loop at ${loop.header} is not`,
      );
    return undefined;
  }
  if (last.operands.length > 0 && feedsSideEffect(inst, loop)) {
    cx.missed(
      why`After the loop ${inst} is ${formula(last)}, but the loop has to compute it anyway`,
    );
    return undefined;
  }
  return { phi, index, inst, last, isCheap: isCheap(site, [last], inst) };
}

/** Where the whole loop has no count, the count of this exit will do: the value is only wanted if it is taken. */
function lastValueOf(
  { se, loop, expander }: Site,
  expression: Expression,
  from: BasicBlock,
): Expression | undefined {
  const fits = (last: Expression): boolean =>
    se.isInvariant(last, loop) && expander.canExpand(last);
  const seen = se.seenFrom(expression, loop.parent);
  if (fits(seen)) return seen;
  const count = se.countsOf(loop).exits.get(from)?.exact;
  const last =
    count && isRecurrence(expression, loop) ? atIteration(se, expression, count) : undefined;
  return last && fits(last) ? last : undefined;
}

function feedsSideEffect(root: Instruction, loop: Loop): boolean {
  const reached = new Set([root]);
  for (const inst of reached) {
    if (mayHaveSideEffects(inst)) return true;
    for (const user of inst.users)
      if (isInstruction(user) && loop.has(user.block)) reached.add(user);
  }
  return false;
}

/** Whether nothing would need the loop, once these values are computed outside it. */
function wouldBeDead(loop: Loop, found: readonly ExitValue[]): boolean {
  const { exits, exitingBlocks } = loop;
  if (exits.length !== 1 || exitingBlocks.length !== 1) return false;
  const isFreed = (phi: Phi): boolean => {
    const value = phi.valueFrom(exitingBlocks[0]);
    return (
      found.some((each) => each.phi === phi) ||
      !isInstruction(value) ||
      value.operands.every((operand) => loop.isInvariant(operand))
    );
  };
  return (
    exits[0].phis.every(isFreed) &&
    ![...loop.blocks].some((block) => block.instructions.some(mayHaveSideEffects))
  );
}

/** An exit whose test never changes is taken in the first iteration or not at all. */
export function useFirstValuesAtExits({ se, cx, loop, latch, preheader }: Site): void {
  for (const phi of loop.exits.flatMap(({ phis }) => phis)) {
    for (const [index, { value, block }] of phi.incoming.entries()) {
      const { terminator } = block;
      const test =
        isConditional(terminator) || is(terminator, 'switch') ? terminator.condition : undefined;
      if (!is(value, 'phi') || value.block !== loop.header || !test || !loop.isInvariant(test))
        continue;
      if (!se.dominators.dominates(block, latch)) continue;
      const first = value.valueFrom(preheader);
      cx.rewrite(
        why`${block} leaves the loop in the first iteration or never, so ${value} is then still ${first}`,
        () => setOperand(phi, index, first),
      );
    }
  }
}
