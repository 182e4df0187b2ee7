/** The rule of SSA: a definition dominates each of its uses. */
import { dominatorTree } from '../analysis/dominators';
import { comesBefore } from '../ir/block';
import { isComposite } from '../ir/constants';
import type { Instruction } from '../ir/instruction';
import { enclosingFunction } from '../ir/listeners';
import { METADATA } from '../ir/types';
import type { Use } from '../ir/use';
import { isGlobal, isLocal } from '../ir/values';
import { constantComplaint } from './constants';
import type { Report } from './report';

export function verifyUses(inst: Instruction, report: Report): void {
  for (const use of inst.operandUses) {
    const { value } = use;
    if (isLocal(value)) {
      if (enclosingFunction(value) !== inst.fn) {
        report.add(inst, `${report.label(value)} is used here, but is not in this function`);
      } else if (value.kind === 'instruction' && !dominatesUse(value, inst, use)) {
        report.add(inst, explain(value, inst, use, report));
      }
    } else if (isGlobal(value) && value.parent !== report.module) {
      report.add(inst, `${report.label(value)} is not in this module`);
    } else if (isComposite(value)) {
      report.add(inst, constantComplaint(value, report));
    } else if (value.kind === 'metadata' && value.metadata.kind === 'value') {
      const inner = value.metadata.value;
      if (inner.type === METADATA) report.add(inst, 'metadata cannot be wrapped in metadata');
    }
  }
}

/** The usual cases need no dominator tree, and many functions have no others. */
function dominatesUse(definition: Instruction, user: Instruction, use: Use): boolean {
  const isPlain =
    definition.parent === user.parent
      ? user.opcode !== 'phi' && comesBefore(definition, user)
      : definition.block.isEntry && !definition.isTerminator;
  return isPlain || dominatorTree(user.fn).dominatesUse(definition, use);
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
