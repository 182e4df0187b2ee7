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
import { callHas } from '../../core/ir/effects';
import type { IRFunction } from '../../core/ir/function';
import type { GlobalValue } from '../../core/ir/globals';
import { isCallLike, type CallLike } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { inlineCall } from '../../core/transform/inline';
import {
  gapInInlining,
  obstacleAtCall,
  obstacleInCallee,
} from '../../core/transform/inline/obstacles';
import { defineModulePass, type PassContext } from '../pass';
import { why } from '../reason';
import { comdatMembers, isUnwanted, removeFunctions } from './inline/dead-callees';

export const alwaysInline = defineModulePass({
  name: 'always-inline',
  summary: 'Inline the functions that are marked alwaysinline',
  whenIdle: 'no function with a body is called that is marked alwaysinline',
  className: 'AlwaysInlinerPass',
  isRequired: true,
  run(module, cx) {
    for (const callee of module.definitions) {
      for (const call of new Set(callee.users.filter(isCallLike))) {
        if (wantedBy(call) === callee) tryInlining(call, callee, cx);
      }
      if (!callee.properties.comdat && isUnused(callee)) removeFunctions([callee], cx);
    }
    removeUnusedComdats(module, cx);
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

function tryInlining(call: CallLike, callee: IRFunction, cx: PassContext<unknown>): void {
  const obstacle = obstacleInCallee(callee) ?? obstacleAtCall(call, callee);
  if (obstacle) return cx.missed(why`${call} was not inlined: ${obstacle}`);
  const gap = gapInInlining(callee);
  if (gap) {
    return cx.note(why`${call} was not inlined, though LLVM may do so: irlab cannot inline ${gap}`);
  }
  const reason = why`Replaced ${call} by the body of ${callee}, which is alwaysinline`;
  return void cx.rewrite(reason, () => inlineCall(call, callee, { marksLifetimes: true }));
}

function isUnused(global: GlobalValue): boolean {
  if (global.kind !== 'function' || global.isDeclaration) return false;
  return global.attributes.fn.has('alwaysinline') && isUnwanted(global);
}

/** The members of a comdat stay or go together. */
function removeUnusedComdats(module: Module, cx: PassContext<unknown>): void {
  for (const group of comdatMembers(module).values())
    if (group.every(isUnused)) removeFunctions(group, cx);
}
