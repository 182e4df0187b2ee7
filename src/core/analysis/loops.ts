/**
 * Natural loops. An edge to a block that dominates its source is a back edge, and that block is a
 * header. Its loop is every block that can reach a back edge without passing the header. A cycle
 * that can be entered at two places has no header, and is not a loop.
 */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import type { MDNode } from '../ir/metadata';
import type { Value } from '../ir/values';
import { everyPredecessor } from './block-shape';
import { dominatorTree } from './dominators';
import { reversePostorder } from './graph-order';
import { AnalysisCache } from './manager';

export class Loop {
  parent: Loop | undefined = undefined;
  children: Loop[] = [];
  /** With those of inner loops. They are in reverse postorder, and blocks added later come last. */
  blocks = new Set<BasicBlock>();
  /** Set by a pass that has made a value invariant, so that unswitching is worth another try. */
  mayUnswitchAgain = false;

  constructor(public header: BasicBlock) {}

  has(block: BasicBlock): boolean {
    return this.blocks.has(block);
  }

  /** Whether the value is computed outside the loop, and so is the same in every iteration. */
  isInvariant(value: Value): boolean {
    return value.kind !== 'instruction' || !this.has(value.block);
  }

  /** The source of each back edge. */
  get latches(): BasicBlock[] {
    return this.header.predecessors.filter((block) => this.has(block));
  }

  /** The source of the back edge, if there is only one. */
  get latch(): BasicBlock | undefined {
    const { latches } = this;
    return latches.length === 1 ? latches[0] : undefined;
  }

  /** The source of each edge into the loop. */
  get entrances(): BasicBlock[] {
    return this.header.predecessors.filter((block) => !this.has(block));
  }

  /** The only way into the loop, if it leads nowhere else: the place for code that runs once. */
  get preheader(): BasicBlock | undefined {
    const { entrances } = this;
    if (entrances.length !== 1 || !entrances[0].singleSuccessor) return undefined;
    const isPlain = ['br', 'switch', 'indirectbr'].includes(entrances[0].terminator.opcode);
    return isPlain ? entrances[0] : undefined;
  }

  isExiting(block: BasicBlock): boolean {
    for (const successor of block.successors) if (!this.has(successor)) return true;
    return false;
  }

  /** The blocks inside that can leave the loop. */
  get exitingBlocks(): BasicBlock[] {
    const exiting: BasicBlock[] = [];
    for (const block of this.blocks) if (this.isExiting(block)) exiting.push(block);
    return exiting;
  }

  /** The block outside that each leaving edge leads to. */
  get exitTargets(): BasicBlock[] {
    const targets: BasicBlock[] = [];
    for (const block of this.blocks) {
      for (const to of block.successors) if (!this.has(to)) targets.push(to);
    }
    return targets;
  }

  /** The same, each once. */
  get exits(): BasicBlock[] {
    return [...new Set(this.exitTargets)];
  }

  /** Whether its exits can be reached only from inside it. */
  get hasDedicatedExits(): boolean {
    return this.exits.every((exit) => everyPredecessor(exit, (block) => this.has(block)));
  }

  /** Whether it has the shape that `loop-simplify` aims for. */
  get isSimplified(): boolean {
    return !!this.preheader && !!this.latch && this.hasDedicatedExits;
  }

  /** The `!llvm.loop` node, if all back edges agree on it. */
  get properties(): MDNode | undefined {
    const [node, ...others] = this.latches.map((latch) => latch.terminator.metadata('llvm.loop'));
    return node?.nodeAt(0) === node && others.every((other) => other === node) ? node : undefined;
  }

  /** @internal Whether running for ever without an observable effect would be undefined behaviour. */
  get mustProgress(): boolean {
    const { fn } = this.header.fn.attributes;
    return (
      fn.has('mustprogress') || fn.has('willreturn') || !!this.property('llvm.loop.mustprogress')
    );
  }

  /** One of the properties, such as `!{!"llvm.licm.disable"}`. */
  property(name: string): MDNode | undefined {
    const nodes = this.properties?.operands.filter((operand) => operand?.kind === 'node');
    return nodes?.find((node) => node.stringAt(0) === name);
  }
}

/** The loops of a function. A pass that changes the control flow keeps its forest up to date. */
export class LoopForest {
  /** The outermost loops, the last in the function first, as in LLVM. */
  readonly roots: Loop[] = [];
  private readonly innermost = new Map<BasicBlock, Loop>();

  constructor(fn: IRFunction) {
    const tree = dominatorTree(fn);
    // Inner headers come first, so that an outer loop finds its inner loops complete.
    for (const header of tree.preorder().toReversed()) {
      const latches = header.predecessors.filter(
        (block) => tree.isReachable(block) && tree.dominates(header, block),
      );
      if (latches.length > 0) this.claim(new Loop(header), latches, (b) => tree.isReachable(b));
    }
    for (const block of reversePostorder(fn)) {
      const loop = this.loopOf(block);
      this.add(block, loop);
      if (loop?.header === block) (loop.parent?.children ?? this.roots).push(loop);
    }
    this.roots.reverse();
  }

  /** Walks back from the latches to the header, stepping over the loops that it meets. */
  private claim(loop: Loop, pending: BasicBlock[], isLive: (block: BasicBlock) => boolean): void {
    this.innermost.set(loop.header, loop);
    for (let block = pending.pop(); block; block = pending.pop()) {
      let met = this.loopOf(block);
      while (met?.parent) met = met.parent;
      if (met === loop || !isLive(block)) continue;
      if (met) met.parent = loop;
      else this.innermost.set(block, loop);
      for (const source of (met?.header ?? block).predecessors) pending.push(source);
    }
  }

  /** The innermost loop that the block is in. */
  loopOf(block: BasicBlock): Loop | undefined {
    return this.innermost.get(block);
  }

  /** The innermost loop that both blocks are in. */
  commonLoop(a: BasicBlock, b: BasicBlock): Loop | undefined {
    let loop = this.loopOf(a);
    while (loop && !loop.has(b)) loop = loop.parent;
    return loop;
  }

  /** Every loop in the order of the program, each after the loops inside it. */
  innermostFirst(): Loop[] {
    return innerLoopsFirst(this.roots.toReversed());
  }

  /** Puts a block into a loop and all loops around that. */
  add(block: BasicBlock, loop: Loop | undefined): void {
    if (loop) this.innermost.set(block, loop);
    for (let around = loop; around; around = around.parent) around.blocks.add(block);
  }

  remove(block: BasicBlock): void {
    for (let loop = this.loopOf(block); loop; loop = loop.parent) loop.blocks.delete(block);
    this.innermost.delete(block);
  }

  /** Makes these the loops of a block, from the innermost outward. In each it keeps its place. */
  reassign(block: BasicBlock, loops: readonly Loop[]): void {
    const kept = new Set(loops);
    for (let old = this.loopOf(block); old; old = old.parent) {
      if (!kept.has(old)) old.blocks.delete(block);
    }
    for (const loop of loops) loop.blocks.add(block);
    if (loops.length > 0) this.innermost.set(block, loops[0]);
    else this.innermost.delete(block);
  }

  /** Makes a loop the last child of `parent`, or an outermost loop. No block is moved. */
  attach(loop: Loop, parent: Loop | undefined): void {
    loop.parent = parent;
    (parent?.children ?? this.roots).push(loop);
  }

  detach(loop: Loop): void {
    const siblings = loop.parent?.children ?? this.roots;
    siblings.splice(siblings.indexOf(loop), 1);
  }

  /** Makes `header` head a new loop around `inner`, which keeps only the blocks in `kept`. */
  wrap(inner: Loop, header: BasicBlock, kept: ReadonlySet<BasicBlock>): Loop {
    const outer = new Loop(header);
    const siblings = inner.parent?.children ?? this.roots;
    siblings[siblings.indexOf(inner)] = outer;
    outer.parent = inner.parent;
    outer.blocks = new Set([header, ...inner.blocks]);
    outer.children = [inner, ...inner.children.filter((child) => !kept.has(child.header))];
    inner.children = inner.children.filter((child) => kept.has(child.header));
    for (const child of outer.children) child.parent = outer;
    for (const block of outer.blocks) {
      if (kept.has(block)) continue;
      inner.blocks.delete(block);
      if (this.loopOf(block) === inner) this.innermost.set(block, outer);
    }
    return outer;
  }
}

const forests = new AnalysisCache<LoopForest>('cfg');

/** The forest that the passes share, until one changes the control flow and does not keep it. */
export function loopsOf(fn: IRFunction): LoopForest {
  return forests.get(fn) ?? keepLoops(fn, new LoopForest(fn));
}

/** Says that the forest has followed every change of the control flow so far. */
export function keepLoops(fn: IRFunction, forest: LoopForest): LoopForest {
  return forests.put(fn, forest);
}

/** These loops and all inside them, each after its inner loops. */
export function innerLoopsFirst(loops: readonly Loop[]): Loop[] {
  const order: Loop[] = [];
  const pending = [...loops];
  for (let loop = pending.pop(); loop; loop = pending.pop()) {
    order.push(loop);
    for (const child of loop.children) pending.push(child);
  }
  return order.reverse();
}
