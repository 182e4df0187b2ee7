/**
 * Widening. A 32-bit counter that indexes an array is extended in every iteration. If it cannot
 * wrap, a 64-bit counter takes its place. Each user then computes in the wide type too if its value
 * is a recurrence there, and otherwise is given a truncation.
 */
import { isRecurrence } from '../../../../core/analysis/scalar-evolution/expressions';
import { setDebugLocation, setFlags } from '../../../../core/ir/edit';
import { NO_WRAP } from '../../../../core/ir/flags';
import { is, isBinary, type Instruction, type Phi } from '../../../../core/ir/instruction';
import type { IntegerType } from '../../../../core/ir/types';
import { isInstruction } from '../../../../core/ir/values';
import type { Signedness } from '../../../../core/numeric/range';
import { retargetRecords } from '../../../../core/transform/debug-info/retarget';
import { why } from '../../../reason';
import { formula } from '../../../shared/evolution-reasons';
import type { Site } from '../site';
import { widenComparison } from './comparisons';
import { isNeverNegativeAt, type NarrowUse, type Widened } from './narrow-use';
import { widenRecurrence } from './recurrences';
import { replaceExtension, truncateFor, widenExitPhi } from './casts';
import { widenWithVaryingOperand } from './varying';

/** The type that a counter's users would like it in. */
export interface Wish {
  readonly counter: Phi;
  readonly type: IntegerType;
  readonly sign: Signedness;
}

export function widen(site: Site, { counter, type, sign }: Wish): Phi | undefined {
  const { se, cx, loop } = site;
  const top = loop.header.firstInsertionPoint;
  if (!top || !counter.parent || !isRecurrence(se.of(counter), loop)) return undefined;
  const recurrence = se.resize(sign, se.of(counter), type.width);
  if (!isRecurrence(recurrence, loop)) {
    cx.missed(
      why`${counter} was not widened to i${type.width}: it may wrap as a${sign === 'signed' ? ' ' : 'n '}${sign} number`,
    );
    return undefined;
  }
  const reason = why`${counter} is extended in each iteration and never wraps, so the loop gets an i${type.width} counter ${formula(recurrence)}`;
  const wide = cx.rewrite(reason, () => {
    const phi = site.expander.expand(recurrence, top);
    if (is(phi, 'phi')) inherit(site, counter, phi);
    return phi;
  });
  if (!is(wide, 'phi')) return undefined;

  const seen = new Set<Instruction>([counter]);
  const pending: NarrowUse[] = [];
  const addUsers = (widened: Widened): void => {
    const narrow = se.of(widened.narrow);
    const isNeverNegative = se.isKnown({
      predicate: 'sge',
      left: narrow,
      right: se.constant(0n, narrow.width),
    });
    for (const user of widened.narrow.users) {
      if (!isInstruction(user) || seen.has(user)) continue;
      seen.add(user);
      pending.push({
        ...widened,
        user,
        isNeverNegative: isNeverNegative || isNeverNegativeAt(site, widened.narrow, user),
      });
    }
  };
  addUsers({ narrow: counter, wide, sign });
  for (let use = pending.pop(); use; use = pending.pop()) {
    const next = widenUse(site, use, wide);
    if (next) addUsers(next);
    if (!use.narrow.hasUses) site.unneeded.push(use.narrow);
  }
  return wide;
}

/** The wide increment takes the place in the source, and the promises, of the narrow one. */
function inherit({ se, latch }: Site, counter: Phi, wide: Phi): void {
  retargetRecords(counter, () => wide);
  const [old, increment] = [counter.valueFrom(latch), wide.valueFrom(latch)];
  if (!isInstruction(old) || !isInstruction(increment)) return;
  setDebugLocation(increment, old.debugLocation);
  // What is known of it is settled before it gains flags that it has not earned.
  se.of(increment);
  if (isBinary(old) && old.opcode === increment.opcode && old.operands.includes(counter)) {
    setFlags(increment, increment.flags | (old.flags & NO_WRAP));
  }
}

/** Gives the user's wide form, if its own users are to follow. */
function widenUse(site: Site, use: NarrowUse, counter: Phi): Widened | undefined {
  const { user } = use;
  if (is(user, 'phi') && site.se.forest.loopOf(user.block) !== site.loop) {
    if (user.operandCount === 1) widenExitPhi(site, use);
    else truncateFor(site, use);
    return undefined;
  }
  if (replaceExtension(site, use)) return undefined;
  const widened = widenRecurrence(site, use, counter);
  if (!widened && !widenComparison(site, use) && !widenWithVaryingOperand(site, use))
    truncateFor(site, use);
  return widened;
}
