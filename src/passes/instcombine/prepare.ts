/** The sweep before each round: it folds constants, drops dead code, and fills the worklist. */
import { foldConstant, foldOperation } from '../../core/analysis/fold';
import { reversePostorder } from '../../core/analysis/graph-order';
import type { BasicBlock } from '../../core/ir/block';
import { isUndefOrPoison, undef } from '../../core/ir/constants';
import { erase, replaceAllUses } from '../../core/ir/edit';
import { is, type Instruction } from '../../core/ir/instruction';
import type { MDOperand } from '../../core/ir/metadata';
import { applyTo } from '../../core/ir/operation';
import { isConstant, type Value } from '../../core/ir/values';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import { why } from '../reason';
import type { Combiner } from './combiner';
import { emptyFrom, hasCodeFrom, poisonUses, untakenSuccessors } from './dead-edges';
import { declaredScopeList } from '../../core/transform/clone-blocks';

export function prepare(cx: Combiner): void {
  const { fn, pass, worklist } = cx;
  const live = new Set<BasicBlock>();
  const instructions: Instruction[] = [];
  for (const block of reversePostorder(fn)) {
    if (cx.deadEdges.isCutOff(block)) {
      markDead(block, block.successors, cx);
      continue;
    }
    live.add(block);
    for (const inst of block.instructions) {
      if (foldConstants(inst, cx)) continue;
      cx.foldOperands(inst);
      instructions.push(inst);
      if (is(inst, 'call') && inst.intrinsic === 'llvm.assume') cx.assumptions.add(inst);
    }
    markDead(block, untakenSuccessors(block.terminator), cx);
  }
  for (const block of fn.blocks) {
    const { first } = block;
    if (live.has(block) || !first || !hasCodeFrom(first)) continue;
    pass.rewrite(why`Emptied ${block}, which never runs`, () => emptyFrom(first));
  }
  let scopes: ReadonlySet<MDOperand> | undefined;
  // From the bottom up, so that whole chains go, and the top is visited first.
  for (const inst of instructions.toReversed()) {
    const scope = declaredScopeList(inst)?.operands[0];
    if (isTriviallyDead(inst)) {
      pass.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
    } else if (scope && !(scopes ??= separatingScopes(instructions)).has(scope)) {
      pass.rewrite(why`Deleted ${inst}, as its scope keeps no accesses apart`, () => erase(inst));
    } else worklist.push(inst);
  }
}

/** A scope says something only if one access is in it, and another is said not to alias it. */
function separatingScopes(instructions: readonly Instruction[]): Set<MDOperand> {
  const [entered, avoided] = ['alias.scope', 'noalias'].map((kind) => {
    const lists = new Set(instructions.map((inst) => inst.metadata(kind)));
    return new Set([...lists].flatMap((list) => list?.operands ?? []));
  });
  return new Set([...entered].filter((scope) => avoided.has(scope)));
}

function markDead(
  block: BasicBlock,
  targets: readonly BasicBlock[],
  { deadEdges, pass }: Combiner,
): void {
  for (const target of new Set(targets)) {
    const entries = deadEdges.add(block, target);
    if (entries.length === 0) continue;
    const reason = why`${block} never goes to ${target}, so the phis there may take poison from it`;
    pass.rewrite(reason, () => poisonUses(entries));
  }
}

/** An entry that is undefined may as well be what the others are. */
function commonConstant(entries: readonly Value[]): Value | undefined {
  const defined = entries.filter((entry) => !isUndefOrPoison(entry));
  const [first = undef(entries[0].type)] = defined;
  return isConstant(first) && defined.every((entry) => entry === first) ? first : undefined;
}

function foldConstants(inst: Instruction, { fn, pass }: Combiner): boolean {
  if (!inst.hasUses || inst.operandCount === 0 || !isConstant(inst.operand(0))) return false;
  const { layout } = fn.module;
  const operands = inst.operands.map((old) => (isConstant(old) ? foldConstant(old, layout) : old));
  const constant =
    inst.opcode === 'phi'
      ? commonConstant(operands)
      : foldOperation(applyTo(inst, operands), layout, fn);
  if (!constant) return false;
  pass.rewrite(why`${inst} is ${constant}, because its operands are constants`, () => {
    replaceAllUses(inst, constant);
    if (isTriviallyDead(inst)) eraseKeepingDebugInfo(inst);
  });
  return true;
}
