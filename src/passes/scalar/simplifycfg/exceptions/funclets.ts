/** Simplifies `cleanuppad` and `catchswitch`, the form that exceptions take on Windows. */
import { isUsedOnlyLocally } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { poison } from '../../../../core/ir/constants';
import { createJump } from '../../../../core/ir/create';
import { addIncoming, move, removeOperand, setOperand } from '../../../../core/ir/edit';
import { is, type Instruction, type InstructionOf } from '../../../../core/ir/instruction';
import { cutOffAt, eraseDeadBlocks } from '../../../../core/transform/dead-blocks';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { redirectEdges, replaceTerminator } from '../../../../core/transform/edges';
import { removePredecessor } from '../../../../core/transform/phis';
import { why } from '../../../reason';
import type { PassContext } from '../../../pass';
import { unwindToCaller } from './invokes';
import { isEmptyCleanup } from './landing-pads';

type CatchSwitch = InstructionOf<'catchswitch'>;

export function simplifyCleanup(exit: Instruction, cx: PassContext<unknown>): void {
  const { block } = exit;
  const pad = exit.operand(0);
  const next = exit.successors.at(0);
  if (!is(pad, 'cleanuppad')) return;
  const nextPad = next?.first;
  if (next?.singlePredecessor && is(nextPad, 'cleanuppad')) {
    cx.rewrite(why`${next} became part of the cleanup ${pad}, which is the only way there`, () => {
      replaceAndErase(nextPad, pad);
      replaceTerminator(block, createJump(next));
    });
  } else if (pad.block === block && pad.hasOneUse && isEmptyCleanup(pad.next)) {
    cx.rewrite(why`Removed ${block}: it cleans nothing up`, () => {
      if (next) bypassPad(block, next);
      else for (const source of block.predecessors) unwindToCaller(source);
      eraseDeadBlocks([block]);
    });
  }
}

/** Sends the exceptions that reach `block` to `next`. The phis that are still needed go along. */
function bypassPad(block: BasicBlock, next: BasicBlock): void {
  const sources = block.predecessors;
  for (const phi of next.phis) {
    const value = phi.valueFrom(block);
    const isOwn = is(value, 'phi') && value.block === block;
    for (const source of sources) addIncoming(phi, isOwn ? value.valueFrom(source) : value, source);
  }
  for (const phi of block.phis.filter((own) => !isUsedOnlyLocally(own))) {
    // Any other way into `next` must be a loop that came through `block` before.
    for (const other of next.predecessors) if (other !== block) addIncoming(phi, phi, other);
    move(phi, { above: next.firstNonPhi });
    addIncoming(phi, poison(phi.type), block);
  }
  for (const source of sources) {
    removePredecessor(block, source);
    redirectEdges(source, block, next);
  }
}

function handlersOf(dispatch: CatchSwitch): BasicBlock[] {
  return dispatch.successors.slice(dispatch.details.hasUnwindDestination ? 1 : 0);
}

/** Handlers are tried in order, so those behind it move up. */
function removeHandler(dispatch: CatchSwitch, handler: BasicBlock): void {
  const { operands } = dispatch;
  for (let at = operands.lastIndexOf(handler); at < operands.length - 1; at++) {
    setOperand(dispatch, at, operands[at + 1]);
  }
  removeOperand(dispatch, operands.length - 1);
  removePredecessor(handler, dispatch.block);
}

export function removeRepeatedHandlers(block: BasicBlock, cx: PassContext<unknown>): void {
  const { terminator: dispatch } = block;
  if (!is(dispatch, 'catchswitch')) return;
  const seen = new Map<string, BasicBlock>();
  for (const handler of handlersOf(dispatch)) {
    const key = handler.firstNonPhi.operands.map(({ id }) => id).join();
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, handler);
    else {
      cx.rewrite(why`${handler} never runs: ${earlier} catches the same`, () =>
        removeHandler(dispatch, handler),
      );
    }
  }
}

/** Takes away the edge to `target`. A `catchswitch` that is left with no handler goes as well. */
export function removeCatchSwitchEdge(dispatch: CatchSwitch, target: BasicBlock): void {
  const { block } = dispatch;
  const handlers = handlersOf(dispatch);
  if (!handlers.includes(target)) return unwindToCaller(block);
  if (handlers.length > 1) return removeHandler(dispatch, target);
  if (dispatch.details.hasUnwindDestination) bypassPad(block, dispatch.successors[0]);
  else for (const source of block.predecessors) unwindToCaller(source);
  cutOffAt(dispatch);
}
