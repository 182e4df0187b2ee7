/** Checks every node that can be reached, once. */
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { IdSet } from '../../support/id-map';
import type { Report } from '../report';
import { nodeComplaint } from './nodes';

/** Passes do not change nodes, so those found sound need no second look after each pass. */
const sound = new WeakMap<Module, IdSet>();

export class NodeWalk {
  private readonly seen: IdSet;

  constructor(private readonly report: Report) {
    this.seen = sound.get(report.module) ?? new IdSet();
    sound.delete(report.module);
  }

  /** A `!DILocation` may only be inside nodes that `!dbg`, `!llvm.loop` or a name leads to. */
  visit(root: MDNode | undefined, mode?: 'with locations'): void {
    if (!root || !this.seen.add(root)) return;
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const complaint = nodeComplaint(node);
      if (complaint) this.report.add(node, `this !${node.tag} ${complaint}`);
      for (const operand of node.operands) {
        if (operand?.kind !== 'node') continue;
        if (operand.tag === 'DILocation' && !mode) {
          this.report.add(node, 'a !DILocation cannot be inside this node');
        }
        if (this.seen.add(operand)) pending.push(operand);
      }
    }
  }

  finish(): void {
    if (this.report.count === 0) sound.set(this.report.module, this.seen);
  }
}
