import type { IRFunction } from '../core/ir/function';
import { isCallLike, type CallLike } from '../core/ir/instruction';
import { isReserved } from '../core/ir/intrinsics';
import type { Value } from '../core/ir/values';
import { NO_VALUE, positionsIn } from './control-flow';
import type { Draft, DraftNode } from './draft';
import type { Printed } from './printed';
import type { GraphEdge } from './protocol';

const UNKNOWN = 'unknown';
type Callee = IRFunction | typeof UNKNOWN;

/** Intrinsics and inline assembly are not calls of any function. */
function calleesOf({ callee }: CallLike): Callee[] {
  let target: Value = callee;
  while (target.kind === 'alias') target = target.target;
  if (target.kind === 'function') return isReserved(target) ? [] : [target];
  return target.kind === 'asm' ? [] : [UNKNOWN];
}

/** Who calls whom. Calls through a pointer all go to one node. */
export function callGraph(printed: Printed): Draft {
  const functions = [...printed.module.functions].filter((fn) => !isReserved(fn));
  const positionOf = positionsIn<Callee>([...functions, UNKNOWN]);
  const nodes = functions.map((fn): DraftNode => {
    const name = printed.labels.of(fn);
    const lines = printed.linesOf(fn).filter(({ text }) => /^de(fine|clare) /.test(text));
    const remark = fn.isDeclaration ? 'declared' : undefined;
    return { id: fn.id, name, title: name, lines, remark, isFaint: fn.isDeclaration };
  });
  const edges = functions.flatMap((fn, from) => {
    const counts = new Map<Callee, number>();
    for (const callee of fn.instructions.filter(isCallLike).flatMap(calleesOf)) {
      counts.set(callee, (counts.get(callee) ?? 0) + 1);
    }
    return Array.from(counts, ([callee, count]): GraphEdge => {
      const label = count > 1 ? `${count} calls` : '';
      return { from, to: positionOf(callee), label, kind: 'plain' };
    });
  });
  if (edges.some(({ to }) => to === positionOf(UNKNOWN))) {
    nodes.push({ id: NO_VALUE, title: 'through a pointer', lines: [], isFaint: true });
  }
  const listing = nodes.flatMap(({ lines }) => lines);
  return { nodes, edges, groups: [], listing, isSideways: true, hasOnlyTitles: true };
}
