/**
 * Deltas for twins: instructions that mirror each other in the arms of a branch. Sinking, hoisting
 * and merging need all of them or none, so removing one alone is never interesting.
 *
 *   left:  %a = add i32 %x, 1          left:
 *          store i32 %a, ptr %p               store i32 0, ptr %p
 *   right: %b = add i32 %y, 1    =>    right:
 *          store i32 %b, ptr %p               store i32 0, ptr %p
 */
import type { BasicBlock } from '../../core/ir/block';
import { integerOfType, isNullValue, type Constant } from '../../core/ir/constants';
import type { Instruction } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { scalarType } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isConstant } from '../../core/ir/values';
import { groupedBy } from '../../core/support/lists';
import { isReplaceable } from './constraints';
import { editDelta, type Edit } from './delta';
import { canDelete, deleteInstruction } from './instructions';
import { replaceUse, standIn } from './stand-ins';

type Twins = readonly Instruction[];

export const twinInstructions = editDelta(
  'twin-instructions',
  'Delete instructions that mirror each other in the arms of a branch',
  (module) =>
    twinsIn(module)
      .filter((twins) => twins.every(canDelete))
      // An arm that both begins at a branch and ends at a join is paired from either end.
      .map((twins) => () => twins.filter(({ parent }) => parent).forEach(deleteInstruction)),
);

export const twinOperands = editDelta(
  'twin-operands',
  'Replace an operand of such instructions by zero, or by a number for each',
  function* (module) {
    for (const twins of twinsIn(module)) {
      for (const { index } of twins[0].operandUses) {
        yield* operandEdits(twins.map((twin) => twin.operandUses[index]));
      }
    }
  },
);

/** Where the twins have to differ, numbers let them. Zeros come last, so that they win. */
function* operandEdits(uses: readonly Use[]): Iterable<Edit> {
  const { type } = uses[0].value;
  if (!uses.every((use) => use.value.type === type && isReplaceable(use))) return;
  const setting = (constantFor: (arm: number) => Constant): Edit => {
    return () => uses.forEach((use, arm) => replaceUse(use, constantFor(arm)));
  };
  if (scalarType(type).kind === 'integer' && !uses.every(({ value }) => isConstant(value))) {
    yield setting((arm) => integerOfType(type, arm));
  }
  if (!uses.every(({ value }) => isNullValue(value))) yield setting(() => standIn(type));
}

function twinsIn(module: Module): Twins[] {
  const found = new Map<string, Twins>();
  for (const block of module.definitions.flatMap((fn) => fn.blocks)) {
    const forked = block.successors.filter((arm) => arm.uniquePredecessor);
    const joined = block.predecessors.filter((arm) => arm.uniqueSuccessor);
    const all = [
      ...matched(forked, (arm) => arm.instructions),
      ...matched(joined, (arm) => arm.instructions.toReversed()),
    ];
    for (const twins of all) {
      const ids = twins.map(({ id }) => id).toSorted((a, b) => a - b);
      found.set(ids.join(), twins);
    }
  }
  return [...found.values()];
}

/** The first `add i32` of one arm goes with the first of each other arm, and so on. */
function matched(
  blocks: readonly BasicBlock[],
  inOrder: (arm: BasicBlock) => Instruction[],
): Twins[] {
  const arms = [...new Set(blocks)];
  if (arms.length < 2) return [];
  const places = arms.flatMap((arm) =>
    [
      ...groupedBy(
        inOrder(arm).filter((inst) => !inst.isTerminator),
        kindOf,
      ),
    ].flatMap(([kind, alike]) => alike.map((inst, nth) => ({ inst, place: `${kind} ${nth}` }))),
  );
  return [...groupedBy(places, ({ place }) => place).values()]
    .filter((row) => row.length > 1)
    .map((row) => row.map(({ inst }) => inst));
}

function kindOf({ opcode, type, operandCount }: Instruction): string {
  return `${opcode} ${type.id} ${operandCount}`;
}
