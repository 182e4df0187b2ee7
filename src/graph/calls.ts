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

/** How many calls have been inlined, by the ids of the caller and then of the callee. */
function inlinedIn({ module }: Printed): Map<number, Map<number, number>> {
  const callers = new Map<number, Map<number, number>>();
  for (let call = module.lastInlining; call; call = call.earlier) {
    const counts = callers.get(call.callerId) ?? new Map<number, number>();
    callers.set(call.callerId, counts.set(call.calleeId, (counts.get(call.calleeId) ?? 0) + 1));
  }
  return callers;
}

/**
 * Who calls whom. Calls through a pointer all go to one node. Those that are inlined on the way from
 * `before` to `after` have an edge of their own, on both sides.
 */
export function callGraph(
  printed: Printed,
  { before, after }: { readonly before: Printed; readonly after: Printed },
): Draft {
  const [earlier, all] = [before, after].map(inlinedIn);
  const functions = [...printed.module.functions].filter((fn) => !isReserved(fn));
  const positionOf = positionsIn<Callee>([...functions, UNKNOWN]);
  const byId = new Map(functions.map((fn) => [fn.id, fn]));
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
    const inlined = [...(all.get(fn.id) ?? [])].flatMap(([id, total]): GraphEdge[] => {
      const callee = byId.get(id);
      const count = total - (earlier.get(fn.id)?.get(id) ?? 0);
      if (!callee || count <= 0) return [];
      if (printed === before) counts.set(callee, (counts.get(callee) ?? 0) - count);
      const label = count > 1 ? `${count} inlined` : 'inlined';
      return [{ from, to: positionOf(callee), label, kind: 'inlined' }];
    });
    const kept = [...counts].flatMap(([callee, count]): GraphEdge[] => {
      const label = count > 1 ? `${count} calls` : '';
      return count > 0 ? [{ from, to: positionOf(callee), label, kind: 'plain' }] : [];
    });
    return [...kept, ...inlined];
  });
  if (edges.some(({ to }) => to === positionOf(UNKNOWN))) {
    nodes.push({ id: NO_VALUE, title: 'through a pointer', lines: [], isFaint: true });
  }
  const listing = nodes.flatMap(({ lines }) => lines);
  return { nodes, edges, groups: [], listing, isSideways: true, hasOnlyTitles: true };
}
