/** Prints the dominator and post-dominator trees in LLVM's form, which tests and scripts match. */
import type { DominanceTree } from '../../core/analysis/dominance';
import { dominatorTree } from '../../core/analysis/dominators';
import { EXIT, postDominatorTree, type PostNode } from '../../core/analysis/post-dominators';
import type { IRFunction } from '../../core/ir/function';
import { textOfBytes } from '../../core/support/bytes';
import { ValueLabels } from '../../core/syntax/value-labels';
import { definePass } from '../pass';

/** LLVM prints each node's depth-first numbers here, which it has not yet worked out. */
const NO_NUMBERS = '{4294967295,4294967295}';

function treeText<Node extends PostNode>(
  fn: IRFunction,
  kind: string,
  tree: DominanceTree<Node>,
  roots: readonly Node[],
): string {
  const labels = new ValueLabels(fn.module);
  const nameOf = (node: PostNode): string => (node === EXIT ? ' <<exit node>>' : labels.of(node));
  const nodes = tree.preorder().map((node) => {
    const depth = tree.depth(node);
    return `${'  '.repeat(depth + 1)}[${depth + 1}] ${nameOf(node)} ${NO_NUMBERS} [${depth}]\n`;
  });
  return [
    `${kind}Tree for function: ${textOfBytes(fn.name)}\n`,
    `${'='.repeat(29)}${'-'.repeat(32)}\n`,
    `Inorder ${kind} Tree: DFSNumbers invalid: 0 slow queries.\n`,
    nodes.join(''),
    `Roots: ${roots.map((root) => `${nameOf(root)} `).join('')}\n`,
  ].join('');
}

export const printDominators = definePass({
  name: 'print<domtree>',
  summary: 'Print the dominator tree',
  whenIdle: 'it only prints',
  isRequired: true,
  run: (fn, cx) => cx.print(treeText(fn, 'Dominator', dominatorTree(fn).snapshot, [fn.entry])),
});

export const printPostDominators = definePass({
  name: 'print<postdomtree>',
  summary: 'Print the post-dominator tree',
  whenIdle: 'it only prints',
  isRequired: true,
  run(fn, cx) {
    const tree = postDominatorTree(fn);
    cx.print(treeText(fn, 'PostDominator', tree, tree.ends));
  },
});
