/** What the attributes of the calls under way say to an access: `memory`, `readonly`, `tail`. */
import { Access, accessTo } from '../../../core/ir/memory-effects';
import type { Execution } from '../execution/execution';
import type { Frame, Loan } from '../execution/frames';
import { below } from '../terms/compare';
import { and, anyOf, not } from '../terms/logic';
import { plus, subtract } from '../terms/sums';
import { constant, node, Trait, TRUE, type Term } from '../terms/term';
import { isWritable } from './bounds';
import type { Origin } from './provenance';
import { isLocal } from './regions';

/** Stands for any one value. A goal that has it is shown for all of them at once. */
export function probe(name: string, width: number): Term {
  return node('unknown', width, [], 0n, name, Trait.probe);
}

/** `when` the access is made through a pointer of this origin. `access` is a read or a write. */
export function requirePermission(cx: Execution, origin: Origin, access: number, when: Term): void {
  const { region, foreign } = origin;
  const verb = access === Access.read ? 'reads' : 'writes';
  for (const frame of cx.frames) {
    const { name, promises } = frame;
    const loans = origin.loans.filter((loan) => loan.frame === frame);
    // To read what may only be written gives poison, unless the function wrote it first.
    const forbid = (allowed: number, what: string, condition = TRUE): void => {
      if (allowed & access) return;
      if (allowed === Access.write) cx.suspect(`${name} reads ${what}`, when);
      else cx.undefinedIf(and(when, condition));
    };
    for (const { index } of loans) forbid(promises.accessThrough(index), `parameter ${index}`);
    if (frame.hidden?.includes(region) && !loans.some(({ isCopy }) => isCopy)) cx.undefinedIf(when);

    const mayBeCopy = foreign !== undefined && !foreign.isInput;
    if (mayBeCopy) suspectEscapedLoans(cx, frame, access, when);
    const isOwn = isLocal(region) && (region.birth ?? -1) >= frame.firstBirth && loans.length === 0;
    if (isOwn || (region.kind === 'fixed' && access === Access.read)) continue;
    const allowed = accessTo(promises.effects, loans.length > 0 ? 'argmem' : 'other');
    const mayBeErrno =
      loans.length === 0 && !isLocal(region) && accessTo(promises.effects, 'errnomem') & access;
    if (!(allowed & access) && (mayBeErrno || (mayBeCopy && loans.length === 0))) {
      cx.suspect(`${name} ${verb} other memory`, when);
    } else {
      // A constant may always be read.
      forbid(allowed, 'memory', access === Access.read ? isWritable(origin) : TRUE);
    }
  }
}

/** An access that may go through an escaped copy of a parameter, and so break its promises. */
export function suspectEscapedLoans(cx: Execution, frame: Frame, access: number, when: Term): void {
  const { name, promises } = frame;
  for (const { index, hasEscaped } of frame.loans) {
    const allowed = promises.accessThrough(index) & accessTo(promises.effects, 'argmem');
    if (hasEscaped && (!(allowed & access) || promises.on(index, 'initializes'))) {
      cx.suspect(`${name} accesses a copy of parameter ${index}`, when);
    }
  }
  if (frame.hidden?.some((region) => cx.state.contentsOf(region)?.hasEscaped)) {
    cx.suspect(`${name} is a tail call with escaped locals`, when);
  }
}

/** Whether the byte that the probe picks is one that `initializes` names and that is not written yet. */
function isUnwritten({ frame, index, address, writes }: Loan): [offset: Term, isUnwritten: Term] {
  const offset = probe(`byte of ${frame.name} ${index}`, address.width);
  const isNamed = frame.promises.initialized(index).map(([low, high]) => {
    return below(plus(offset, -low), constant(high - low, offset.width));
  });
  const isWritten = writes.map((write) =>
    and(write.when, below(subtract(offset, subtract(write.address, address)), write.size)),
  );
  return [offset, and(anyOf(isNamed), not(anyOf(isWritten)))];
}

/** A read, or without a range the function's return, must not come before the initializing write. */
export function requireInitialized(
  cx: Execution,
  loan: Loan,
  when: Term,
  read?: { address: Term; size: Term },
): void {
  if (!loan.frame.isActive || !loan.frame.promises.on(loan.index, 'initializes')) return;
  const [offset, unwritten] = isUnwritten(loan);
  const isRead = read
    ? below(subtract(offset, subtract(read.address, loan.address)), read.size)
    : TRUE;
  cx.suspect(
    `${loan.frame.name} initializes parameter ${loan.index}`,
    and(when, unwritten, isRead),
  );
}
