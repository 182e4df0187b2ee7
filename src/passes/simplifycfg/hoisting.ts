/** What the rewrites that replace a branch by selects have in common. */
import type { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { eraseDebugRecords, move, setDebugLocation, setMetadata } from '../../core/ir/edit';
import { is, type Branch } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { dropBindingPromises } from '../../core/transform/promises';

/** Moves all of a block but its terminator above the branch that guarded it. */
export function hoistBody(block: BasicBlock, branch: Branch): void {
  for (const inst of block.instructions) {
    // The variables that they describe would seem to change on the other path too.
    eraseDebugRecords(inst);
    if (inst.isTerminator) return;
    dropBindingPromises(inst);
    setDebugLocation(inst, branch.debugLocation);
    move(inst, branch);
  }
}

/** A select in front of the branch, on its condition and with its weights. */
export function selectLike(
  branch: Branch,
  [ifTrue, ifFalse]: readonly Value[],
  name: string,
  flags = 0,
): Value {
  const select = new Builder(branch).select(branch.operand(0), ifTrue, ifFalse, name, flags);
  if (is(select, 'select')) {
    for (const kind of ['prof', 'unpredictable']) setMetadata(select, kind, branch.metadata(kind));
  }
  return select;
}
