/** Instructions for recurrences: a phi and its increment, or a formula on the loop's counter. */
import type { Loop } from '../../analysis/loops';
import {
  baseOf,
  isPointer,
  NO_SELF_WRAP,
  NO_WRAP_FLAG,
  type Recurrence,
} from '../../analysis/scalar-evolution/expressions';
import { endsOf } from '../../analysis/scalar-evolution/phis';
import { stepOf } from '../../analysis/scalar-evolution/recurrences';
import { cannotOverflow, SIGNEDNESSES } from '../../analysis/scalar-evolution/wrap-flags';
import { Builder } from '../../ir/builder';
import { integerOfType, integerValue } from '../../ir/constants';
import { addIncoming } from '../../ir/edit';
import { mayHaveSideEffects } from '../../ir/effects';
import { Flag } from '../../ir/flags';
import { is, isCast, type Instruction, type Phi } from '../../ir/instruction';
import { I8, scalarWidth, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { present } from '../../support/invariant';
import { addPhi } from '../phis';
import { isNegation, offsetBy } from './arithmetic';
import type { Expander } from './index';

/** A phi that takes `start` from outside, and from each latch what `next` builds there. */
function addCounter(
  loop: Loop,
  type: Type,
  name: string,
  start: Value,
  next: (phi: Phi, builder: Builder) => Value,
): Phi {
  const phi = addPhi(loop.header, type, [], name);
  for (const source of loop.header.predecessors) {
    const known = phi.incomingBlocks.includes(source) ? phi.valueFrom(source) : undefined;
    addIncoming(
      phi,
      known ?? (loop.has(source) ? next(phi, new Builder(source.terminator)) : start),
      source,
    );
  }
  return phi;
}

/** Whether what comes round the back edge leads back to the phi through first operands. */
function isPlainCounter(phi: Phi, loop: Loop): boolean {
  let value = endsOf(phi, loop)?.next;
  while (value?.kind === 'instruction' && value.operandCount > 0 && loop.has(value.block)) {
    if (is(value, 'phi') || isCast(value) || mayHaveSideEffects(value)) return false;
    value = value.operand(0);
    if (value === phi) return true;
  }
  return false;
}

export function expandWithOwnPhi(expander: Expander, recurrence: Recurrence): Phi {
  const { se } = expander;
  const { loop, type } = recurrence;
  const known = loop.header.phis.find(
    (phi) => phi.type === type && se.of(phi) === recurrence && isPlainCounter(phi, loop),
  );
  if (known) return known;

  const start = expander.valueOf(
    recurrence.operands[0],
    present(loop.preheader, 'a preheader').terminator,
  );
  const gain = stepOf(se, recurrence);
  const subtracts = !isPointer(recurrence) && isNegation(gain);
  const top = present(loop.header.firstInsertionPoint, 'a place in the header');
  const step = expander.valueOf(subtracts ? se.negate(gain) : gain, top);
  const flags = SIGNEDNESSES.filter(
    (sign) =>
      !subtracts && !isPointer(recurrence) && cannotOverflow(se, 'add', sign, [recurrence, gain]),
  ).reduce((all, sign) => all | NO_WRAP_FLAG[sign], 0);
  const name = `${expander.options.name}.iv`;
  return addCounter(loop, type, name, start, (phi, builder) =>
    isPointer(recurrence)
      ? builder.address(I8, phi, [step], 'scevgep')
      : builder.binary(subtracts ? 'sub' : 'add', phi, step, `${name}.next`, flags),
  );
}

/** The phi that counts the iterations from 0, if the loop has one. */
function canonicalCounter(loop: Loop): Phi | undefined {
  return loop.header.phis.find((phi) => {
    const { start, next } =
      (phi.operandCount === 2 && phi.type.kind === 'integer' && endsOf(phi, loop)) || {};
    return (
      start &&
      integerValue(start) === 0n &&
      is(next, 'add') &&
      next.left === phi &&
      integerValue(next.right) === 1n
    );
  });
}

/** `{a,+,b}` is `a + b * i`. */
export function expandFromCounter(
  expander: Expander,
  recurrence: Recurrence,
  place: Instruction,
): Value {
  const { se } = expander;
  const { loop, width, type } = recurrence;
  const [start, step] = recurrence.operands;
  if (isPointer(recurrence)) {
    const base = baseOf(recurrence);
    return offsetBy(
      expander,
      expander.valueOf(base, place),
      se.minus(recurrence, base),
      place,
      recurrence.flags & Flag.nuw,
    );
  }
  const found = canonicalCounter(loop);
  const counter = found && scalarWidth(found.type) >= width ? found : undefined;
  if (counter && counter.type !== type) {
    const parts = recurrence.operands.map((part) =>
      se.resize(se.isNegative(part) ? 'signed' : 'unsigned', part, scalarWidth(counter.type)),
    );
    const wide = expander.valueOf(se.recurrence(parts, loop), place);
    return expander.valueOf(se.resize('unsigned', se.opaque(wide), width), place);
  }
  if (start.constant !== 0n) {
    const fromZero = se.recurrence(
      [se.constant(0n, width), step],
      loop,
      recurrence.flags & NO_SELF_WRAP,
    );
    const parts = [start, fromZero].map((part) => expander.valueOf(part, place));
    return expander.valueOf(se.add(parts.map((part) => se.opaque(part))), place);
  }
  const iteration =
    counter ??
    addCounter(loop, type, 'indvar', integerOfType(type, 0), (phi, builder) =>
      builder.binary('add', phi, integerOfType(type, 1), 'indvar.next'),
    );
  return step.constant === 1n
    ? iteration
    : expander.valueOf(se.mul([se.opaque(iteration), step]), place);
}
