/**
 * A call that is not followed. One that may write is an event: both sides must make it, at the same
 * point in their order of events, with arguments and visible memory that refine. What it returns and
 * writes is then an unknown function of that number. One that writes nothing is an unknown function
 * of its arguments and of the memory that it can read, so it may be moved, repeated or dropped.
 */
import type { Instruction } from '../../../core/ir/instruction';
import { Access, accessAnywhere, accessTo, effectsOn } from '../../../core/ir/memory-effects';
import { addressSpaceOf, scalarType, type Type } from '../../../core/ir/types';
import { mayNotReturn } from '../execution/endings';
import type { Execution, Exit } from '../execution/execution';
import type { Promises } from '../execution/promises';
import { plainPointer, provenanceOf } from '../memory/addresses';
import { settle } from '../terms/choices';
import { and, ite, not } from '../terms/logic';
import { constant, FALSE, TRUE, unknown, type Term } from '../terms/term';
import { defined, hasUndef, type Lane, type Lanes } from '../values/lanes';
import { Deeds } from './deeds';
import { applyWrites, fingerprint } from './effects';
import { newException } from './exceptions';
import {
  bufferOf,
  diesOnUnwind,
  isPrivate,
  lend,
  visibility,
  type Arguments,
  type Lent,
} from './lending';
import { openRegion } from '../memory/regions';
import { present } from '../../../core/support/invariant';

export interface Callee {
  /** Equal for calls that pass the same kinds of thing in the same way. */
  readonly identity: string;
  /** With its `@`, if it is known. */
  readonly name?: string;
  readonly pointer: Lane;
  readonly facts: Promises;
  readonly promises: Promises;
}

/** What a counterexample needs to know of a call. */
export interface OutsideCall {
  readonly instruction: Instruction;
  readonly callee: Callee;
  readonly reached: Term;
  readonly deeds: Deeds;
  readonly isEvent: boolean;
  readonly args: readonly Lanes[];
  readonly lent: readonly Lent[];
  readonly result: Lanes;
}

export interface Outcome {
  readonly lanes: Lanes;
  readonly thrown: readonly Exit[];
}

function writesAnything({ promises }: Callee, { types, copied }: Arguments): boolean {
  const elsewhere = promises.effects & ~effectsOn('argmem', Access.readwrite);
  const isWritten = (type: Type, index: number): boolean =>
    scalarType(type).kind === 'pointer' &&
    !copied.has(index) &&
    (promises.accessThrough(index) & Access.write) !== 0;
  const writesArguments =
    (accessTo(promises.effects, 'argmem') & Access.write) !== 0 && types.some(isWritten);
  return writesArguments || (accessAnywhere(elsewhere) & Access.write) !== 0;
}

export function callOutside(
  cx: Execution,
  call: Instruction,
  callee: Callee,
  args: Arguments,
): Outcome {
  const { promises, facts, identity } = callee;
  const isEvent = writesAnything(callee, args);
  const operands = [
    ...args.values.flatMap((lanes, index) =>
      args.copied.has(index) ? defined(constant(0, 1)) : lanes,
    ),
    callee.pointer,
  ];
  const [name, key] = isEvent ? ['call', [cx.state.count]] : pureKey(cx, callee, args, operands);
  // Control flow must not depend on undef, so for that the sets of values are told by their shapes.
  const shapes = hasUndef(key) ? key.map(({ shape }) => shape).join() : '';
  cx.setting.dependsOnShapes ||= !isEvent && cx.setting.plan.hasUndefInputs;
  const deeds = new Deeds(cx, name + shapes, settle(key), promises, facts);
  const { reached } = cx.state;
  cx.setting.isExact = false;

  const lent = lend(cx, deeds, promises, args);
  const { other, errno } = deeds.useOfMemory(args.hidden);
  const frees = isEvent ? deeds.frees() : FALSE;
  deeds.checkTheRest();
  for (const one of lent) {
    one.isPrivate = isPrivate(cx, one, lent, other, errno);
    checkLending(cx, deeds, callee, one);
  }
  const stops = deeds.may('stops', (said) => !said.has('willreturn'));
  let unwinds = FALSE;
  cx.onlyIf(not(stops), () => (unwinds = deeds.may('unwinds', (said) => !said.has('nounwind'))));
  if (isEvent) {
    // With no landing pad anywhere, the function's own objects end if the call unwinds.
    const mayUnwind = (one: Lent): boolean =>
      unwinds !== FALSE && (call.opcode === 'invoke' || cx.frames.length > 1 || !diesOnUnwind(one));
    const buffers = new Map(
      lent.filter((one) => one.isPrivate).map((one) => [one.lane, bufferOf(one, mayUnwind(one))]),
    );
    const sees = visibility(cx, lent, other, errno, mayUnwind);
    cx.record({ identity, callee: callee.name, instruction: call, operands, buffers, sees });
    applyWrites(cx, deeds, { lent, other, errno, frees, unwinds });
  } else {
    if (!facts.has('speculatable')) cx.undefinedIf(unknown(`${name} is undefined`, 0, key));
    if (stops !== FALSE)
      cx.hangs.push({ reached: and(cx.state.reached, stops), count: cx.state.count });
  }
  const thrown = leave(cx, callee, deeds, stops, unwinds);
  let result = cx.input(`${name} result ${cx.setting.keys.ofType(call.type)}`, call.type, key);
  const isAlias = deeds.may(
    'returns an alias',
    (said) => !said.result.some((set) => set.has('noalias')),
  );
  if (isAlias === FALSE && isEvent && call.type.kind === 'pointer')
    result = [fresh(cx, result[0], key[0], call.type.addressSpace)];
  cx.outsideCalls.push({
    instruction: call,
    callee,
    reached,
    deeds,
    isEvent,
    args: args.values,
    lent,
    result,
  });
  return { lanes: result, thrown };
}

/** The attributes of a pointer parameter that are not about reading, writing or capturing. */
function checkLending(cx: Execution, deeds: Deeds, { name, promises }: Callee, one: Lent): void {
  const { index, lane, initialized } = one;
  if (!one.isPrivate) deeds.may(`breaks noalias ${lane}`, (said) => !said.on(index, 'noalias'));
  for (const range of initialized.map(String)) {
    deeds.may(
      `does not initialize ${range} of ${lane}`,
      (said) => !said.initialized(index).map(String).includes(range),
    );
  }
  for (const word of ['dead_on_return', 'dead_on_unwind']) {
    if (promises.on(index, word)) cx.suspect(`${name} has ${word} ${lane}`, one.use.writes);
  }
}

/** Leaves the state as it is if the call returns, and gives the way out if it unwinds. */
function leave(
  cx: Execution,
  { facts, promises }: Callee,
  deeds: Deeds,
  stops: Term,
  unwinds: Term,
): Exit[] {
  mayNotReturn(cx, stops);
  const { state } = cx;
  const thrown = and(state.reached, unwinds);
  const exits =
    thrown === FALSE
      ? []
      : [{ state: state.fork(thrown), lanes: newException(deeds.name, deeds.key) }];
  state.reached = and(state.reached, not(unwinds));
  if (facts.has('noreturn') || promises.has('noreturn')) cx.undefinedIf(TRUE);
  return exits;
}

function pureKey(
  cx: Execution,
  callee: Callee,
  args: Arguments,
  operands: Lanes,
): [name: string, key: Term[]] {
  const { promises } = callee;
  const key = operands.flatMap(({ bits, poison, provenance }) => {
    const object = provenance ? [cx.memory.objectOf(provenance)] : [];
    return [ite(poison, constant(0, bits.width), bits), poison, ...object];
  });
  const pointers = args.values.flatMap((lanes, index) => {
    const isRead =
      args.copied.has(index) ||
      promises.accessThrough(index) & accessTo(promises.effects, 'argmem') & Access.read;
    const space = addressSpaceOf(args.types[index]);
    return lanes.flatMap((lane) =>
      lane.provenance && isRead ? plainPointer(cx, lane, space) : [],
    );
  });
  const [text, terms] = fingerprint(cx, pointers, promises.effects);
  return [`pure ${callee.identity} ${text}`, [...key, ...terms]];
}

/** A `noalias` result has a region of its own, which starts as outside memory is now. */
function fresh(cx: Execution, lane: Lane, number: Term, space: number): Lane {
  const { setting, state, memory } = cx;
  const region = setting.sharedRegion(`result ${number.id} ${space}`, (id) => ({
    ...openRegion(id, 'exclusive', space),
    isFresh: true,
  }));
  state.memory.set(region, present(state.contentsOf(setting.outside), 'outside memory'));
  return {
    ...lane,
    provenance: memory.origins.add({ ...memory.origins.at(provenanceOf(lane)), region }),
  };
}
