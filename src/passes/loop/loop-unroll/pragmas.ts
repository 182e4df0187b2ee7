/** `#pragma unroll` and its kin reach the optimizer as properties of a loop. */
import type { Loop } from '../../../core/analysis/loops';
import type { MDNode } from '../../../core/ir/metadata';
import { selfNamingNode } from '../../../core/transform/inline/identities';
import { setLoopProperties } from '../../../core/transform/loop-edges';
import {
  isSwitchedOn,
  propertyName,
  replaceProperties,
} from '../../../core/transform/loop-properties';
import { why, type Reason } from '../../reason';

export interface Pragmas {
  /** `#pragma unroll 4`, or 0. */
  readonly count: number;
  /** `#pragma clang loop unroll(full)`. */
  readonly isFull: boolean;
  /** `#pragma unroll`, which leaves the count to the compiler. */
  readonly isEnabled: boolean;
  readonly forbidsRemainder: boolean;
}

export function pragmasOf(loop: Loop): Pragmas {
  const has = (name: string): boolean => loop.property(`llvm.loop.unroll.${name}`) !== undefined;
  return {
    count: Number(loop.property('llvm.loop.unroll.count')?.integerAt(1) ?? 0),
    isFull: has('full'),
    isEnabled: has('enable'),
    forbidsRemainder: has('runtime.disable'),
  };
}

function requestFor(
  loop: Loop,
  kind: 'unroll' | 'unroll_and_jam',
): 'forced' | 'forbidden' | undefined {
  const isOn = (name: string): boolean => isSwitchedOn(loop, `llvm.loop.${kind}.${name}`);
  const count = loop.property(`llvm.loop.${kind}.count`)?.integerAt(1);
  if (isOn('disable') || count === 1n) return 'forbidden';
  if (count !== undefined || isOn('enable') || isOn('full')) return 'forced';
  return isSwitchedOn(loop, 'llvm.loop.disable_nonforced') ? 'forbidden' : undefined;
}

export function obstacleInProperties(loop: Loop, needsPragma: boolean): Reason | undefined {
  const request = requestFor(loop, 'unroll');
  if (request === 'forbidden') return why`its metadata says that it is not to be`;
  if (needsPragma && !request) return why`-disable-loop-unrolling leaves that to pragmas`;
  const isReserved = [loop, loop.parent].some(
    (each) => each && requestFor(each, 'unroll_and_jam') === 'forced',
  );
  return isReserved && !request ? why`its metadata keeps it for unroll-and-jam` : undefined;
}

export function forbidUnrolling(loop: Loop): void {
  replaceProperties(loop, 'llvm.loop.unroll.', 'llvm.loop.unroll.disable');
}

/** A loop's properties may say which ones its successors are to have. Tells whether they did. */
export function applyFollowUp(
  loop: Loop,
  original: MDNode | undefined,
  role: 'unrolled' | 'remainder',
): boolean {
  const lists = ['all', role].flatMap((name) => {
    const list = original?.operands.find(
      (each) => propertyName(each) === `llvm.loop.unroll.followup_${name}`,
    );
    return list?.kind === 'node' ? [list.operands.slice(1)] : [];
  });
  if (lists.length === 0) return false;
  const properties = lists.flat();
  setLoopProperties(loop, properties.length > 0 ? selfNamingNode(properties) : undefined);
  return true;
}
