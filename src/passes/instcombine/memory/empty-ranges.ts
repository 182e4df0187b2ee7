/** Intrinsics that come in pairs do nothing if nothing happens between the two. */
import { intrinsicSet, type IntrinsicSet } from '../../../core/facts/intrinsics';
import { erase } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { intrinsicOf, is, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { present } from '../../../core/support/invariant';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';

/** The start that `end` closes, if only other starts and ends lie between them. */
function adjacentStart(end: CallLike, starts: IntrinsicSet): CallLike | undefined {
  for (let inst = end.previous; is(inst, 'call'); inst = inst.previous) {
    if (inst.intrinsic === end.intrinsic) continue;
    if (!starts.has(inst.intrinsic)) return undefined;
    const [object, source] = inst.args;
    if (source === end.operand(0)) return undefined;
    if (object === end.operand(0)) return inst;
  }
  return undefined;
}

function eraseEmptyRange(end: CallLike, starts: IntrinsicSet, cx: Combiner): boolean {
  const start = adjacentStart(end, starts);
  if (!start) return false;
  return cx.erase(end, why`Nothing happens between ${start} and ${end}`, () => erase(start));
}

/** These report an access to a slot whose life is over, however short that was. */
const WATCHING_LIFETIMES = [
  'sanitize_address',
  'sanitize_memory',
  'sanitize_hwaddress',
  'sanitize_memtag',
];
const LIFETIME_STARTS = intrinsicSet('llvm.lifetime.start');
const LIST_STARTS = intrinsicSet('llvm.va_start', 'llvm.va_copy');

/** The next instruction that could change or depend on the height of the stack, or the terminator. */
function nextStackUser(start: Instruction): Instruction {
  let inst = present(start.next, 'a terminator');
  for (; inst.next && inst.opcode !== 'alloca'; inst = inst.next) {
    if (inst.opcode === 'call' && (!inst.intrinsic || mayHaveSideEffects(inst))) break;
  }
  return inst;
}

const STACK_RESTORE = combine(['stackrestore'], (restore, cx) => {
  const saved = restore.operand(0);
  if (is(saved, 'call') && saved.intrinsic === 'llvm.stacksave' && saved.block === restore.block) {
    if (nextStackUser(saved) === restore) {
      return cx.erase(restore, why`The stack has not grown since ${saved}`);
    }
  }
  const next = nextStackUser(restore);
  const restoresToo =
    is(next, 'ret') || is(next, 'resume') || intrinsicOf(next) === 'llvm.stackrestore';
  return restoresToo && cx.erase(restore, why`Deleted ${restore}, as ${next} sets the stack again`);
});

export const EMPTY_RANGES: Combines = [
  combine(['lifetime.end'], (end, cx) => {
    const isWatched = WATCHING_LIFETIMES.some((name) => cx.fn.attributes.fn.has(name));
    return !isWatched && eraseEmptyRange(end, LIFETIME_STARTS, cx);
  }),
  combine(['va_end'], (end, cx) => eraseEmptyRange(end, LIST_STARTS, cx)),
  STACK_RESTORE,
];
