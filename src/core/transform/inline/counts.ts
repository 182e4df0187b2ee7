/** The runs of the inlined call are taken from the callee's profile, and given to the copy. */
import type { BasicBlock } from '../../ir/block';
import { constantInt } from '../../ir/constants';
import { setGlobalAttachments, setMetadata } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import { ValueAsMetadata } from '../../ir/metadata';
import { I32, I64 } from '../../ir/types';
import { lesser } from '../../numeric/range';
import type { CopiedBody } from './copy-body';

/** How often each block runs for one call of its function. */
export interface Frequencies {
  /** The copy's blocks are added to it. */
  readonly ofCaller: Map<BasicBlock, number>;
  readonly ofCallee: ReadonlyMap<BasicBlock, number>;
}

/** Where several blocks have become one, that runs as often as the most frequent of them. */
export function addFrequencies(
  { ofCaller, ofCallee }: Frequencies,
  site: BasicBlock,
  { blocks, entry }: CopiedBody,
): void {
  const own = new Map<BasicBlock, number>();
  for (const [block, copy] of blocks) {
    own.set(copy, Math.max(own.get(copy) ?? 0, ofCallee.get(block) ?? 0));
  }
  const scale = (ofCaller.get(site) ?? 0) / (own.get(entry) ?? 1);
  for (const [copy, frequency] of own) ofCaller.set(copy, frequency * scale);
}

/** How often the function was called while the profile was taken. */
export function entryCountOf(fn: IRFunction): bigint | undefined {
  const node = fn.metadata('prof');
  const count = node?.stringAt(0) === 'function_entry_count' ? node.integerAt(1) : undefined;
  // All ones stands for "not known".
  return count === 2n ** 64n - 1n ? undefined : count;
}

export function shareCounts(callee: IRFunction, callCount: number, body: CopiedBody): void {
  const before = entryCountOf(callee);
  if (!before) return;
  const taken = lesser(BigInt(callCount), before);
  for (const [, copy] of body.pairs) scaleCounts(copy, taken, before);
  if (taken === 0n) return;
  for (const block of body.blocks.keys()) {
    for (const inst of block.instructions) scaleCounts(inst, before - taken, before);
  }
  const left = new ValueAsMetadata(constantInt(I64, before - taken));
  const attachments = callee.attachments.map(({ kind, node }) => {
    if (kind !== 'prof') return { kind, node };
    return { kind, node: callee.module.metadata.tuple(node.operands.with(1, left)) };
  });
  setGlobalAttachments(callee, attachments);
}

/** A call has one count, or a value profile: its kind, a total, and then each callee with its count. */
function scaleCounts(inst: Instruction, part: bigint, whole: bigint): void {
  const node = isCallLike(inst) ? inst.metadata('prof') : undefined;
  const isValueProfile = node?.stringAt(0) === 'VP';
  if (!node || (!isValueProfile && inst.opcode !== 'call' && node.operands.length > 2)) return;
  const type = isValueProfile ? I64 : I32;
  const most = 2n ** BigInt(type.width) - 1n;
  const operands = node.operands.map((operand, at) => {
    const count = isValueProfile && at % 2 === 1 ? undefined : node.integerAt(at);
    if (count === undefined || (isValueProfile && count === most)) return operand;
    return new ValueAsMetadata(constantInt(type, lesser((count * part) / whole, most)));
  });
  setMetadata(inst, 'prof', inst.fn.module.metadata.tuple(operands));
}
