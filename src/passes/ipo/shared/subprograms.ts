import { nodeField, withFields } from '../../../core/ir/debug-nodes';
import type { IRFunction } from '../../../core/ir/function';
import { refillNode } from '../../../core/ir/metadata';

const DW_CC_NOCALL = 3;

/** Tells a debugger that the function no longer takes what the source says. */
export function markUncallable(fn: IRFunction): void {
  const subprogram = fn.metadata('dbg');
  const type = subprogram && nodeField(subprogram, 'type');
  if (!subprogram || !type) return;
  const marked = withFields(fn.module, type, { cc: DW_CC_NOCALL });
  refillNode(subprogram, {
    operands: subprogram.operands.map((old) => (old === type ? marked : old)),
  });
}
