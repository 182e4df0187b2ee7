/** The shape of blocks: terminators, and phis that match the edges coming in. */
import type { BasicBlock } from '../ir/block';
import type { Phi } from '../ir/instruction';
import type { Value } from '../ir/values';
import { counted } from '../support/words';
import type { Report } from './report';
import { isTokenLike } from './special-types';

export function verifyTerminator(block: BasicBlock, report: Report): void {
  if (!block.last?.isTerminator) {
    report.add(block, `${report.label(block)} does not end in a terminator, such as br or ret`);
  }
  for (let inst = block.first; inst?.next; inst = inst.next) {
    if (inst.isTerminator) report.add(inst, `the ${inst.opcode} must be the last in its block`);
  }
  for (const successor of block.successors) {
    if (successor.parent !== block.parent) {
      report.add(block.terminator, `${report.label(successor)} is not a block of this function`);
    } else if (successor.isEntry) {
      const message = `nothing may branch to ${report.label(successor)}, the entry block`;
      report.add(block.terminator, `${message}: put a new block in front of it`);
    }
  }
}

export function verifyPhis(block: BasicBlock, report: Report): void {
  for (let inst = block.firstNonPhi.next; inst; inst = inst.next) {
    if (inst.opcode !== 'phi') continue;
    report.add(inst, `${report.label(inst)} is a phi, so it must be at the top of its block`);
  }
  if (block.first?.opcode !== 'phi') return;
  const edges = tally(block.predecessors);
  for (const phi of block.phis) {
    if (isTokenLike(phi.type)) report.add(phi, 'a phi cannot choose between tokens');
    const problem = mismatchWithEdges(phi, edges, report) ?? disagreement(phi, report);
    if (problem) report.add(phi, `${report.label(phi)} ${problem}`);
  }
}

function tally(blocks: readonly BasicBlock[]): Map<BasicBlock, number> {
  const counts = new Map<BasicBlock, number>();
  for (const block of blocks) counts.set(block, (counts.get(block) ?? 0) + 1);
  return counts;
}

function mismatchWithEdges(
  phi: Phi,
  edges: ReadonlyMap<BasicBlock, number>,
  report: Report,
): string | undefined {
  const entries = tally(phi.incomingBlocks);
  for (const from of entries.keys()) {
    if (edges.has(from)) continue;
    const home = report.label(phi.block);
    return `has a value for ${report.label(from)}, which does not branch to ${home}`;
  }
  for (const [from, needed] of edges) {
    const given = entries.get(from) ?? 0;
    if (given === needed) continue;
    const name = report.label(from);
    if (given === 0) {
      return `has no value for ${name}, which branches to ${report.label(phi.block)}`;
    }
    return `has ${counted(given, 'value')} for ${name}, but ${counted(needed, 'edge')} from there`;
  }
  return undefined;
}

function disagreement(phi: Phi, report: Report): string | undefined {
  const values = new Map<BasicBlock, Value>();
  for (const { value, block } of phi.incoming) {
    if ((values.get(block) ?? value) !== value) {
      return `has two different values for ${report.label(block)}`;
    }
    values.set(block, value);
  }
  return undefined;
}
