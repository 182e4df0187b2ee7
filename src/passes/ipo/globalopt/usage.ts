/** What the module does with the address of a global, and with the addresses computed from it. */
import { callAt, derivesAddress, liveUses } from '../../../core/analysis/global-uses';
import { basePointer } from '../../../core/ir/base-pointer';
import { isComposite } from '../../../core/ir/constants';
import { setGlobalProperties } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { GlobalValue, GlobalVariable } from '../../../core/ir/globals';
import { is, type Instruction, type Store } from '../../../core/ir/instruction';
import { isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import type { Use } from '../../../core/ir/use';
import { isGlobal, type User, type Value } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

export interface Usage {
  /** A user that lets the address out of sight. If there is one, the rest is incomplete. */
  escape?: User;
  isCompared: boolean;
  isRead: boolean;
  isAtomic: boolean;
  readonly writes: Instruction[];
  readonly functions: Set<IRFunction>;
}

export function usageOf(global: GlobalValue): Usage {
  const usage: Usage = {
    isCompared: false,
    isRead: false,
    isAtomic: false,
    writes: [],
    functions: new Set(),
  };
  const addresses = new Set<Value>([global]);
  for (const address of addresses) {
    for (const use of liveUses(address)) {
      const { user } = use;
      if (user.kind === 'instruction') usage.functions.add(user.fn);
      if (derivesAddress(user) || is(user, 'phi') || is(user, 'select')) addresses.add(user);
      else if (!record(use, usage)) return { ...usage, escape: holderOf(user) };
    }
  }
  return usage;
}

/** For a constant, an instruction or global that holds it, which is what a reader can find. */
export function holderOf(user: User): User {
  return isComposite(user) ? holderOf(liveUses(user)[0].user) : user;
}

/** Tells whether the use is one of those that are understood. */
function record(use: Use, usage: Usage): boolean {
  const { user, index } = use;
  if (user.kind !== 'instruction' || isVolatile(user)) return false;
  if (user.opcode === 'load' || user.opcode === 'store') {
    usage.isAtomic ||= user.details.ordering !== undefined;
  }
  const isDestination = is(user, 'store') ? index === 1 : isMemoryIntrinsic(user) && index === 0;
  if (isDestination) usage.writes.push(user);
  else if (user.opcode === 'icmp') usage.isCompared = true;
  else if (user.opcode === 'load' || isMemoryIntrinsic(user) || callAt(use)) usage.isRead = true;
  else return false;
  return !is(user, 'store') || !dependsOnThread(user.value);
}

/** The address of a thread-local variable is a constant, but another one in each thread. */
function dependsOnThread(value: Value): boolean {
  if (isGlobal(value)) return value.properties.threadLocal !== '';
  return isComposite(value) && value.operands.some(dependsOnThread);
}

/** The writes that may put something other than its initializer in the variable. */
export function changingWrites(variable: GlobalVariable, { writes }: Usage): Instruction[] {
  return writes.filter((write) => {
    if (!isWholeStore(write, variable)) return true;
    const { value } = write;
    return value !== variable.initializer && !(is(value, 'load') && value.pointer === variable);
  });
}

export function isWholeStore(write: Instruction, variable: GlobalVariable): write is Store {
  return is(write, 'store') && basePointer(write.pointer) === variable;
}

/** If its address is never compared, it may come to share that address with another global. */
export function markUnnamedAddress(
  global: GlobalValue,
  usage: Usage,
  cx: PassContext<unknown>,
): void {
  const unnamedAddress = global.hasLocalLinkage ? 'unnamed_addr' : 'local_unnamed_addr';
  if (usage.escape || usage.isCompared || global.name.startsWith('llvm.')) return;
  if ([unnamedAddress, 'unnamed_addr'].includes(global.properties.unnamedAddress)) return;
  const reason = why`Marked ${global} ${unnamedAddress}: this module never compares its address,
    or hands it on`;
  cx.rewrite(reason, () => setGlobalProperties(global, { unnamedAddress }));
}
