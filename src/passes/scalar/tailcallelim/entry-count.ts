/**
 * A profile counts how often a function was entered. Calls that became jumps no longer enter it.
 */
import { estimatedFrequencies } from '../../../core/analysis/branch-probability';
import type { BasicBlock } from '../../../core/ir/block';
import { constantInt } from '../../../core/ir/constants';
import { setGlobalAttachments } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { ValueAsMetadata } from '../../../core/ir/metadata';
import { I64 } from '../../../core/ir/types';

export function discountEntries(fn: IRFunction, callers: readonly BasicBlock[]): void {
  const profile = fn.metadata('prof');
  const entries = profile?.stringAt(0) === 'function_entry_count' && profile.integerAt(1);
  if (!profile || !entries) return;
  const frequencies = estimatedFrequencies(fn);
  let left = entries;
  for (const block of callers) {
    const calls = BigInt(Math.round(Number(entries) * (frequencies.get(block) ?? 0)));
    // Some call came from outside, whatever the weights say.
    if (calls < left) left -= calls;
  }
  const count = new ValueAsMetadata(constantInt(I64, left));
  const node = fn.module.metadata.tuple(profile.operands.with(1, count));
  setGlobalAttachments(
    fn,
    fn.attachments.map((old) => (old.kind === 'prof' ? { kind: 'prof', node } : old)),
  );
}
