/**
 * Makes a quotient and its remainder share one division. Where the target has an instruction that
 * gives both, they are brought into one block, for instruction selection to find. Elsewhere:
 *
 *   %q = sdiv i32 %x, %y            %q = sdiv i32 %x, %y
 *   %r = srem i32 %x, %y     =>     %m = mul i32 %q, %y
 *                                   %r = sub i32 %x, %m
 */
import { everyPredecessor } from '../../core/analysis/block-shape';
import { dominatorTree } from '../../core/analysis/dominators';
import { isNeverUndef } from '../../core/analysis/poison';
import { hasDivRem } from '../../core/facts/target/capabilities';
import { comesBefore, type BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { createBinary } from '../../core/ir/create';
import { clearFlags, move, setOperand } from '../../core/ir/edit';
import { alwaysContinues } from '../../core/ir/effects';
import { Flag } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import { is, isBinary, type BinaryInstruction, type Instruction } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { present } from '../../core/support/invariant';
import { replaceAndErase } from '../../core/transform/dead-code';
import { dropLocation } from '../../core/transform/debug-info/locations';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

type Context = PassContext<unknown>;

export const divRemPairs = definePass({
  name: 'div-rem-pairs',
  summary: 'Make a division and its remainder share their work',
  whenIdle: 'no division has a remainder of the same operands that could share its work',
  run(fn, cx) {
    for (const [quotient, remainder] of findPairs(fn)) {
      if (hasDivRem(fn, quotient.type)) bringTogether(quotient, remainder, cx);
      else if (remainder.opcode !== 'sub') expandRemainder(quotient, remainder, cx);
      else hoistQuotient(quotient, remainder, cx);
    }
  },
});

function isDivision(value: Value): value is BinaryInstruction {
  return is(value, 'sdiv') || is(value, 'udiv');
}

/** The division in `x - (x / y) * y`. */
function divisionInExpansion({ left, right }: BinaryInstruction): BinaryInstruction | undefined {
  if (!is(right, 'mul')) return undefined;
  return right.operands
    .filter(
      (factor, at): factor is BinaryInstruction =>
        isDivision(factor) && factor.left === left && factor.right === right.operand(1 - at),
    )
    .at(0);
}

function findPairs(fn: IRFunction): (readonly [BinaryInstruction, BinaryInstruction])[] {
  const keyOf = ({ opcode, left, right }: BinaryInstruction): string =>
    `${opcode[0]} ${left.id} ${right.id}`;
  const quotients = new Map<string, BinaryInstruction>();
  const remainders = new Map<string, BinaryInstruction>();
  for (const inst of fn.instructions) {
    if (!isBinary(inst) || !dominatorTree(fn).isReachable(inst.block)) continue;
    const expanded = inst.opcode === 'sub' ? divisionInExpansion(inst) : undefined;
    if (expanded) remainders.set(keyOf(expanded), inst);
    else if (inst.opcode === 'srem' || inst.opcode === 'urem') remainders.set(keyOf(inst), inst);
    else if (inst.opcode === 'sdiv' || inst.opcode === 'udiv') quotients.set(keyOf(inst), inst);
  }
  return [...remainders].flatMap(([key, remainder]) => {
    const quotient = quotients.get(key);
    return quotient ? [[quotient, remainder] as const] : [];
  });
}

function comesFirst(a: Instruction, b: Instruction): boolean {
  return dominatorTree(a.fn).isAvailableAt(a, b);
}

function moveAfter(inst: Instruction, place: Instruction): void {
  move(inst, { above: present(place.next, 'what follows a division') });
}

function bringTogether(quotient: BinaryInstruction, found: BinaryInstruction, cx: Context): void {
  const remainder = found.opcode === 'sub' ? restoreRemainder(quotient, found, cx) : found;
  if (remainder.block === quotient.block) return;
  const [first, second] = comesFirst(quotient, remainder)
    ? [quotient, remainder]
    : [remainder, quotient];
  if (comesFirst(first, second)) {
    return cx.rewrite(why`Moved ${second} up to ${first}: one machine instruction gives both`, () =>
      moveAfter(second, first),
    );
  }
  const fork = forkAbove(quotient, remainder, true);
  if (!fork) return missApart(quotient, remainder, cx);
  cx.rewrite(
    why`Every path from ${fork} divides, so ${quotient} and ${remainder} move there: one machine instruction gives both`,
    () => {
      for (const inst of [quotient, remainder]) {
        move(inst, fork.terminator);
        dropLocation(inst);
      }
    },
  );
}

function missApart(quotient: Instruction, remainder: Instruction, cx: Context): void {
  cx.missed(
    why`${quotient} and ${remainder} each divide: neither is sure to run before the other, and an earlier division might trap`,
  );
}

function restoreRemainder(
  quotient: BinaryInstruction,
  expansion: BinaryInstruction,
  cx: Context,
): BinaryInstruction {
  return cx.rewrite(
    why`${expansion} is the remainder of ${quotient}, which this target gets for free`,
    () => {
      const opcode = quotient.opcode === 'sdiv' ? 'srem' : 'urem';
      const remainder = createBinary(opcode, quotient.left, quotient.right);
      new Builder(expansion).add(remainder, `${expansion.name}.recomposed`);
      replaceAndErase(expansion, remainder);
      return remainder;
    },
  );
}

/**
 * A block from which every path comes straight to one of the two, so that a division there traps
 * only if the program would have. It may skip the remainder on the way to the quotient, or with
 * `mayChoose`, choose between them.
 */
function forkAbove(
  quotient: Instruction,
  remainder: Instruction,
  mayChoose: boolean,
): BasicBlock | undefined {
  const arms = [quotient.block, remainder.block];
  const fork = remainder.block.uniquePredecessor;
  const isTriangle = remainder.block.singleSuccessor === quotient.block;
  if (!fork || !(isTriangle || (mayChoose && quotient.block.uniquePredecessor === fork)))
    return undefined;
  const isReached = (inst: Instruction): boolean =>
    inst.block.instructions.every((other) => !comesBefore(other, inst) || alwaysContinues(other));
  const isClosed =
    fork.successors.every((block) => arms.includes(block)) &&
    everyPredecessor(quotient.block, (block) => block === fork || block === remainder.block);
  const { terminator } = fork;
  const isOpen =
    !terminator.info.pad && alwaysContinues(terminator) && !quotient.operands.includes(terminator);
  return isClosed && isOpen && isReached(quotient) && isReached(remainder) ? fork : undefined;
}

/** Makes sure that one of the two always runs before the other, and tells whether it could. */
function hoistQuotient(quotient: Instruction, remainder: Instruction, cx: Context): boolean {
  if (comesFirst(quotient, remainder) || comesFirst(remainder, quotient)) return true;
  const fork = forkAbove(quotient, remainder, false);
  if (!fork) return false;
  cx.rewrite(
    why`Every path from ${fork} comes to ${quotient}, so it moves there, above ${remainder}`,
    () => {
      move(quotient, fork.terminator);
      dropLocation(quotient);
    },
  );
  return true;
}

function expandRemainder(
  quotient: BinaryInstruction,
  remainder: BinaryInstruction,
  cx: Context,
): void {
  if (!hoistQuotient(quotient, remainder, cx)) return missApart(quotient, remainder, cx);
  const { left, right } = quotient;
  cx.rewrite(
    why`${remainder} is ${left} - ${quotient} * ${right}, which saves a second division`,
    () => {
      if (!comesFirst(quotient, remainder)) move(quotient, remainder);
      // The remainder exists even where the division is not exact.
      clearFlags(quotient, Flag.exact);
      // Each operand is now read twice, and both reads of an undef must agree.
      const [x, y] = [left, right].map((value, index) => {
        if (isNeverUndef(value)) return value;
        const frozen = new Builder(quotient).freeze(value, `${value.name}.frozen`);
        setOperand(quotient, index, frozen);
        return frozen;
      });
      const builder = new Builder(remainder);
      const product = builder.add(createBinary('mul', quotient, y));
      replaceAndErase(
        remainder,
        builder.add(createBinary('sub', x, product), `${remainder.name}.decomposed`),
      );
    },
  );
}
