/**
 * Correlated value propagation: simplifies each instruction by what the branches that lead to it
 * say of its operands. Lazy value info answers the questions, and this pass acts on the answers.
 *
 *   entry: %c = icmp ult i32 %x, 10
 *          br i1 %c, label %small, label %large
 *   small: %d = icmp slt i32 %x, 100        =>   true
 *          %q = sdiv i32 %x, 3              =>   an unsigned division of 8 bits
 */
import { inRange, rangeOf } from '../../../core/analysis/lattice/value';
import { withLazyValues } from '../../../core/analysis/lazy-values';
import type { BasicBlock } from '../../../core/ir/block';
import { setOperand } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Instruction, type Return } from '../../../core/ir/instruction';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { IntegerRange } from '../../../core/numeric/range';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { describeResult } from '../../shared/describe-result';
import { testBehind } from '../../shared/range-reasons';
import { addNoWrapFlags, dropMask, narrowCast, simplifyShift } from './arithmetic';
import { simplifyCall } from './calls';
import { simplifyPhi, simplifySelect } from './choices';
import { simplifyCompare, simplifySwitch } from './conditions';
import { mayStandFor } from '../../shared/equal-pointers';
import type { Context } from './context';
import { simplifySignedDivision, simplifyUnsignedDivision } from './division';

export const correlatedPropagation = definePass({
  name: 'correlated-propagation',
  className: 'CorrelatedValuePropagationPass',
  summary: 'Simplify instructions by the ranges that earlier branches imply',
  whenIdle: 'no branch narrows a value enough to simplify an instruction after it',
  run(fn, passContext) {
    withLazyValues(fn, 'promises', (values) => {
      const cx: Context = { ...passContext, values };
      let returned = canDescribeResult(fn)
        ? IntegerRange.empty(scalarWidth(fn.functionType.result))
        : undefined;
      for (const block of blocksFromEntry(fn)) {
        for (const inst of block.instructions) if (inst.parent) simplify(inst, cx);
        const { terminator } = block;
        if (is(terminator, 'switch')) simplifySwitch(terminator, cx);
        if (!is(terminator, 'ret') || !terminator.returnValue) continue;
        const value = terminator.returnValue;
        if (returned && !returned.isFull) {
          returned = returned.union(rangeOf(values.at(value, terminator), value.type));
        }
        returnConstant(terminator, cx);
      }
      if (returned) describeResult(fn, inRange(returned), cx);
    });
  },
});

/** Depth first, along the edges that are left once the caller has dealt with a block. */
function* blocksFromEntry(fn: IRFunction): Generator<BasicBlock> {
  const seen = new Set<BasicBlock>();
  const pending = [fn.entry];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (seen.has(block)) continue;
    seen.add(block);
    yield block;
    for (const next of block.successors.reverse()) pending.push(next);
  }
}

function simplify(inst: Instruction, cx: Context): void {
  switch (inst.opcode) {
    case 'select':
      return simplifySelect(inst, cx);
    case 'phi':
      return simplifyPhi(inst, cx);
    case 'icmp':
    case 'fcmp':
      return simplifyCompare(inst, cx);
    case 'call':
    case 'invoke':
      return simplifyCall(inst, cx);
    case 'sdiv':
    case 'srem':
      return simplifySignedDivision(inst, cx);
    case 'udiv':
    case 'urem':
      return simplifyUnsignedDivision(inst, cx);
    case 'ashr':
      return simplifyShift(inst, cx);
    case 'sext':
    case 'zext':
    case 'sitofp':
    case 'uitofp':
    case 'trunc':
      return narrowCast(inst, cx);
    case 'add':
    case 'sub':
    case 'mul':
    case 'shl':
      return addNoWrapFlags(inst, cx);
    case 'and':
      return dropMask(inst, cx);
    default:
  }
}

/** The linker may choose another copy of the function, which was not optimized alike. */
function canDescribeResult(fn: IRFunction): boolean {
  const isOnlyCopy = !/^(weak|linkonce|available)/.test(fn.properties.linkage);
  return isOnlyCopy && scalarType(fn.functionType.result).kind === 'integer';
}

function returnConstant(inst: Return, cx: Context): void {
  const value = inst.operand(0);
  const constant = isConstant(value) ? undefined : cx.values.constantOrOutcomeAt(value, inst);
  if (!constant || (is(value, 'call') && value.details.tail === 'musttail')) return;
  if (!mayStandFor(constant, value, cx)) return;
  cx.rewrite(
    why`${inst.block} returns ${constant}: that is what ${value} is
      there${testBehind(value, inst, cx)}`,
    () => setOperand(inst, 0, constant),
  );
}
