/** Objects that a function makes and ends: `alloca` with its lifetime, and the heap. */
import type { Allocator } from '../../../core/facts/library/allocators';
import { Flag } from '../../../core/ir/flags';
import { intrinsicOf, type Alloca, type CallLike } from '../../../core/ir/instruction';
import { Access, accessTo } from '../../../core/ir/memory-effects';
import { allocationSize, isScalable } from '../../../core/ir/type-layout';
import { addressSpaceOf } from '../../../core/ir/types';
import { isPowerOfTwo, signedMax } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';
import { resize } from '../terms/bits';
import { below, differ, equals } from '../terms/compare';
import { overflows } from '../terms/division';
import { and, anyOf, ite, not, or } from '../terms/logic';
import { add, choose, multiply, subtract } from '../terms/sums';
import { constant, FALSE, isConstant, TRUE, unknown, type Term } from '../terms/term';
import { chooseLane, type Lane, type Lanes } from '../values/lanes';
import { addWrite, poisonBytes, targetsOf } from './access';
import { provenanceOfNumber, usePointer } from './addresses';
import { deathOf, extentOf } from './bounds';
import { bytesOf } from './bytes';
import { mergeHistories, startHistory, type History } from './history';
import { requirePermission } from './permissions';
import { nullProvenance, type Origin } from './provenance';
import { NULL_ID, type Region } from './regions';
import { undefBytes } from './values';

export function uninitialized(cx: Execution): History {
  return startHistory(({ size }) => undefBytes(cx, size));
}

const dead = (): History => startHistory(({ size }) => poisonBytes(size));

/** The product of some numbers as a size, and whether it is more than an object can have. */
export function sizeFrom(factors: readonly Term[], width: number): [size: Term, isTooLarge: Term] {
  const faults = factors.map((one) =>
    one.width > width ? differ(resize(resize(one, width), one.width), one) : FALSE,
  );
  const size = factors
    .map((factor) => resize(factor, width))
    .reduce((product, factor) => {
      faults.push(overflows('mul', product, factor, false));
      return multiply(product, factor);
    });
  return [size, or(anyOf(faults), below(constant(signedMax(width), width), size))];
}

export function newStackObject(
  cx: Execution,
  size: Term,
  align: number,
  space: number,
  history: History,
): Region {
  const region = cx.memory.newLocal({ kind: 'stack', space, size, align });
  cx.memory.open(region, history);
  if (cx.frames.length > 1) cx.memory.shortLived.add(region.id);
  return region;
}

export function encodeAlloca(cx: Execution, inst: Alloca, [count]: Lanes): Lane {
  const { elementType, align } = inst.details;
  if (inst.flags & (Flag.inalloca | Flag.swifterror)) notCovered('inalloca and swifterror');
  if (isScalable(elementType)) notCovered('scalable vectors');
  const space = addressSpaceOf(inst.type);
  const width = cx.indexWidth(space);
  const each = constant(allocationSize(cx.layout, elementType), 128);
  const [size, isTooLarge] = sizeFrom([cx.wellDefined(count).bits, each], width);
  cx.undefinedIf(isTooLarge);
  const region = newStackObject(cx, size, align, space, uninitialized(cx));
  cx.frames.at(-1)?.stack.push(region);
  if (inst.users.some((user) => intrinsicOf(user) === 'llvm.lifetime.start')) {
    cx.state.update(region, { history: dead(), isAlive: FALSE });
  }
  return { ...cx.memory.pointerTo(region), poison: FALSE };
}

/** `llvm.lifetime.start` or `llvm.lifetime.end`, whose operand is an `alloca` or poison. */
export function markLifetime(cx: Execution, { provenance }: Lane, starts: boolean): void {
  for (const { region } of provenance ? cx.memory.origins.within(provenance) : []) {
    cx.state.update(region, {
      history: starts ? uninitialized(cx) : dead(),
      isAlive: starts ? TRUE : FALSE,
    });
    cx.memory.conflicts.forget(region);
    cx.memory.shortLived.add(region.id);
  }
}

export function saveStack(cx: Execution, call: CallLike): Lane {
  const { origins, locals } = cx.memory;
  const provenance = origins.add({ ...origins.at(nullProvenance()), stackMark: locals.length });
  return { bits: cx.choice('frozen', cx.widthOf(call.type)), poison: FALSE, provenance };
}

/** Ends the stack objects that were made since the matching `llvm.stacksave`. */
export function restoreStack(cx: Execution, call: CallLike, lane: Lane): void {
  const stack = cx.frames.findLast(({ fn }) => fn === call.fn)?.stack ?? [];
  for (const { when, origin } of targetsOf(cx, usePointer(cx, lane, call.operand(0).type))) {
    const mark = origin.stackMark ?? notCovered('llvm.stackrestore of a pointer from elsewhere');
    for (const region of stack.filter(({ birth = -1 }) => birth >= mark)) {
      const contents = cx.state.contentsOf(region);
      if (!contents) continue;
      cx.state.update(region, {
        history: mergeHistories(when, dead(), contents.history),
        isAlive: and(contents.isAlive, not(when)),
      });
      cx.memory.shortLived.add(region.id);
      if (cx.side === 'target' && when === TRUE) cx.state.memory.delete(region);
    }
    if (when !== TRUE) cx.suspect('may restore the stack', when);
  }
}

/** An allocator keeps its books in memory that the module cannot reach. */
function useAllocator(cx: Execution): void {
  cx.setting.isExact = false;
  for (const { name, promises } of cx.frames) {
    if (accessTo(promises.effects, 'inaccessiblemem') !== Access.readwrite)
      cx.suspect(`${name} uses the heap`);
  }
}

/**
 * An allocation in the target may fail. The source is free to choose, and fails if its partner in
 * the target does. `new`, which would throw, is taken to succeed.
 */
export function allocate(
  cx: Execution,
  call: CallLike,
  allocator: Allocator,
  args: readonly Lanes[],
  mayFail: boolean,
): Lane {
  useAllocator(cx);
  const space = addressSpaceOf(call.type);
  const number = (index: number): Term => cx.wellDefined(args[index][0]).bits;
  const [size, isTooLarge] = sizeFrom(allocator.size.map(number), cx.indexWidth(space));
  const wanted = allocator.alignment === undefined ? undefined : number(allocator.alignment);
  if (wanted && !(isConstant(wanted) && isPowerOfTwo(wanted.value) && wanted.value < 2 ** 30)) {
    notCovered('an allocation with a variable alignment');
  }
  const { family, contents } = allocator;
  const align = Math.max(Number(wanted?.value ?? 1), fundamentalAlignment(cx, size));
  const region = cx.memory.newLocal({ kind: 'heap', space, size, align, family });
  const zeros = startHistory((span) => bytesOf(constant(0, 8 * span.size), FALSE));
  const isFree = cx.side === 'source' && !cx.memory.hasPartner(region);
  const fails = mayFail
    ? or(isTooLarge, isFree ? FALSE : unknown(`allocation ${region.id} fails`, 0))
    : FALSE;
  if (!mayFail) cx.undefinedIf(isTooLarge);
  cx.memory.open(region, contents === 'zeroed' ? zeros : uninitialized(cx), not(fails));
  const bits = constant(0, cx.widthOf(call.type));
  const nothing = { bits, poison: FALSE, provenance: provenanceOfNumber(cx, bits, space) };
  return chooseLane(fails, nothing, { ...cx.memory.pointerTo(region), poison: FALSE });
}

/** C aligns an allocation for any type that fits in it. */
function fundamentalAlignment(cx: Execution, size: Term): number {
  const most = cx.indexWidth(0) / 4;
  const fitting = isConstant(size) && size.value < most ? Math.max(1, Number(size.value)) : most;
  return 2 ** Math.floor(Math.log2(Math.max(1, fitting)));
}

/** To free what came from the outside is an event. */
export function free(
  cx: Execution,
  call: CallLike,
  { family, pointer: index = 0 }: Allocator,
  args: readonly Lanes[],
): void {
  useAllocator(cx);
  const [lane] = args[index];
  const pointer = usePointer(cx, lane, call.operand(index).type);
  for (const target of targetsOf(cx, pointer)) {
    const { origin, address } = target;
    const { region, foreign } = origin;
    const isNull = foreign || region.id === NULL_ID ? equals(address, 0) : FALSE;
    const when = and(target.when, not(isNull));
    if (when === FALSE) continue;
    requirePermission(cx, origin, Access.write, when);
    requireFreeing(cx, origin, when);
    if (foreign) {
      const { reached, count } = cx.state;
      const epoch = cx.state.contentsOf(region)?.epoch ?? count;
      cx.undefinedIf(and(when, not(below(epoch, deathOf(foreign)))));
      cx.onlyIf(when, () =>
        cx.record({
          identity: `free ${family}`,
          instruction: call,
          operands: [cx.wellDefined(lane)],
        }),
      );
      cx.state.count = choose(when, cx.state.count, count);
      cx.state.reached = reached;
      endForeign(cx, origin, when, pointer.space);
    } else {
      const isAlive = cx.state.contentsOf(region)?.isAlive ?? FALSE;
      const isOurs = region.kind === 'heap' && region.family === family;
      cx.undefinedIf(and(when, isOurs ? or(differ(address, region.base), not(isAlive)) : TRUE));
      if (isOurs) cx.state.update(region, { isAlive: and(isAlive, not(when)) });
    }
  }
}

/** Checks `nofree`, on the calls under way and on their parameters. */
export function requireFreeing(
  cx: Execution,
  { region, loans, foreign }: Origin,
  when: Term,
): void {
  for (const frame of cx.frames) {
    const isOlder = (region.birth ?? -1) < frame.firstBirth;
    const isForbidden = loans.some(
      (loan) => loan.frame === frame && frame.promises.on(loan.index, 'nofree'),
    );
    if (!isForbidden && !(isOlder && frame.promises.has('nofree'))) continue;
    // A pointer from a call may be to an object that was made in that call.
    if (foreign && !foreign.isInput && !isForbidden) cx.suspect(`${frame.name} frees`, when);
    else cx.undefinedIf(when);
  }
}

function endForeign(cx: Execution, origin: Origin, when: Term, space: number): void {
  const { foreign, region } = origin;
  if (!foreign) return;
  const [start, end] = extentOf(foreign);
  const address = add(foreign.anchor, start);
  const size = subtract(end, start);
  addWrite(cx, origin, {
    when,
    address,
    size,
    align: 1,
    space,
    contentAt: (_, span) => poisonBytes(span.size),
  });
  for (const other of [{ region, when: TRUE }, ...cx.memory.othersReached(origin)]) {
    const contents = cx.state.contentsOf(other.region);
    if (!contents) continue;
    const isAlive =
      other.region.kind === 'heap'
        ? and(contents.isAlive, not(and(when, other.when)))
        : contents.isAlive;
    cx.state.update(other.region, { isAlive, epoch: ite(when, cx.state.count, contents.epoch) });
  }
}
