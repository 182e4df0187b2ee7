/**
 * An operation on a phi is a phi of that operation on each incoming value. It pays where all of
 * those simplify, or all but one, which then moves up into its predecessor.
 *
 *   %p = phi i8 [ 3, %a ], [ 4, %b ]
 *   %r = mul i8 %p, 5                   =>    %p = phi i8 [ 15, %a ], [ 20, %b ]
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { searchBlocks } from '../../../core/analysis/graph-order';
import { cachedAnalysis } from '../../../core/analysis/manager';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { factOnEdge } from '../../../core/analysis/values/assumptions';
import { impliedComparison } from '../../../core/analysis/values/implied';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, isNullValue } from '../../../core/ir/constants';
import { copyInstruction, createPhi } from '../../../core/ir/create';
import { insert, replaceAllUses, takeName } from '../../../core/ir/edit';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import { applyTo, operatorOf } from '../../../core/ir/operation';
import { I1, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { uniformInteger } from '../../../core/pattern/match';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { isIdentical } from '../../../core/transform/merge-instructions';
import { why } from '../../reason';
import type { Combiner } from '../combiner';
import { isOnlyUser, runsSafelyWithout } from './into-select';
import { valueOnEdge } from '../../../core/transform/phis';

/**
 * Declines unless `phi`, which is an operand of `inst`, is one. With `mayBeShared` it may have other
 * users, if every incoming value simplifies.
 */
export function foldIntoPhi(
  inst: Instruction,
  phi: Value,
  cx: Combiner,
  mayBeShared = false,
): boolean {
  if (!is(phi, 'phi') || phi.operandCount === 0) return false;
  const dies = phi.hasOneUse || (!mayBeShared && hasOnlyUsersLike(inst, phi));
  if ((!dies && !mayBeShared) || !hasOperandsOnEntry(inst, phi.block)) return false;

  const simplified: (Value | undefined)[] = [];
  let spare = dies ? 1 : 0;
  for (const { value, block } of phi.incoming) {
    const result = simplifiedOnEdge(inst, phi, block, cx);
    simplified.push(result);
    if (result) continue;
    if (!runsSafelyWithout(inst, phi)) return false;
    if (!foldsBeside(inst, value, phi) && (spare-- === 0 || !leadsOnlyForward(block))) return false;
  }

  const twins = dies ? phi.users.filter((user) => user !== inst) : [];
  return cx.replace(inst, why`Moved ${inst} into the entries of ${phi}, where it folds`, () => {
    const copies = new Map<BasicBlock, Value>();
    const incoming = phi.incomingBlocks.map((block, at) => {
      const value = simplified[at] ?? copies.get(block) ?? copyOnEdge(inst, phi, block);
      copies.set(block, value);
      return { value, block };
    });
    const made = new Builder(phi).add(createPhi(inst.type, incoming));
    if (dies) takeName(made, phi);
    for (const twin of new Set(twins)) {
      cx.worklist.pushUsers(twin);
      replaceAllUses(twin, made);
      cx.worklist.push(twin);
    }
    return made;
  });
}

function hasOnlyUsersLike(inst: Instruction, phi: Phi): boolean {
  for (let use = phi.firstUse; use; use = use.next) {
    const { user } = use;
    if (user.kind !== 'instruction' || user.flags !== inst.flags || !isIdentical(user, inst)) {
      return false;
    }
  }
  return true;
}

/** Whether each operand has a value by the time control enters the block. */
function hasOperandsOnEntry(inst: Instruction, block: BasicBlock): boolean {
  return inst.operands.every((operand) => {
    if (operand.kind !== 'instruction') return true;
    if (operand.block === block) return operand.opcode === 'phi';
    const tree = dominatorTree(block.fn);
    return block.predecessors.every((from) => tree.isAvailableAt(operand, from.terminator));
  });
}

function simplifiedOnEdge(
  inst: Instruction,
  phi: Phi,
  from: BasicBlock,
  cx: Combiner,
): Value | undefined {
  const operands = inst.operands.map((operand) => valueOnEdge(operand, from, phi.block));
  const result = simplifyOperation(applyTo(inst, operands), cx.queryAt(from.terminator))?.value;
  if (result && result !== phi && result.kind !== 'expression') return result;

  const fact = is(inst, 'icmp') && factOnEdge(from, phi.block);
  if (!fact) return undefined;
  const asked = { predicate: inst.details.predicate, left: operands[0], right: operands[1] };
  const outcome = impliedComparison(fact.condition, fact.holds, asked);
  return outcome === undefined ? undefined : integerOfType(inst.type, outcome);
}

/** Comparisons that are sure to fold once they stand next to the incoming value. */
function foldsBeside(inst: Instruction, incoming: Value, phi: Phi): boolean {
  if (!is(inst, 'icmp') || inst.left !== phi || incoming.kind !== 'instruction') return false;
  if (!isOnlyUser(phi, incoming)) return false;
  if (is(incoming, 'zext')) {
    const isTest = inst.details.predicate === 'eq' && isNullValue(inst.right);
    return isTest && scalarType(incoming.value.type) === I1;
  }
  const operator = operatorOf(incoming);
  return (operator === 'scmp' || operator === 'ucmp') && uniformInteger(inst.right) !== undefined;
}

const loopEnds = cachedAnalysis(
  'cfg',
  (fn) => new Set(searchBlocks(fn).backEdges.map(([from]) => from)),
);

/** Code at the end of such a block runs no more often than in its successor, and cannot go round. */
export function leadsOnlyForward(block: BasicBlock): boolean {
  const { terminator, fn } = block;
  if (!is(terminator, 'br') || terminator.condition) return false;
  return dominatorTree(fn).isReachable(block) && !loopEnds(fn).has(block);
}

function copyOnEdge(inst: Instruction, phi: Phi, from: BasicBlock): Value {
  const operands = inst.operands.map((operand) => valueOnEdge(operand, from, phi.block));
  const [first] = operands;
  if (is(first, 'zext') && foldsBeside(inst, first, phi))
    return new Builder(from.terminator).not(first.value);
  const copy = insert(copyInstruction(inst, operands), from.terminator);
  dropUBImplyingAnnotations(copy);
  return copy;
}
