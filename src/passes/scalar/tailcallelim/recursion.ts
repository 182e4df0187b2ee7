/** Finds the calls of a function by itself after which, in effect, it only returns. */
import { AliasAnalysis, locationOf } from '../../../core/analysis/alias';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { isLoweredToCall } from '../../../core/facts/target/capabilities';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, type Constant } from '../../../core/ir/constants';
import { identityOf } from '../../../core/ir/fold';
import { scalarWidth } from '../../../core/ir/types';
import { signedMax, signedMin } from '../../../core/numeric/integer';
import { copyInstruction } from '../../../core/ir/create';
import { erase, insert } from '../../../core/ir/edit';
import { mayHaveSideEffects, mayReadMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import {
  intrinsicOf,
  is,
  isCallLike,
  type CallLike,
  type Instruction,
  type Load,
} from '../../../core/ir/instruction';
import { isAssociative } from '../../../core/ir/operation';
import { eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { isIdentical } from '../../../core/transform/merge-instructions';
import { removePredecessor } from '../../../core/transform/phis';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

export interface TailRecursion {
  readonly call: CallLike;
  /** In `return n * f(n - 1)`, the multiplication. It can be done on the way down instead. */
  readonly accumulator: Instruction | undefined;
}

function obstacleToLooping(fn: IRFunction): Reason | undefined {
  if (fn.functionType.variadic) return why`it takes a variable number of arguments`;
  const copied = fn.args.find(({ attributes }) =>
    ['inalloca', 'preallocated'].some((a) => attributes.has(a)),
  );
  if (copied) return why`each call gets its own copy of ${copied}`;
  const growing = fn.instructions.find((inst) => {
    return inst.opcode === 'alloca' && (!inst.block.isEntry || inst.operand(0).kind !== 'int');
  });
  return growing && why`${growing} would take more stack each time round`;
}

export function findTailRecursions(fn: IRFunction, cx: PassContext<object>): TailRecursion[] {
  const found: TailRecursion[] = [];
  const obstacle = obstacleToLooping(fn);
  let hasAccumulator = false;
  for (const block of fn.blocks) {
    const call = block.instructions.findLast(
      (inst) => is(inst, 'call') && inst.calledFunction === fn,
    );
    if (!is(call, 'call') || !/^(must)?tail$/.test(call.details.tail)) continue;
    if (onlyWrapsBuiltin(call)) {
      cx.missed(
        why`${call} did not become a jump: the code generator turns it into an instruction`,
      );
      continue;
    }
    if (!obstacle) returnAtOnce(block, cx);
    if (!is(block.terminator, 'ret')) continue;
    const result: TailRecursion | Reason = obstacle ?? examine(call, !hasAccumulator);
    if ('call' in result) {
      found.push(result);
      hasAccumulator ||= result.accumulator !== undefined;
    } else cx.missed(why`${call} did not become a jump: ${result}`);
  }
  return found;
}

/** A C library writes `double fabs(double x) { return __builtin_fabs(x); }`, and means no loop. */
function onlyWrapsBuiltin(call: CallLike): boolean {
  const { fn, args } = call;
  if (fn.entry.first !== call || call.next !== fn.entry.last || isLoweredToCall(fn)) return false;
  return args.every((value, index) => value === fn.args[index]);
}

/**
 * A block that jumps to nothing but a `ret` gets a copy of it, so that its call is seen to be last.
 */
function returnAtOnce(block: BasicBlock, cx: PassContext<object>): void {
  const exit = is(block.terminator, 'br') ? block.singleSuccessor : undefined;
  const ret = exit?.firstNonPhi;
  if (!exit || !is(ret, 'ret')) return;
  cx.rewrite(why`${block} now returns by itself, in place of jumping to ${exit}`, () => {
    const values = ret.operands.map((v) =>
      is(v, 'phi') && v.block === exit ? v.valueFrom(block) : v,
    );
    erase(block.terminator);
    insert(copyInstruction(ret, values), block);
    removePredecessor(exit, block);
    if (!exit.hasPredecessors) eraseDeadBlocks([exit]);
  });
}

function examine(call: CallLike, mayAccumulate: boolean): TailRecursion | Reason {
  let accumulator: Instruction | undefined;
  for (let inst = call.next; inst && !inst.isTerminator; inst = inst.next) {
    if (canRunBefore(inst, call)) continue;
    if (accumulator || !mayAccumulate || !isAccumulator(inst, call)) {
      const isOnlyUnsafe =
        !mayHaveSideEffects(inst) && !mayReadMemory(inst) && !inst.operands.includes(call);
      if (!isOnlyUnsafe) return why`${inst} still has to happen after it returns`;
      return why`${inst} may be undefined behaviour, and so cannot run before a call that may not
        return. LLVM 22 moves it there`;
    }
    accumulator = inst;
  }
  return { call, accumulator };
}

/** Once the call is a jump, what followed it runs before the next round and not after. */
function canRunBefore(inst: Instruction, call: CallLike): boolean {
  if (intrinsicOf(inst) === 'llvm.lifetime.end') return true;
  if (mayHaveSideEffects(inst) || inst.operands.includes(call)) return false;
  if (!mayHaveSideEffects(call)) return true;
  // The call may never return, so what moves above it must be harmless there.
  if (!is(inst, 'load')) return isSafeToSpeculate(inst) && !mayReadMemory(inst);
  if (new AliasAnalysis(call.fn).mayWrite(call, locationOf(inst))) return false;
  return isSafeToSpeculate(inst) || isLoadedBefore(inst, call);
}

/** Whether the same load was made above the call, with no other call between that might free it. */
function isLoadedBefore(load: Load, call: CallLike): boolean {
  for (let inst = call.previous; inst && !isCallLike(inst); inst = inst.previous) {
    if (isIdentical(inst, load)) return true;
  }
  return false;
}

/** The value that leaves the other operand as it is. Only operations that may be regrouped have one here. */
export function neutralValueOf(inst: Instruction): Constant | undefined {
  const { type } = inst;
  switch (intrinsicOf(inst)) {
    case 'llvm.umax':
      return integerOfType(type, 0);
    case 'llvm.umin':
      return integerOfType(type, -1);
    case 'llvm.smax':
      return integerOfType(type, signedMin(scalarWidth(type)));
    case 'llvm.smin':
      return integerOfType(type, signedMax(scalarWidth(type)));
    default:
      return isAssociative(inst) ? identityOf(inst.opcode, type) : undefined;
  }
}

function isAccumulator(inst: Instruction, call: CallLike): boolean {
  if (!neutralValueOf(inst)) return false;
  const usesCallOnce = (inst.operand(0) === call) !== (inst.operand(1) === call);
  return usesCallOnce && inst.hasOneUse && call.block.terminator.operands.includes(inst);
}
