/** `tail` promises that the callee touches none of the caller's allocas. */
import { reversePostorder } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import { setDetails } from '../../../core/ir/edit';
import { argumentAttribute, mayTouchMemory, mayWriteMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

interface FrameUses {
  /** The calls that are handed an address in the frame. */
  readonly receivers: Set<Instruction>;
  /** After one of these, anything may know such an address. */
  readonly escapes: Set<Instruction>;
}

const PASSES_ADDRESS_ON = ['bitcast', 'getelementptr', 'phi', 'select', 'addrspacecast'];

function findFrameUses(fn: IRFunction): FrameUses {
  const found: FrameUses = { receivers: new Set(), escapes: new Set() };
  const addresses = new Set<Value>([
    ...fn.args.filter(({ attributes }) => attributes.has('byval')),
    ...fn.instructions.filter(({ opcode }) => opcode === 'alloca'),
  ]);
  for (const address of addresses) {
    for (const { user, index } of address.uses) {
      if (user.kind !== 'instruction' || user.opcode === 'load') continue;
      if (user.opcode === 'store') {
        if (index === 0) found.escapes.add(user);
        continue;
      }
      if (isCallLike(user)) {
        // The callee gets a copy of a byval argument, not its address.
        if (argumentAttribute(user, index, 'byval')) continue;
        found.receivers.add(user);
        if (argumentAttribute(user, index, 'captures')?.numbers?.every((mask) => mask === 0n)) {
          continue;
        }
        if (mayWriteMemory(user)) found.escapes.add(user);
      } else if (!PASSES_ADDRESS_ON.includes(user.opcode)) {
        found.escapes.add(user);
      }
      addresses.add(user);
    }
  }
  return found;
}

const HARMLESS_BUNDLES = ['clang.arc.attachedcall', 'ptrauth', 'kcfi'];

function canBeMarked({ details, intrinsic }: CallLike): boolean {
  if (
    details.tail !== '' ||
    intrinsic === 'llvm.stackrestore' ||
    intrinsic === 'llvm.pseudoprobe'
  ) {
    return false;
  }
  return details.bundles.every(({ tag }) => HARMLESS_BUNDLES.includes(tag));
}

/** A call that reads no memory and has no arguments cannot learn of the frame. */
function isBlindToFrame(call: CallLike): boolean {
  return !mayTouchMemory(call) && call.argumentCount === 0;
}

export function markTailCalls(fn: IRFunction, cx: PassContext<object>): void {
  const { receivers, escapes } = findFrameUses(fn);
  const blocks = reversePostorder(fn);
  const reachable = new Set(blocks);
  const escapeBlocks = [...escapes]
    .map(({ block }) => block)
    .filter((block) => reachable.has(block));
  const afterEscape = new Set<BasicBlock>(escapeBlocks.flatMap(({ successors }) => successors));
  for (const block of afterEscape) for (const next of block.successors) afterEscape.add(next);

  for (const block of blocks) {
    let hasEscaped = afterEscape.has(block);
    for (const call of block.instructions) {
      hasEscaped ||= escapes.has(call);
      if (call.opcode !== 'call' || !canBeMarked(call)) continue;
      if (isBlindToFrame(call) || !(hasEscaped || receivers.has(call))) {
        cx.rewrite(why`Marked ${call} as tail: it cannot reach the frame of ${fn}`, () =>
          setDetails(call, { tail: 'tail' }),
        );
      } else if (call.calledFunction === fn) {
        cx.missed(
          why`${call} is not a tail call: it may use an alloca of the call that is running`,
        );
      }
    }
  }
}
