/** The copies of a body know more than the original did. This does at once what is cheap to do. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { LoopForest } from '../../../core/analysis/loops';
import { memorySSA } from '../../../core/analysis/memory-ssa';
import { clobberOf } from '../../../core/analysis/memory-ssa/walker';

import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { explainSimplification } from '../../../core/analysis/simplify';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { eraseDebugRecord, replaceAllUses, setFlags, setOperand } from '../../../core/ir/edit';
import { isSimpleAccess, mayWriteMemory } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction, type Load } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { isInstruction } from '../../../core/ir/values';
import { toSigned } from '../../../core/numeric/integer';
import { addTo } from '../../../core/support/lists';
import {
  eraseKeepingDebugInfo,
  isTriviallyDead,
  replaceAndErase,
} from '../../../core/transform/dead-code';
import { redundantRecords } from '../../../core/transform/debug-info/redundant';
import { why } from '../../reason';
import { eraseUnused } from '../../shared/erase-unused';
import { simplifyInductionUsers } from '../indvars/users';
import { blocksInOrder, keepsLoopsClosed } from '../shared/body';
import type { Context, Site } from './options';

export function tidyUnrolledLoop(site: Site, isPeeled = false): void {
  const { loop, forest, se, cx, isFullOnly } = site;
  simplifyInductionUsers(se, loop, cx);
  if (!isFullOnly && !isPeeled) reuseLoads(site);
  tidyBlocks([...loop.blocks], forest, cx);
}

export function tidyBlocks(blocks: readonly BasicBlock[], forest: LoopForest, cx: Context): void {
  for (const block of blocks) {
    const records = block.fn.metadata('dbg') ? redundantRecords(block) : [];
    if (records.length > 0) {
      cx.rewrite(why`Dropped the debug records in ${block} that say nothing new`, () => {
        for (const record of records) eraseDebugRecord(record);
      });
    }
    const maybeDead: Instruction[] = [];
    for (const inst of block.instructions) {
      const { operands } = inst;
      if (simplify(inst, forest, cx) || joinAdditions(inst, cx))
        maybeDead.push(...operands.filter(isInstruction));
      if (inst.parent && isTriviallyDead(inst)) maybeDead.push(inst);
    }
    eraseUnused(maybeDead, cx);
  }
}

export function simplify(inst: Instruction, forest: LoopForest, cx: Context): boolean {
  const isLibraryCall = is(inst, 'call') && !inst.intrinsic;
  const result = inst.hasUses && !isLibraryCall && explainSimplification(inst);
  if (!result || !keepsLoopsClosed(inst, result.value, forest)) return false;
  cx.rewrite(why`${inst} is ${result.value}, because ${result.because}`, () => {
    replaceAllUses(inst, result.value);
    if (isTriviallyDead(inst)) eraseKeepingDebugInfo(inst);
  });
  return true;
}

/** `(i + 1) + 1` is `i + 2`: then no copy has to wait for the counter of the one before. */
function joinAdditions(outer: Instruction, cx: Context): boolean {
  if (!is(outer, 'add') || !is(outer.left, 'add') || outer.left === outer) return false;
  const { left: inner, type } = outer;
  const [first, second] = [inner.right, outer.right].map(integerValue);
  if (first === undefined || second === undefined) return false;
  const width = scalarWidth(type);
  const sum = toSigned(first, width) + toSigned(second, width);
  const overflows = BigInt.asIntN(width, sum) !== sum;
  cx.rewrite(
    why`${outer} now adds ${BigInt.asIntN(width, sum)} to ${inner.left} in one step`,
    () => {
      setOperand(outer, 0, inner.left);
      setOperand(outer, 1, integerOfType(type, sum));
      setFlags(outer, outer.flags & inner.flags & ~(overflows ? Flag.nsw : 0));
    },
  );
  return true;
}

/** One iteration's `a[i + 1]` is the next one's `a[i]`. Only scalar evolution sees that they are equal. */
function reuseLoads({ loop, forest, se, cx }: Site): void {
  const { fn } = loop.header;
  const earlierLoads = new Map<Expression, Load[]>();
  /** For a load, the place since which nothing has been written: a write, or where paths meet. */
  const epochs = new Map<Instruction | BasicBlock, Instruction | BasicBlock>();
  for (const block of blocksInOrder(loop)) {
    let epoch = (block.singlePredecessor && epochs.get(block.singlePredecessor)) || block;
    for (const inst of block.instructions) {
      if (!is(inst, 'load') || !isSimpleAccess(inst)) {
        if (mayWriteMemory(inst)) epoch = inst;
        continue;
      }
      const address = se.of(inst.pointer);
      const earlier = earlierLoads
        .get(address)
        ?.findLast((load) => dominatorTree(fn).dominates(load.block, block));
      const isCurrent =
        earlier?.type === inst.type &&
        (epochs.get(earlier) === epoch ||
          memorySSA(fn).dominates(clobberOf(inst).version, earlier));
      if (!isCurrent) {
        addTo(earlierLoads, address, inst);
        epochs.set(inst, epoch);
      } else if (keepsLoopsClosed(inst, earlier, forest)) {
        cx.rewrite(why`${inst} reads what ${earlier} has read already`, () =>
          replaceAndErase(inst, earlier),
        );
      }
    }
    epochs.set(block, epoch);
  }
}
