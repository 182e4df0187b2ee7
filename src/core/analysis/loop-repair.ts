/**
 * Keeps a forest of loops right after a pass has reshaped a part of the function. Copying a loop, or
 * taking edges from it, can make loops, end them, and move them out of those around them. Rather than
 * reason about each case, the loops of that part are found again.
 */
import type { BasicBlock } from '../ir/block';
import { dominatorTree } from './dominators';
import { depthFirstSearch } from './graph-order';
import { Loop, type LoopForest } from './loops';

/**
 * `blocks` are those that were added, erased or changed, with the whole of any loop that one of them
 * heads, and `around` is the innermost loop that held them all. The code that leads to them must
 * still reach all that it reached beyond them, so that no other block changes its loop.
 *
 * A loop whose header still heads one stays the same object. Gives the outermost loops of the part.
 */
export function findLoopsAgain(
  forest: LoopForest,
  blocks: readonly BasicBlock[],
  around: Loop | undefined,
): Loop[] {
  const region = new Set(blocks.filter((block) => block.parent));
  const old = blocks.flatMap((block) => headedBy(block, forest) ?? []);
  const nesting = new Nesting(region);
  const found = headersIn(region).map(([header, latches]) => {
    const loop = headedBy(header, forest) ?? new Loop(header);
    loop.blocks.add(header);
    nesting.innermost.set(header, loop);
    nesting.claim(loop, latches);
    return loop;
  });
  const outermost = found.filter((loop) => !nesting.parents.has(loop)).reverse();
  for (let outer = around; outer; outer = outer.parent) {
    const { blocks: inside } = outer;
    const leadsBack = (block: BasicBlock): boolean =>
      block.successors.some((next) => !region.has(next) && inside.has(next));
    nesting.claim(outer, [...region].filter(leadsBack));
    if (outer.parent) nesting.parents.set(outer, outer.parent);
  }

  for (const block of blocks) forest.reassign(block, nesting.loopsAround(block));
  const kept = new Set(found);
  for (const loop of old) if (!kept.has(loop)) forest.detach(loop);
  const oldSet = new Set(old);
  for (const loop of found.toReversed()) {
    const parent = nesting.parents.get(loop);
    if (oldSet.has(loop) && loop.parent === parent) continue;
    if (oldSet.has(loop)) forest.detach(loop);
    forest.attach(loop, parent);
  }
  return outermost;
}

function headedBy(block: BasicBlock, forest: LoopForest): Loop | undefined {
  const loop = forest.loopOf(block);
  return loop?.header === block ? loop : undefined;
}

/** Each header with the sources of its back edges, inner loops before outer. */
function headersIn(region: ReadonlySet<BasicBlock>): [BasicBlock, BasicBlock[]][] {
  const entries = [...region].filter((block) => block.predecessors.some((b) => !region.has(b)));
  const { postorder, backEdges } = depthFirstSearch<BasicBlock | undefined>(undefined, (block) =>
    block ? block.successors.filter((next) => region.has(next)) : entries,
  );
  const targets = new Set(backEdges.map(([, to]) => to));
  return postorder.flatMap((header) => {
    if (!header || !targets.has(header)) return [];
    const tree = dominatorTree(header.fn);
    const latches = header.predecessors.filter((b) => region.has(b) && tree.dominates(header, b));
    return latches.length > 0 ? [[header, latches]] : [];
  });
}

/** The new nesting, which is kept apart from the forest until it is complete. */
class Nesting {
  readonly parents = new Map<Loop, Loop>();
  readonly innermost = new Map<BasicBlock, Loop>();

  constructor(private readonly region: ReadonlySet<BasicBlock>) {}

  /** Puts these blocks in the loop, and those of the region that lead to them. */
  claim(loop: Loop, pending: BasicBlock[]): void {
    for (let block = pending.pop(); block; block = pending.pop()) {
      const met = this.loopsAround(block).at(-1);
      if (met === loop || !this.region.has(block)) continue;
      if (met) this.parents.set(met, loop);
      else this.innermost.set(block, loop);
      for (const source of (met?.header ?? block).predecessors) pending.push(source);
    }
  }

  /** From the innermost outward. */
  loopsAround(block: BasicBlock): Loop[] {
    const chain: Loop[] = [];
    for (let loop = this.innermost.get(block); loop; loop = this.parents.get(loop))
      chain.push(loop);
    return chain;
  }
}
