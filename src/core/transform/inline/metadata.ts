/** What the metadata of the inlined call says of the accesses and calls in the copy. */
import { setMetadata } from '../../ir/edit';
import { mayTouchMemory } from '../../ir/effects';
import { isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import type { MDNode, MDOperand } from '../../ir/metadata';
import type { CopiedBody } from './copy-body';

export function passOnMetadata(call: CallLike, { pairs }: CopiedBody): void {
  const groups = call.metadata('llvm.access.group');
  const loops = call.metadata('llvm.mem.parallel_loop_access');
  for (const [, copy] of pairs) {
    if (isCallLike(copy) && copy.metadata('callsite')) extendContext(copy, call);
    if (!mayTouchMemory(copy)) continue;
    if (groups) addMembers(copy, 'llvm.access.group', groups);
    if (loops) addMembers(copy, 'llvm.mem.parallel_loop_access', loops);
  }
}

function addMembers(inst: Instruction, kind: string, added: MDNode): void {
  // An access group stands for a list of just itself.
  const membersOf = (node: MDNode): readonly MDOperand[] =>
    node.operands.length > 0 ? node.operands : [node];
  const own = inst.metadata(kind);
  const all = own && new Set([...membersOf(added), ...membersOf(own)]);
  setMetadata(inst, kind, all && own !== added ? inst.fn.module.metadata.tuple([...all]) : added);
}

/**
 * A memory profile tells allocations apart by the calls that led to them. `!callsite` lists those
 * that have been inlined, and `!memprof` the profiled call stacks, of which only some now apply.
 */
function extendContext(copy: CallLike, call: CallLike): void {
  const { metadata } = copy.fn.module;
  const outer = call.metadata('callsite');
  const stack =
    outer && metadata.tuple([...(copy.metadata('callsite')?.operands ?? []), ...outer.operands]);
  const applies = (record: MDOperand): boolean => {
    const profiled = record?.kind === 'node' ? record.nodeAt(0) : undefined;
    if (!stack || !profiled) return false;
    return stack.operands.every((_, at) => {
      return at >= profiled.operands.length || stack.integerAt(at) === profiled.integerAt(at);
    });
  };
  const records = copy.metadata('memprof')?.operands.filter(applies);
  setMetadata(copy, 'callsite', records?.length === 0 ? undefined : stack);
  setMetadata(copy, 'memprof', records?.length ? metadata.tuple(records) : undefined);
}
