/** The rule of SSA: a definition dominates each of its uses. */
import type { DominatorTree } from '../analysis/dominators';
import { isComposite } from '../ir/constants';
import type { Instruction } from '../ir/instruction';
import { enclosingFunction } from '../ir/observer';
import { METADATA } from '../ir/types';
import type { Use } from '../ir/use';
import { isGlobal, isLocal } from '../ir/values';
import { constantComplaint } from './constants';
import type { Report } from './report';

export function verifyUses(inst: Instruction, dominators: DominatorTree, report: Report): void {
  for (const use of inst.operandUses) {
    const { value } = use;
    if (isGlobal(value) && value.parent !== report.module) {
      report.add(inst, `${report.label(value)} is not in this module`);
    } else if (isLocal(value) && enclosingFunction(value) !== inst.fn) {
      report.add(inst, `${report.label(value)} is used here, but is not in this function`);
    } else if (value.kind === 'instruction' && !dominators.dominatesUse(value, use)) {
      report.add(inst, explain(value, inst, use, report));
    } else if (isComposite(value)) {
      report.add(inst, constantComplaint(value, report));
    } else if (value.kind === 'metadata' && value.metadata.kind === 'value') {
      const inner = value.metadata.value;
      if (inner.type === METADATA) report.add(inst, 'metadata cannot be wrapped in metadata');
    }
  }
}

function explain(definition: Instruction, user: Instruction, use: Use, report: Report): string {
  const name = report.label(definition);
  const home = report.label(definition.block);
  if (user.opcode === 'phi') {
    const from = report.label(user.incomingBlocks[use.index]);
    return `${name} comes in from ${from}, but its definition in ${home} does not dominate ${from}`;
  }
  if (definition === user) return `${name} is used in its own definition, which only a phi may do`;
  if (definition.block === user.block) return `${name} is used above its definition in ${home}`;
  const where = report.label(user.block);
  return `${name} is used in ${where}, but its definition in ${home} does not dominate that use`;
}
