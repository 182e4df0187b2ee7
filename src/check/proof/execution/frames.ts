/**
 * A frame is a call under way, with the attributes that bind it until it returns. That is how an
 * attribute of a function is proved: the run is checked against it, like any other promise.
 */
import type { IRFunction } from '../../../core/ir/function';
import { ANY_EFFECTS } from '../../../core/ir/memory-effects';
import type { MDNode } from '../../../core/ir/metadata';
import type { Type } from '../../../core/ir/types';
import { addWrite, poisonBytes } from '../memory/access';
import { addressOf } from '../memory/addresses';
import type { Touch } from '../memory/conflicts';
import { requireInitialized } from '../memory/permissions';
import { mapLeaves } from '../memory/provenance';
import type { Region } from '../memory/regions';
import { settle } from '../terms/choices';
import { differ, equals } from '../terms/compare';
import { and, anyOf, not, or } from '../terms/logic';
import { FALSE, isConstant, TRUE, truth, type Term } from '../terms/term';
import { reinterpret } from '../values/operations';
import { scalarsOf, type Lane, type Lanes } from '../values/lanes';
import type { Execution, Exit } from './execution';
import { Capture, type Promises } from './promises';

/** A pointer's passage through a parameter. Every pointer that is based on it carries the loan. */
export interface Loan {
  readonly frame: Frame;
  readonly index: number;
  readonly address: Term;
  readonly space: number;
  readonly isExclusive: boolean;
  /** Whether it is only the source that says `noalias`. */
  readonly isBorrowed: boolean;
  /** Whether it points to the callee's own copy, of a `byval` argument. */
  readonly isCopy: boolean;
  readonly tracksWrites: boolean;
  readonly writes: Touch[];
  hasEscaped: boolean;
  /** The bits of `Capture` that comparisons and casts have learnt. */
  inspected: number;
}

export interface Frame {
  /** The same on both sides for calls of one function. */
  readonly name: string;
  readonly serial: number;
  /** Left out for an intrinsic. */
  readonly fn?: IRFunction;
  readonly promises: Promises;
  /** Objects with this birth or a later one were made during the call. */
  readonly firstBirth: number;
  /** The caller's stack objects, which a `tail` call must not touch. */
  readonly hidden?: readonly Region[];
  /** How many branches the inputs had decided when it was entered. */
  readonly branches: number;
  readonly loans: Loan[];
  readonly stack: Region[];
  /** How often each alias scope has been declared. */
  readonly scopes: Map<MDNode, number>;
  readonly thrown: Exit[];
  isActive: boolean;
}

export interface Invocation extends Pick<Frame, 'name' | 'fn' | 'promises' | 'hidden'> {
  readonly args: readonly Lanes[];
  readonly types: readonly Type[];
  /** The `byval` arguments, which are already copies, with their objects. */
  readonly copies: ReadonlyMap<number, Region>;
  /** Parameters that count as `noalias` although they do not say so. */
  readonly exclusive?: ReadonlySet<number>;
}

const NEED_A_LOAN =
  'readnone readonly writeonly captures noalias nofree initializes dead_on_return dead_on_unwind'.split(
    ' ',
  );
const TRACK_WRITES = ['initializes', 'dead_on_return', 'dead_on_unwind'];

function lend(cx: Execution, frame: Frame, call: Invocation, index: number): Lanes {
  const { promises } = frame;
  const [type, isCopy] = [call.types[index], call.copies.has(index)];
  const isExclusive =
    !isCopy && (promises.on(index, 'noalias') !== undefined || call.exclusive?.has(index) === true);
  const matters =
    isExclusive ||
    cx.frames.length === 1 ||
    promises.effects !== ANY_EFFECTS ||
    NEED_A_LOAN.some((name) => promises.on(index, name));
  if (!matters || type.kind === 'struct' || type.kind === 'array') return call.args[index];
  return call.args[index].map((lane, at) => {
    const scalar = scalarsOf(type)[at];
    if (!lane.provenance || scalar.kind !== 'pointer') return lane;
    const space = scalar.addressSpace;
    const [address] = settle([addressOf(cx, lane, space)]);
    const tracksWrites = TRACK_WRITES.some((name) => promises.on(index, name));
    const loan = {
      frame,
      index,
      address,
      space,
      isExclusive,
      isBorrowed: !promises.on(index, 'noalias'),
      isCopy,
      tracksWrites,
      writes: [],
      hasEscaped: false,
      inspected: 0,
    };
    frame.loans.push(loan);
    const { origins } = cx.memory;
    const provenance = mapLeaves(lane.provenance, (leaf) => {
      const origin = origins.at(leaf);
      if (!isConstant(leaf) || leaf.value <= 1n) return leaf;
      return origins.add({
        ...origin,
        loans: [...origin.loans.filter((one) => one.frame.isActive), loan],
      });
    });
    return { ...lane, provenance };
  });
}

/** Runs `body` as a call. The state is then the one after its return. */
export function withFrame(
  cx: Execution,
  call: Invocation,
  body: (args: readonly Lanes[], frame: Frame) => Lanes,
): { lanes: Lanes; frame: Frame } {
  const { name, fn, promises, hidden } = call;
  const frame: Frame = {
    ...{ name, fn, promises, hidden, serial: cx.steps, firstBirth: cx.memory.locals.length },
    ...{
      branches: cx.branches,
      loans: [],
      stack: [],
      scopes: new Map(),
      thrown: [],
      isActive: true,
    },
  };
  const older = new Set(
    promises.result.some((set) => set.has('noalias')) ? cx.state.memory.keys() : [],
  );
  cx.frames.push(frame);
  const lanes = body(
    call.args.map((_, index) => lend(cx, frame, call, index)),
    frame,
  );
  const { state } = cx;
  for (const exit of frame.thrown) {
    cx.state = exit.state;
    if (promises.has('nounwind')) cx.undefinedIf(TRUE);
    leave(cx, frame, call, ['dead_on_return', 'dead_on_unwind']);
  }
  cx.state = state;
  if (promises.has('noreturn')) cx.undefinedIf(TRUE);
  if (state.reached !== FALSE) checkResult(cx, frame, call, lanes, older);
  leave(cx, frame, call, ['dead_on_return']);
  cx.frames.pop();
  frame.isActive = false;
  return { lanes, frame };
}

function leave(
  cx: Execution,
  frame: Frame,
  { copies }: Invocation,
  deadBy: readonly string[],
): void {
  for (const region of [...frame.stack, ...copies.values()]) cx.state.memory.delete(region);
  for (const { index, writes, space } of frame.loans) {
    if (!deadBy.some((name) => frame.promises.on(index, name))) continue;
    for (const { origin, when, address, size } of writes) {
      addWrite(cx, origin, {
        when,
        address,
        size,
        align: 1,
        space,
        contentAt: (_, span) => poisonBytes(span.size),
      });
    }
  }
}

function checkResult(
  cx: Execution,
  frame: Frame,
  call: Invocation,
  lanes: Lanes,
  older: ReadonlySet<Region>,
): void {
  const { name, promises } = frame;
  for (const loan of frame.loans) {
    requireInitialized(cx, loan, TRUE);
    if (promises.captures(loan.index, 'returned') === Capture.all) continue;
    const isReturned = ({ provenance, poison }: Lane): Term =>
      provenance
        ? and(
            not(poison),
            cx.memory.origins.map(provenance, ({ loans }) => truth(loans.includes(loan))),
          )
        : FALSE;
    cx.suspect(`${name} returns parameter ${loan.index}`, anyOf(lanes.map(isReturned)));
  }
  const returned = call.args.findIndex((_, index) => promises.on(index, 'returned'));
  if (returned >= 0 && lanes.length > 0) requireReturned(cx, name, call.args[returned], lanes);
  if (!frame.fn) return;
  if (promises.result.some((set) => set.has('noalias')) && lanes[0].provenance) {
    const isFresh = cx.memory.origins.map(lanes[0].provenance, ({ region }) => {
      const isOwn = region.isFresh
        ? !older.has(region)
        : region.kind === 'heap' && (region.birth ?? -1) >= frame.firstBirth;
      return truth(isOwn && !cx.state.contentsOf(region)?.hasEscaped);
    });
    cx.suspect(
      `${name} returns an alias`,
      not(or(isFresh, equals(lanes[0].bits, 0), lanes[0].poison)),
    );
  }
  for (const promise of ['speculatable', 'nocreateundeforpoison', 'allockind', 'allocsize']) {
    const claims = promises.lists.map(({ fn }) =>
      cx.setting.keys.ofAttributes(fn, (one) => one === promise),
    );
    if (promises.has(promise))
      cx.suspect(`${name} ${[...new Set(claims)].filter((claim) => claim !== '[]').join()}`);
  }
  if (call.args.some((_, index) => promises.on(index, 'allocalign')))
    cx.suspect(`${name} allocalign`);
}

/** `returned`: the result must be the argument, or something that the argument allows. */
function requireReturned(cx: Execution, name: string, argument: Lanes, result: Lanes): void {
  const expected = reinterpret(cx, argument, result[0].bits.width);
  const faults = result.map((lane, at) => {
    const { bits, poison, provenance } = expected[at];
    const objects = [provenance, lane.provenance].map((one) => one && cx.memory.objectOf(one));
    const [a, b] = settle([bits, lane.bits]);
    const strays =
      objects[0] && objects[1] ? and(differ(objects[0], objects[1]), not(equals(a, 0))) : FALSE;
    return and(not(poison), or(lane.poison, differ(a, b), strays));
  });
  cx.suspect(`${name} does not return its argument`, anyOf(faults));
}
