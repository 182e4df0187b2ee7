/** Constants that are made of others. */
import { isComposite, type CompositeConstant } from '../ir/constants';
import { indexType } from '../ir/type-layout';
import { I32, I64, scalarWidth } from '../ir/types';
import { isGlobal, type Value } from '../ir/values';
import { typeText } from '../syntax/print/types';
import type { DataLayout } from '../target/data-layout';
import { unless, type Complaint, type Report } from './report';

export function constantComplaint(root: Value, report: Report): Complaint {
  const pending = [root];
  for (let constant = pending.pop(); constant; constant = pending.pop()) {
    if (isGlobal(constant) && constant.parent !== report.module) {
      return `${report.label(constant)} is not in this module`;
    }
    if (!isComposite(constant) || !report.isFirstVisit('constant', constant)) continue;
    const complaint = ownComplaint(constant, report);
    if (complaint) return complaint;
    for (const operand of constant.operands) pending.push(operand);
  }
  return undefined;
}

function ownComplaint(constant: CompositeConstant, report: Report): Complaint {
  if (constant.kind === 'blockaddress' && constant.block.isEntry) {
    return `blockaddress cannot name ${report.label(constant.block)}, an entry block`;
  }
  if (constant.kind === 'expression' && constant.opcode === 'ptrtoaddr') {
    return addressWidthComplaint(report.module.layout, constant.operands[0], constant);
  }
  if (constant.kind !== 'wrapper' || constant.keyword !== 'ptrauth') return undefined;
  const [, key, discriminator] = constant.operands;
  const fits = key.type === I32 && (discriminator?.type ?? I64) === I64;
  return unless(fits, 'ptrauth takes an i32 key and an i64 discriminator');
}

export function addressWidthComplaint(
  layout: DataLayout,
  pointer: Value,
  result: Value,
): Complaint {
  const wanted = indexType(layout, pointer.type);
  if (scalarWidth(wanted) === scalarWidth(result.type)) return undefined;
  return `ptrtoaddr must give ${typeText(wanted)}, the address width in the data layout`;
}
