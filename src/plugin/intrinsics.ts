/** Intrinsics for a user's pass, which may put a name together as it runs. */
import type { IRFunction } from '../core/ir/function';
import { INTRINSICS } from '../core/ir/intrinsics';
import type { Module } from '../core/ir/module';
import type { Type } from '../core/ir/types';
import { didYouMean } from '../core/support/nearest-names';
import { declareIntrinsic as declare } from '../core/syntax/intrinsic-declarations';

/** `declareIntrinsic(module, 'llvm.umax', [type])` finds or adds `@llvm.umax.i32`. */
export function declareIntrinsic(
  module: Module,
  name: string,
  overloads: readonly Type[] = [],
): IRFunction {
  const intrinsic = INTRINSICS.get(name);
  if (intrinsic) return declare(module, intrinsic.name, overloads);
  throw new Error(`there is no intrinsic '${name}'${didYouMean(name, [...INTRINSICS.keys()])}`);
}
