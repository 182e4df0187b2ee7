import type { MDNode } from '../../ir/metadata';
import type { Report } from '../report';
import { nodeComplaint } from './nodes';

/** Passes do not change nodes, so those found sound need no second look after each pass. */
const sound = new WeakSet<MDNode>();

/** Checks every node that can be reached, once. */
export class NodeWalk {
  private readonly seen = new Set<MDNode>();

  constructor(private readonly report: Report) {}

  /** A `!DILocation` may only be inside nodes that `!dbg`, `!llvm.loop` or a name leads to. */
  visit(root: MDNode | undefined, mode?: 'with locations'): void {
    if (!root || !this.isNew(root)) return;
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const complaint = nodeComplaint(node);
      if (complaint) this.report.add(node, `this !${node.tag} ${complaint}`);
      for (const operand of node.operands) {
        if (operand?.kind !== 'node') continue;
        if (operand.tag === 'DILocation' && !mode) {
          this.report.add(node, 'a !DILocation cannot be inside this node');
        }
        if (this.isNew(operand)) pending.push(operand);
      }
    }
  }

  finish(): void {
    if (this.report.count === 0) for (const node of this.seen) sound.add(node);
  }

  private isNew(node: MDNode): boolean {
    return !sound.has(node) && this.seen.size < this.seen.add(node).size;
  }
}
