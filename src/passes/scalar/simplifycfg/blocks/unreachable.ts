/**
 * Works back from an `unreachable`. What is sure to lead there never runs either.
 *
 *   a:   br i1 %c, label %ok, label %bad            a: call void @llvm.assume(i1 %c)
 *   bad: store i32 1, ptr %p                 =>        br label %ok
 *        unreachable
 */
import type { BasicBlock } from '../../../../core/ir/block';
import { createUnreachable } from '../../../../core/ir/create';
import { eraseDebugRecords, setDetails } from '../../../../core/ir/edit';
import { alwaysContinues, callHas } from '../../../../core/ir/effects';
import { is, type Instruction } from '../../../../core/ir/instruction';
import { eraseDeadBlocks, eraseUnreached } from '../../../../core/transform/dead-blocks';
import { eraseDeadChains } from '../../../../core/transform/dead-code';
import { replaceTerminator } from '../../../../core/transform/edges';
import { why } from '../../../reason';
import { removeCatchSwitchEdge } from '../exceptions/funclets';
import { turnIntoCall } from '../exceptions/invokes';
import type { Context } from '../options';
import { removeCasesWhere } from '../../../../core/transform/switch-cases';
import { assumeNotTaken } from './undefined-edges';

export function removeWhatLeadsToUnreachable(block: BasicBlock, cx: Context): void {
  const end = block.terminator;
  const doomed: Instruction[] = [];
  for (let inst = end.previous; inst && leadsOn(inst); inst = inst.previous) doomed.push(inst);
  const isWhole = doomed.at(-1) === block.first || end === block.first;
  const canGo = isWhole && !block.isEntry && block.predecessors.every((p) => canAvoid(p, block));
  const eraseDoomed = (): void => {
    eraseDebugRecords(end);
    eraseUnreached(doomed);
  };
  if (canGo) {
    cx.rewrite(
      why`Removed ${block} and the edges to it: entering it is undefined behaviour`,
      () => {
        eraseDoomed();
        for (const source of new Set(block.predecessors)) avoid(source, block);
        eraseDeadBlocks([block]);
      },
    );
    return;
  }
  const avoiding = isWhole
    ? [...new Set(block.predecessors)].filter((p) => hasAvoidableEdge(p, block))
    : [];
  if (doomed.length > 0) {
    cx.rewrite(why`Removed ${doomed.toReversed()}: unreachable is sure to follow`, eraseDoomed);
  }
  for (const source of avoiding) {
    cx.rewrite(why`${source} no longer goes to ${block}, which is unreachable`, () =>
      avoid(source, block),
    );
  }
}

/** A `catchpad` may run the copy constructor of the exception, and that may never return. */
function leadsOn(inst: Instruction): boolean {
  if (inst.opcode === 'catchpad') return inst.fn.personality?.name === 'ProcessCLRException';
  return alwaysContinues(inst);
}

const AVOIDING_TERMINATORS = ['br', 'catchswitch', 'cleanupret'];

function hasAvoidableEdge({ terminator }: BasicBlock, target: BasicBlock): boolean {
  if (is(terminator, 'switch')) return terminator.cases.some(({ block }) => block === target);
  if (is(terminator, 'invoke')) return terminator.successors[1] === target;
  return AVOIDING_TERMINATORS.includes(terminator.opcode);
}

/** A switch must keep its default, and an invoke its normal destination. */
function canAvoid(source: BasicBlock, target: BasicBlock): boolean {
  const { terminator } = source;
  if (is(terminator, 'switch')) return terminator.defaultBlock !== target;
  return hasAvoidableEdge(source, target);
}

function avoid(source: BasicBlock, target: BasicBlock): void {
  const { terminator } = source;
  if (is(terminator, 'br')) {
    const { operands } = terminator;
    assumeNotTaken(terminator, target);
    eraseDeadChains(operands);
  } else if (is(terminator, 'switch')) {
    removeCasesWhere(terminator, ({ block }) => block === target);
  } else if (is(terminator, 'invoke')) {
    const call = turnIntoCall(terminator);
    if (callHas(call, 'nounwind')) return;
    const { attributes } = call.details;
    setDetails(call, {
      attributes: attributes.withFunction(attributes.fn.with({ name: 'nounwind' })),
    });
  } else if (is(terminator, 'catchswitch')) {
    removeCatchSwitchEdge(terminator, target);
  } else if (is(terminator, 'cleanupret')) {
    replaceTerminator(source, createUnreachable());
  }
}
