import { MDNode, refillNode, type MDOperand } from '../../ir/metadata';

/** `!0 = distinct !{!0, ...}`: how a loop or an alias scope gets an identity of its own. */
export function selfNamingNode(rest: readonly MDOperand[]): MDNode {
  const node = new MDNode('', true, []);
  refillNode(node, { operands: [node, ...rest] });
  return node;
}
