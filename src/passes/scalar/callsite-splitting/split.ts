/** Moves a call, and all above it in its block, onto both edges into that block. */
import type { BasicBlock } from '../../../core/ir/block';
import { isNullValue, type Constant } from '../../../core/ir/constants';
import {
  erase,
  eraseDebugRecords,
  insert,
  replaceAllUses,
  setDebugLocation,
  setDetails,
  setName,
  setOperand,
} from '../../../core/ir/edit';
import { isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { copyRecords, copyWith } from '../../../core/transform/copying';
import { splitEdge } from '../../../core/transform/critical-edges';
import { eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { addPhi } from '../../../core/transform/phis';

/** That `value` is `constant`, or that it is not. */
export interface Equality {
  readonly value: Value;
  readonly constant: Constant;
  readonly holds: boolean;
}

/** One way into the call's block, and what is known on it. */
export interface Arrival {
  readonly source: BasicBlock;
  readonly equalities: readonly Equality[];
}

export function splitCall(call: CallLike, arrivals: readonly Arrival[]): void {
  const { block } = call;
  const { phis, instructions } = block;
  // Nothing may stand between such a call and its `ret`, so that is copied too.
  const endsBlock = call.details.tail === 'musttail';
  const moved = instructions.slice(
    phis.length,
    endsBlock ? undefined : instructions.indexOf(call) + 1,
  );
  const paths = arrivals.map(({ source, equalities }) => {
    const copies = new Map<Value, Value>(phis.map((phi) => [phi, phi.valueFrom(source)]));
    const middle = splitEdge(source, block);
    setName(middle, `${source.name}.split`);
    const { terminator: jump } = middle;
    for (const inst of moved) {
      const copy = insert(copyWith(inst, copies), jump);
      setName(copy, inst.name);
      copyRecords(inst, copy, copies);
      copies.set(inst, copy);
      if (inst === call && isCallLike(copy)) for (const fact of equalities) applyTo(copy, fact);
    }
    if (endsBlock) erase(jump);
    return { middle, copies };
  });
  if (endsBlock) return eraseDeadBlocks([block]);

  const merge = (inst: Instruction): void => {
    const entries = paths.map(({ middle, copies }) => {
      return { value: copies.get(inst) ?? inst, block: middle };
    });
    const phi = addPhi(block, inst.type, entries, inst === call ? 'phi.call' : '');
    setDebugLocation(phi, inst.debugLocation);
    replaceAllUses(inst, phi);
  };
  for (const inst of moved.toReversed()) {
    if (inst.hasUses) merge(inst);
    eraseDebugRecords(inst);
    erase(inst);
  }
  for (const phi of phis.toReversed()) if (!phi.hasUses) erase(phi);
}

function applyTo(copy: CallLike, { value, constant, holds }: Equality): void {
  const isNonNull = !holds && constant.type.kind === 'pointer' && isNullValue(constant);
  copy.args.forEach((argument, index) => {
    if (argument !== value || (!holds && !isNonNull)) return;
    const { attributes } = copy.details;
    const old = attributes.parameter(index);
    const set = holds ? old.without('nonnull') : old.with({ name: 'nonnull' });
    setDetails(copy, { attributes: attributes.withParameter(index, set) });
    if (holds) setOperand(copy, index, constant);
  });
}
