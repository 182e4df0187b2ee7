/** Whether a function reads or writes through a pointer argument, or one computed from it. */
import { returnsPointerIntoArgument } from '../../../core/analysis/alias/objects';
import { Captured, capturesByArgument } from '../../../core/analysis/captures';
import {
  argumentAttribute,
  bundleTagAt,
  callEffects,
  mayWriteMemory,
  onlyReadsThrough,
} from '../../../core/ir/effects';
import type { Argument } from '../../../core/ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { Access, accessTo } from '../../../core/ir/memory-effects';
import { isVolatile } from '../../../core/ir/memory-operations';
import type { Value } from '../../../core/ir/values';

/** What one use does, and whether its result may be the pointer again. */
type UseEffect = readonly [access: number, derives: boolean];

const UNKNOWN: UseEffect = [Access.readwrite, false];

/** Bits of `Access`. To pass the pointer as one of the `trusted` arguments counts as nothing. */
export function accessThrough(pointer: Argument, trusted: ReadonlySet<Argument>): number {
  const { attributes } = pointer;
  if (attributes.has('inalloca') || attributes.has('preallocated')) return Access.readwrite;
  let all: number = Access.none;
  const pointers = new Set<Value>([pointer]);
  for (const each of pointers) {
    for (let use = each.firstUse; use; use = use.next) {
      const { user, index } = use;
      if (user.kind !== 'instruction') continue;
      const [access, derives] = isCallLike(user)
        ? effectOfCall(user, index, trusted)
        : effectOfUse(user, index);
      all |= access;
      if (all === Access.readwrite) return all;
      if (derives) pointers.add(user);
    }
  }
  return all;
}

function effectOfUse(user: Instruction, index: number): UseEffect {
  switch (user.opcode) {
    case 'getelementptr':
    case 'bitcast':
    case 'addrspacecast':
    case 'phi':
    case 'select':
      return [Access.none, true];
    case 'load':
      return isVolatile(user) ? UNKNOWN : [Access.read, false];
    case 'store':
      return isVolatile(user) || index === 0 ? UNKNOWN : [Access.write, false];
    case 'icmp':
    case 'ret':
      return [Access.none, false];
    default:
      return UNKNOWN;
  }
}

function effectOfCall(call: CallLike, index: number, trusted: ReadonlySet<Argument>): UseEffect {
  if (index === call.operandCount - 1) return [Access.read, false];
  const isArgument = index < call.argumentCount;
  const isDeopt = !isArgument && bundleTagAt(call, index) === 'deopt';
  const inBundle = isDeopt || call.intrinsic === 'llvm.assume' ? Captured.nothing : Captured.all;
  const [kept, returned] = isArgument ? capturesByArgument(call, index) : [inBundle, inBundle];
  const isTransparent = returnsPointerIntoArgument(call);
  const derives = isTransparent || ((kept | returned) & Captured.provenance) !== 0;
  // A copy in memory cannot be followed.
  if (derives && !isTransparent && mayWriteMemory(call)) return UNKNOWN;

  const receiver = isArgument ? call.calledFunction?.args.at(index) : undefined;
  const has = (name: string): boolean => isArgument && !!argumentAttribute(call, index, name);
  const access = accessTo(callEffects(call), 'argmem');
  if ((receiver && trusted.has(receiver)) || has('readnone')) return [Access.none, derives];
  if (access === Access.none || access === Access.read) return [access, derives];
  if (isDeopt || (isArgument && onlyReadsThrough(call, index))) return [Access.read, derives];
  return [has('writeonly') ? Access.write : access, derives];
}
