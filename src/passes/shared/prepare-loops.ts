import { LoopForest } from '../../core/analysis/loops';
import type { IRFunction } from '../../core/ir/function';
import { closeLoops } from '../loop/lcssa';
import { simplifyLoops } from '../loop/loop-simplify';
import type { PassContext } from '../pass';

/** A loop pass starts by running `loop-simplify` and `lcssa`, as it does in `opt`. */
export function prepareLoops(fn: IRFunction, cx: PassContext<unknown>): LoopForest {
  const forest = new LoopForest(fn);
  simplifyLoops(forest, cx);
  closeLoops(forest.roots, forest, cx);
  return forest;
}
