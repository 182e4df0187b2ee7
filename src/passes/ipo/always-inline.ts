/**
 * Replaces each call of an `alwaysinline` function by a copy of its body.
 *
 *   define i32 @twice(i32 %n) alwaysinline {
 *     %sum = add i32 %n, %n
 *     ret i32 %sum
 *   }
 *   %r = call i32 @twice(i32 %x)   =>   %sum.i = add i32 %x, %x
 *
 * Callees take their turns in the order of the module, and each has one turn, so the pass ends even
 * if they call each other. When one is copied, those above it have been inlined into it, and those
 * below it not yet. That order shows in the names, and it is LLVM's.
 */
import { eraseGlobal } from '../../core/ir/edit';
import { callHas } from '../../core/ir/effects';
import type { IRFunction } from '../../core/ir/function';
import type { GlobalValue } from '../../core/ir/globals';
import { isCallLike, type CallLike } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { inListOrder } from '../../core/ir/use';
import { countLeading } from '../../core/support/bisect';
import { addTo } from '../../core/support/lists';
import { inlineCall } from '../../core/transform/inline';
import {
  gapInInlining,
  obstacleAtCall,
  obstacleInCallee,
} from '../../core/transform/inline/obstacles';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

const DISCARDABLE = ['private', 'internal', 'linkonce', 'linkonce_odr', 'available_externally'];

export const alwaysInline = definePass({
  name: 'always-inline',
  summary: 'Inline the functions that are marked alwaysinline',
  whenIdle: 'no function with a body is called that is marked alwaysinline',
  isRequired: true,
  run(fn, cx) {
    const isStillToBeCopied = fn.users.some((user) => isCallLike(user) && wantedBy(user) === fn);
    inlineInto(fn, isStillToBeCopied ? turnOf(fn) : Infinity, cx);
  },
  finish(module, cx) {
    removeUnused(module, cx);
    for (const fn of module.definitions) inlineInto(fn, Infinity, cx);
    removeUnused(module, cx);
  },
});

/** The function that this call asks to have inlined. */
function wantedBy(call: CallLike): IRFunction | undefined {
  const callee = call.calledFunction;
  if (!callee || callee.isDeclaration || call.details.attributes.fn.has('noinline')) {
    return undefined;
  }
  return callHas(call, 'alwaysinline') ? callee : undefined;
}

const turns = new WeakMap<IRFunction, number>();

function turnOf(fn: IRFunction): number {
  if (!turns.has(fn)) [...fn.module.functions].forEach((each, turn) => turns.set(each, turn));
  return turns.get(fn) ?? 0;
}

/** The turn up to which callees have been inlined into a function, while it stays as it is. */
const progress = new WeakMap<IRFunction, { readonly version: number; readonly turn: number }>();

function turnReached(fn: IRFunction): number {
  const known = progress.get(fn);
  return known?.version === fn.version ? known.turn : 0;
}

/** Inlines the callees whose turn is before `limit`, having brought each up to its own turn. */
function inlineInto(fn: IRFunction, limit: number, cx: PassContext<unknown>): void {
  const pending = [callsToInline(fn, limit, cx)];
  for (let top = pending.at(-1); top; top = pending.at(-1)) {
    const { done, value: callee } = top.next();
    if (done) pending.pop();
    else pending.push(callsToInline(callee, turnOf(callee), cx));
  }
}

/** Yields each callee before it copies it. The caller of this then prepares that callee. */
function* callsToInline(
  fn: IRFunction,
  limit: number,
  cx: PassContext<unknown>,
): Generator<IRFunction, void> {
  let turn = turnReached(fn);
  if (turn >= limit) return;
  const waiting = new Map<IRFunction, CallLike[]>();
  /** The keys of `waiting`, with the earliest turn last. */
  const callees: IRFunction[] = [];
  const enlist = (call: CallLike): void => {
    const callee = wantedBy(call);
    if (!callee || turnOf(callee) < turn || turnOf(callee) >= limit) return;
    if (!waiting.has(callee)) {
      const later = countLeading(callees, (other) => turnOf(other) > turnOf(callee));
      callees.splice(later, 0, callee);
    }
    addTo(waiting, callee, call);
  };
  fn.instructions.filter(isCallLike).forEach(enlist);

  for (let callee = callees.pop(); callee; callee = callees.pop()) {
    const calls = waiting.get(callee) ?? [];
    turn = turnOf(callee) + 1;
    if (callee !== fn) yield callee;
    const uses = inListOrder(calls.map((call) => call.operandUses[call.operandCount - 1]));
    for (const call of uses.map(({ user }) => user).filter(isCallLike)) {
      tryInlining(call, callee, cx).forEach(enlist);
    }
  }
  progress.set(fn, { version: fn.version, turn: limit });
}

function tryInlining(call: CallLike, callee: IRFunction, cx: PassContext<unknown>): CallLike[] {
  if (!call.parent) return [];
  const obstacle = obstacleInCallee(callee) ?? obstacleAtCall(call, callee);
  if (obstacle) {
    cx.missed(why`${callee} was not inlined: ${obstacle}`);
    return [];
  }
  const gap = gapInInlining(call, callee);
  if (gap) {
    cx.note(why`${callee} was not inlined, though LLVM may do so: irlab cannot inline ${gap}`);
    return [];
  }
  const reason = why`Replaced ${call} by the body of ${callee}, which is alwaysinline`;
  return cx.rewrite(reason, () => inlineCall(call, callee, { marksLifetimes: true }));
}

/** The members of a comdat stay or go together. */
function removeUnused(module: Module, cx: PassContext<unknown>): void {
  const isUnused = (global: GlobalValue): boolean => {
    if (global.kind !== 'function' || global.isDeclaration) return false;
    if (!global.attributes.fn.has('alwaysinline')) return false;
    return DISCARDABLE.includes(global.properties.linkage) && !global.hasUses;
  };
  const members = new Map<unknown, number>();
  for (const { properties } of module.globals) {
    members.set(properties.comdat, (members.get(properties.comdat) ?? 0) + 1);
  }
  const unused = new Map<unknown, IRFunction[]>();
  for (const fn of module.definitions) {
    if (!isUnused(fn)) continue;
    const { comdat } = fn.properties;
    if (comdat) addTo(unused, comdat, fn);
    const group = unused.get(comdat) ?? [fn];
    if (comdat && group.length !== members.get(comdat)) continue;
    cx.rewrite(why`Removed ${group}: nothing calls it any more`, () => group.forEach(eraseGlobal));
  }
}
