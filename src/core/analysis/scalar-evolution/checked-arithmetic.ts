/** The intrinsics such as `llvm.sadd.with.overflow`, which give a result and an overflow bit. */
import { Flag } from '../../ir/flags';
import { is, type CallLike } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import type { Signedness } from '../../numeric/range';
import type { DominatorTree } from '../dominators';

export interface CheckedArithmetic {
  readonly call: CallLike;
  readonly operation: 'add' | 'sub' | 'mul';
  readonly sign: Signedness;
  /** What the plain operation may promise where the bit is false. */
  readonly flag: number;
}

export function asCheckedCall(call: Value): CheckedArithmetic | undefined {
  if (!is(call, 'call')) return undefined;
  const [, letter, name] =
    /^llvm\.([su])(add|sub|mul)\.with\.overflow$/.exec(call.intrinsic ?? '') ?? [];
  if (!name) return undefined;
  const operation = name as CheckedArithmetic['operation'];
  if (letter === 's') return { call, operation, sign: 'signed', flag: Flag.nsw };
  return { call, operation, sign: 'unsigned', flag: Flag.nuw };
}

/** For an `extractvalue` of the result, which is field 0, or of the bit, which is field 1. */
export function checkedArithmetic(value: Value, field: 0 | 1): CheckedArithmetic | undefined {
  const isField = is(value, 'extractvalue') && value.details.positions[0] === field;
  return isField ? asCheckedCall(value.operand(0)) : undefined;
}

/** Whether the result is only used behind a branch that found the bit false. */
export function isGuardedByOverflowBit(call: CallLike, dominators: DominatorTree): boolean {
  const { users } = call;
  if (!users.every((user) => is(user, 'extractvalue'))) return false;
  const uses = users.filter((user) => checkedArithmetic(user, 0)).flatMap((user) => user.uses);
  const branches = users.filter((user) => checkedArithmetic(user, 1)).flatMap((bit) => bit.users);
  return branches.some(
    (branch) =>
      is(branch, 'br') &&
      uses.every(({ user, index }) => {
        if (user.kind !== 'instruction') return false;
        const [from, to] = [branch.block, branch.successors[1]];
        const block = is(user, 'phi') ? user.incomingBlocks[index] : user.block;
        const isOnEdge = is(user, 'phi') && user.block === to && block === from;
        return !from.uniqueSuccessor && (isOnEdge || dominators.edgeDominates(from, to, block));
      }),
  );
}
