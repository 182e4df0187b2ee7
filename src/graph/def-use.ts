import { isArgumentOrInstruction, type Variable } from '../core/analysis/dataflow/variables';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import { VOID } from '../core/ir/types';
import { positionsIn } from './control-flow';
import type { Draft, DraftNode } from './draft';
import type { Printed } from './printed';
import type { GraphEdge } from './protocol';

function takesPart(inst: Instruction): boolean {
  return inst.type !== VOID || inst.operands.some(isArgumentOrInstruction);
}

/** An edge from each value to each instruction that uses it, with a box around each block. */
export function defUseGraph(fn: IRFunction, printed: Printed): Draft {
  const { labels } = printed;
  const instructions = fn.instructions.filter(takesPart);
  const blocks = [...new Set(instructions.map(({ block }) => block))];
  const groupOf = positionsIn(blocks);
  const positionOf = positionsIn<Variable>([...fn.args, ...instructions]);
  const listing = printed.listingOf(fn);

  const argumentNodes = fn.args.map((argument): DraftNode => {
    const name = labels.of(argument);
    return { id: argument.id, name, title: name, remark: 'argument', lines: [] };
  });
  const instructionNodes = instructions.map((inst): DraftNode => {
    const node = { id: inst.id, lines: printed.linesOf(inst), group: groupOf(inst.block) };
    if (inst.type === VOID) return { ...node, title: inst.opcode };
    const name = labels.of(inst);
    return { ...node, name, title: name, remark: inst.opcode };
  });
  const edges = instructions.flatMap((user) => {
    const used = new Set(user.operands.filter(isArgumentOrInstruction));
    return Array.from(used, (value): GraphEdge => {
      return { from: positionOf(value), to: positionOf(user), kind: 'plain' };
    });
  });
  const groups = blocks.map((block) => ({ label: labels.of(block) }));
  const nodes = [...argumentNodes, ...instructionNodes];
  return { nodes, edges, groups, listing, isSideways: true };
}
