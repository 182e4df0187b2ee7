/** A user whose extension is a recurrence too, such as `2 * i + 1`, is computed in the wide type. */
import type { ScalarEvolution } from '../../../../core/analysis/scalar-evolution';
import {
  isRecurrence,
  NO_WRAP_FLAG,
  type Expression,
} from '../../../../core/analysis/scalar-evolution/expressions';
import { Builder } from '../../../../core/ir/builder';
import { createBinary } from '../../../../core/ir/create';
import { Flag, NO_WRAP } from '../../../../core/ir/flags';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type Instruction,
  type Phi,
} from '../../../../core/ir/instruction';
import { isInstruction } from '../../../../core/ir/values';
import type { Signedness } from '../../../../core/numeric/range';
import { retargetRecords } from '../../../../core/transform/debug-info/retarget';
import { why } from '../../../reason';
import { formula } from '../../../shared/evolution-reasons';
import { raiseIncrement } from '../increments';
import type { Site } from '../site';
import { extend, type NarrowUse, type Widened } from './narrow-use';

interface WideForm {
  readonly recurrence: Expression;
  readonly sign: Signedness;
}

const OTHER = { signed: 'unsigned', unsigned: 'signed' } as const;

/** What the user would compute from the wide value, with its other operand extended by `sign`. */
function onWideOperands(
  se: ScalarEvolution,
  { narrow, wide }: NarrowUse,
  user: BinaryInstruction,
  sign: Signedness,
): Expression | undefined {
  const [a, b] = user.operands.map((operand) =>
    operand === narrow ? se.of(wide) : se.resize(sign, se.of(operand), se.widthOf(wide)),
  );
  const { opcode, right } = user;
  if (opcode === 'add' || (opcode === 'or' && user.has(Flag.disjoint))) return se.add([a, b]);
  if (opcode === 'shl' && right.kind === 'int' && right.value < right.type.width - 1)
    return se.mul([a, se.constant(1n << right.value, a.width)]);
  if (opcode === 'mul') return se.mul([a, b]);
  if (opcode === 'sub') return se.minus(a, b);
  return opcode === 'udiv' ? se.udiv(a, b) : undefined;
}

/** By the user's own `nsw` or `nuw`, which scalar evolution may not have been able to keep. */
function byPromise({ se, loop }: Site, use: NarrowUse): WideForm | undefined {
  const { user } = use;
  if (!isBinary(user)) return undefined;
  const flags = user.has(Flag.disjoint) ? NO_WRAP : user.flags;
  const signs = use.isNeverNegative ? [use.sign, OTHER[use.sign]] : [use.sign];
  const sign = signs.find((each) => flags & NO_WRAP_FLAG[each]);
  const recurrence = sign && onWideOperands(se, use, user, sign);
  return recurrence && isRecurrence(recurrence, loop) ? { recurrence, sign } : undefined;
}

function byExtension({ se, loop }: Site, use: NarrowUse): WideForm | undefined {
  const { user, wide } = use;
  if (user.type.kind !== 'integer' || user.type.width >= se.widthOf(wide)) return undefined;
  for (const sign of use.isNeverNegative ? (['signed', 'unsigned'] as const) : [use.sign]) {
    const recurrence = se.resize(sign, se.of(user), se.widthOf(wide));
    if (isRecurrence(recurrence, loop)) return { recurrence, sign };
  }
  return undefined;
}

export function widenRecurrence(site: Site, use: NarrowUse, counter: Phi): Widened | undefined {
  const { se, cx } = site;
  const { user } = use;
  const form = byPromise(site, use) ?? byExtension(site, use);
  if (!form) return undefined;
  const { recurrence, sign } = form;
  const increment = counter.valueFrom(site.latch);
  const isIncrement = isInstruction(increment) && se.of(increment) === recurrence;
  if (!isIncrement && !isBinary(user)) return undefined;
  const wide = cx.rewrite(
    why`${user} is ${formula(recurrence)} in the wide type, and is now computed there`,
    () => {
      const isSame = (): boolean =>
        isInstruction(increment) &&
        increment.opcode === user.opcode &&
        increment.flags === user.flags &&
        is(use.narrow, 'phi');
      const twin =
        isIncrement && raiseIncrement(se, increment, user, !isSame())
          ? increment
          : wideCopy(site, use, recurrence);
      if (twin) retargetRecords(user, () => twin);
      return twin;
    },
  );
  return wide && { narrow: user, wide, sign };
}

function wideCopy(site: Site, use: NarrowUse, recurrence: Expression): Instruction | undefined {
  const { se } = site;
  const { user } = use;
  if (!isBinary(user)) return undefined;
  const isArithmetic = ['add', 'sub', 'mul', 'udiv'].includes(user.opcode);
  const sign = isArithmetic
    ? [use.sign, OTHER[use.sign]].find((each) => onWideOperands(se, use, user, each) === recurrence)
    : use.sign;
  if (!sign || user.opcode.endsWith('rem') || user.opcode === 'sdiv') return undefined;
  const copy = copyInWideType(site, use, user, sign);
  if (se.of(copy) === recurrence) return copy;
  site.unneeded.push(copy);
  return undefined;
}

export function copyInWideType(
  site: Site,
  { narrow, wide }: Widened,
  user: BinaryInstruction,
  sign: Signedness,
): Instruction {
  const [left, right] = user.operands.map((operand) =>
    operand === narrow ? wide : extend(site, operand, sign, wide.type, user),
  );
  return new Builder(user).add(createBinary(user.opcode, left, right, user.flags));
}
