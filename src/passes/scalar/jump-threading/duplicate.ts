/**
 * Copies a branch into a predecessor, where its outcome is not known but its condition is simpler:
 * what a phi was given, or one side of an `xor`.
 */
import { jumpTarget } from '../../../core/analysis/block-shape';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { queryByDefinition } from '../../../core/analysis/values/query';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, TRUE, undef } from '../../../core/ir/constants';
import { erase, insert, setName, setOperand } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import {
  is,
  type BinaryInstruction,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import { renewScopes, scopesDeclaredBy } from '../../../core/transform/clone-blocks';
import { copyRecords, copyWith } from '../../../core/transform/copying';
import { splitEdge } from '../../../core/transform/critical-edges';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { removePredecessor } from '../../../core/transform/phis';
import { why, type Reason } from '../../reason';
import type { Context } from './context';
import { gatherPredecessors, joinDefinitions, joinSuccessors, type Renaming } from './copy';
import { obstacleToCopying } from './cost';
import { knownOnArrival } from './known-values';

export function copyBranchOnPhi(phi: Phi, cx: Context): boolean {
  const from = phi.incomingBlocks.find((source) => jumpTarget(source));
  if (!from) return false;
  return copyInto([from], phi.block, why`${phi} is just ${phi.valueFrom(from)} there`, cx);
}

export function copyBranchOnXor(xor: BinaryInstruction, cx: Context): boolean {
  const { block, operands } = xor;
  if (operands.some(({ kind }) => kind === 'int') || !is(block.first, 'phi') || block.isPad)
    return false;
  const leftKnown = knownOnArrival(xor.left, xor, cx);
  const side = leftKnown.length > 0 ? 0 : 1;
  const known = side === 0 ? leftKnown : knownOnArrival(xor.right, xor, cx);
  if (known.length === 0) return false;

  const [trues, falses] = [TRUE, FALSE].map(
    (bit) => known.filter(({ value }) => value === bit).length,
  );
  const bit = trues > falses ? TRUE : falses > 0 ? FALSE : undefined;
  const sources = known.flatMap(({ from, value }) =>
    value === bit || value.kind !== 'int' ? [from] : [],
  );
  const cause = why`${operands[side]} is ${bit ?? 'undefined'}`;
  if (sources.length < block.first.operandCount) {
    if (sources.some(({ terminator }) => is(terminator, 'indirectbr'))) return false;
    return copyInto(sources, block, why`${cause} there, which simplifies ${xor}`, cx);
  }
  cx.rewrite(why`Simplified ${xor}: on every way into ${block}, ${cause}`, () => {
    const other = operands[1 - side];
    if (!bit) replaceAndErase(xor, undef(xor.type));
    else if (bit === FALSE && other !== xor) replaceAndErase(xor, other);
    else setOperand(xor, side, bit);
  });
  return true;
}

function copyInto(
  sources: readonly BasicBlock[],
  block: BasicBlock,
  cause: Reason,
  cx: Context,
): boolean {
  if (cx.loopHeaders.has(block) || obstacleToCopying([block], cx)) return false;
  cx.rewrite(why`Copied ${block} with its branch into ${sources}: ${cause}`, () => {
    const source = gatherPredecessors(block, sources);
    const from = jumpTarget(source) ? source : splitEdge(source, block);
    const jump = from.terminator;
    const renaming: Renaming = new Map(block.phis.map((phi) => [phi, phi.valueFrom(from)]));
    const body = block.instructions.filter((inst) => !is(inst, 'phi'));
    const copies = body.flatMap((inst) => copyAbove(jump, inst, renaming) ?? []);
    renewScopes(scopesDeclaredBy(body), copies, 'thread');
    removePredecessor(block, from, true);
    erase(jump);
    joinSuccessors(block, from, renaming);
    joinDefinitions(block, from, renaming);
  });
  return true;
}

/** Nothing is left of an instruction that simplifies with its new operands. */
function copyAbove(
  jump: Instruction,
  inst: Instruction,
  renaming: Renaming,
): Instruction | undefined {
  const copy = copyWith(inst, renaming);
  const simpler = simplifyOperation(copy, queryByDefinition(jump.fn.module.layout))?.value;
  const isNeeded = !simpler || mayHaveSideEffects(copy);
  if (isNeeded) setName(insert(copy, jump), inst.name);
  else erase(copy);
  copyRecords(inst, isNeeded ? copy : jump, renaming);
  renaming.set(inst, simpler ?? copy);
  return isNeeded ? copy : undefined;
}
