/**
 * Removes copies of memory, or makes them cheaper. Front ends copy a struct wherever the language
 * says that it is passed, returned or moved, and most of those copies go through a temporary.
 *
 *   call void @make(ptr %tmp)
 *   call void @llvm.memcpy(ptr %x, ptr %tmp, i64 64, i1 false)     =>     call void @make(ptr %x)
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { is, isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { isMemoryCopy, isMemset, isVolatile } from '../../../core/ir/memory-operations';
import { spendFuel } from '../../../core/support/fuel';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { definePass } from '../../pass';
import { writeInPlace } from './call-slot';
import { copyOf, isPlainCopy } from './copy';
import { fillFromConstant, fillLikeSource, shrinkEarlierFill } from './fills';
import { copyFromOriginal, forwardArguments } from './forward';
import { joinIntoMemset } from './join-stores';
import { improveMove, removeEmptyCopy, removeUndefinedCopy } from './needless';
import { mergeSlots } from './stack-move';
import { State } from './state';
import { improveStore } from './stores';

interface Options {
  readonly ignoresLibrary: boolean;
}

export const memcpyopt = definePass<Options>({
  name: 'memcpyopt',
  className: 'MemCpyOptPass',
  summary: 'Remove copies of memory, and join stores into a memset',
  whenIdle: 'no copy can be left out or made cheaper, and no stores add up to a memset',
  options: {
    ignoresLibrary: {
      default: false,
      flag: 'enable-memcpyopt-without-libcalls',
      summary: 'Make calls of memset and memcpy even where the library lacks them',
    },
  },
  run(fn, cx) {
    const state = new State(fn, cx, cx.options.ignoresLibrary);
    for (let version = -1; version !== fn.version;) {
      version = fn.version;
      state.misses.clear();
      for (const block of fn.blocks) {
        let inst = dominatorTree(fn).isReachable(block) ? block.first : undefined;
        while (inst) inst = visit(inst, state);
      }
    }
    for (const reason of state.misses.values()) cx.missed(reason);
    for (const reason of state.notes.values()) cx.note(reason);
  },
});

/** Gives the instruction to go on with. */
function visit(inst: Instruction, state: State): Instruction | undefined {
  spendFuel();
  const { next, block } = inst;
  if (is(inst, 'store')) return improveStore(inst, state) ?? next;
  if (!isCallLike(inst)) return next;
  if (isMemset(inst)) return joinIntoMemset(inst, state) ?? next;
  if (!isMemoryCopy(inst)) {
    forwardArguments(inst, state);
    return next;
  }
  // The markers of a lifetime may go with the copy.
  let after = next;
  while (after && isLifetimeMarker(after)) after = after.next;
  const isChanged =
    inst.intrinsic === 'llvm.memmove' ? improveMove(inst, state) : improveCopy(inst, state);
  if (!isChanged) return next;
  // What took its place may be improved in turn.
  return (next?.parent ? next : after)?.previous ?? block.first;
}

/** Each way to improve a copy, from the simplest on. */
function improveCopy(call: CallLike, state: State): boolean {
  if (isVolatile(call)) return false;
  const copy = copyOf(call);
  if (
    removeEmptyCopy(copy, state) ||
    fillFromConstant(copy, state) ||
    shrinkEarlierFill(copy, state)
  )
    return true;
  const writer = state.lastWrite(call, copy.read);
  if (writer.kind === 'instruction' && isCallLike(writer)) {
    if (writeInPlace(writer, copy, state)) return true;
    if (isPlainCopy(writer) && copyFromOriginal(copy, copyOf(writer), state)) return true;
    if (isMemset(writer) && fillLikeSource(copy, writer, state)) return true;
  }
  return removeUndefinedCopy(copy, writer, state) || mergeSlots(copy, state);
}
