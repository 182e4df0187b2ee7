/** MemorySSA in LLVM's notation, with the numbers that LLVM gives: `3 = MemoryDef(2)`. */
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import { addTo, groupedBy } from '../../support/lists';
import { onlyLocationOf } from '../alias';
import { dominatorTree } from '../dominators';
import { LIVE_ON_ENTRY, memorySSA, type MemoryAccess, type MemoryVersion } from '.';
import { clobberOf, readsConstantMemory } from './walker';

/** `opt` does not look for the clobber of a use that has more versions above it to check. */
const MAX_VERSIONS_CHECKED = 100;

/**
 * The blocks with phis, as Sreedhar and Gao's algorithm finds them. It takes definitions from the
 * deepest up, and looks under each for edges that lead no deeper than the definition.
 */
function phisInOrder(fn: IRFunction): Set<BasicBlock> {
  const [memory, tree] = [memorySSA(fn), dominatorTree(fn).snapshot];
  const preorder = tree.preorder();
  const defining = new Set(preorder.filter((block) => memory.defsIn(block).length > 0));
  const searched = new Set(defining);
  const phis = new Set<BasicBlock>();
  const roots = preorder.filter((block) => defining.has(block) || memory.hasPhi(block));
  const levels = [...groupedBy(roots, (block) => tree.depth(block))].sort(([a], [b]) => b - a);
  for (const [depth, waiting] of levels) {
    // A block whose only definition is its phi has its turn once that phi has been found.
    const isReady = (block: BasicBlock): boolean => defining.has(block) || phis.has(block);
    for (let at = waiting.findLastIndex(isReady); at >= 0; at = waiting.findLastIndex(isReady)) {
      const pending = waiting.splice(at, 1);
      for (let block = pending.pop(); block; block = pending.pop()) {
        for (const next of block.successors) if (tree.depth(next) <= depth) phis.add(next);
        for (const child of tree.children(block)) {
          if (!searched.has(child)) pending.push(child);
          searched.add(child);
        }
      }
    }
  }
  return phis;
}

/** Equal for two uses that read the same thing. */
function keyOf(use: Instruction): string {
  if (isCallLike(use)) return [use.callee, ...use.args].map(({ id }) => id).join();
  const location = onlyLocationOf(use);
  const tags = ['tbaa', 'alias.scope', 'noalias'].map((kind) => use.metadata(kind)?.id);
  return `${location?.pointer.id} ${location?.size} ${tags.join()}`;
}

/** The clobber of each use for which `opt` finds it. What it has checked once, it remembers. */
function optimizedUses(fn: IRFunction): Map<Instruction, MemoryVersion> {
  const [memory, tree] = [memorySSA(fn), dominatorTree(fn)];
  const clobbers = new Map<Instruction, MemoryVersion>();
  /** How many versions dominate the end of each block. */
  const heights = new Map<BasicBlock | undefined, number>();
  const checked = new Map<string, { block: BasicBlock; height: number }>();
  for (const block of tree.preorder()) {
    let height = (heights.get(tree.parent(block)) ?? 0) + Number(memory.hasPhi(block));
    for (const inst of memory.accessesIn(block)) {
      if (memory.kindOf(inst) === 'def') {
        height++;
        continue;
      }
      const key = keyOf(inst);
      const last = checked.get(key);
      if (last && !tree.dominates(last.block, block)) checked.delete(key);
      if (height - (checked.get(key)?.height ?? 0) > MAX_VERSIONS_CHECKED) continue;
      clobbers.set(inst, clobberOf(inst, { ignoresGroups: true }).version);
      checked.set(key, { block, height });
    }
    heights.set(block, height);
  }
  return clobbers;
}

/** With `optimizesUses`, a use names its clobber in place of its defining access. */
export function annotateMemory(
  fn: IRFunction,
  nameOf: (block: BasicBlock) => string,
  optimizesUses: boolean,
): Map<MemoryAccess, string> {
  const [memory, tree] = [memorySSA(fn), dominatorTree(fn)];
  const { blocks } = fn;
  const phis = phisInOrder(fn);
  const versions = [...blocks.flatMap((block) => memory.defsIn(block)), ...phis];
  const numbers = new Map<MemoryVersion, number>(versions.map((each, at) => [each, at + 1]));
  const label = (version: MemoryVersion): string => `${numbers.get(version) ?? 'liveOnEntry'}`;

  const entries = new Map<BasicBlock, string[]>();
  for (const from of [...tree.preorder(), ...blocks.filter((block) => !tree.isReachable(block))]) {
    for (const to of from.successors.filter((block) => phis.has(block))) {
      addTo(entries, to, `{${nameOf(from)},${label(memory.versionAtEnd(from))}}`);
    }
  }
  const texts = new Map<MemoryAccess, string>();
  for (const [phi, parts] of entries) texts.set(phi, `${label(phi)} = MemoryPhi(${parts.join()})`);

  const clobbers = optimizesUses ? optimizedUses(fn) : undefined;
  for (const inst of blocks.flatMap((block) => memory.accessesIn(block))) {
    const above = memory.definingAccess(inst);
    if (numbers.has(inst)) texts.set(inst, `${label(inst)} = MemoryDef(${label(above)})`);
    else {
      const version = readsConstantMemory(inst) ? LIVE_ON_ENTRY : (clobbers?.get(inst) ?? above);
      texts.set(inst, `MemoryUse(${label(version)})`);
    }
  }
  return texts;
}
