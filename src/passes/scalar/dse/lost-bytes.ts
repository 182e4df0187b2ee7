/**
 * With assignment tracking, a debugger may read a variable from memory after a write to it. Where a
 * write was shortened, a further `#dbg_assign` says that the lost bytes are not there.
 */
import { distanceBetween } from '../../../core/analysis/pointers';
import { poison } from '../../../core/ir/constants';
import { fragmentOf, operationsOf, type Fragment } from '../../../core/ir/debug-expression';
import { debugNode, variableSize } from '../../../core/ir/debug-nodes';
import { DebugRecord } from '../../../core/ir/debug-record';
import { addDebugRecords, eraseDebugRecord } from '../../../core/ir/edit';
import type { CallLike } from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import { fragmentExpression } from '../../../core/transform/debug-info/variables';
import type { Span } from './coverage';
import type { State } from './state';

/** The bits of the marker's variable that lie in the span, counted from the marker's own fragment. */
function lostFragment(marker: DebugRecord, call: CallLike, lost: Span): Fragment | undefined {
  const { address, addressExpression, expression, variable } = marker;
  if (address?.kind !== 'value' || !addressExpression || !expression) return undefined;
  const steps = operationsOf(addressExpression);
  const size = fragmentOf(expression)?.size ?? variableSize(variable);
  const distance = distanceBetween(call.fn.module.layout, address.value, call.operand(0));
  if (
    size === undefined ||
    distance === undefined ||
    steps.some(({ name }) => name !== 'plus_uconst')
  )
    return undefined;
  const start = steps.reduce((bytes, { args }) => bytes - args[0], distance);
  const [begin, end] = [lost.begin, lost.end].map((at) =>
    Math.min(Math.max(8 * Number(start + at), 0), size),
  );
  return { offset: begin, size: end - begin };
}

export function describeLostBytes(
  call: CallLike,
  lost: Span,
  { assignments, fn: { module } }: State,
): void {
  let id: MDNode | undefined;
  for (const marker of assignments.markersOf(call)) {
    const { contents, expression, owner } = marker;
    const fragment = lostFragment(marker, call, lost);
    if (!contents.assignment || !expression || !owner || fragment?.size === 0) continue;
    id ??= debugNode(module, 'DIAssignID', {}, true);
    const assignment = { ...contents.assignment, id, address: poison(call.operand(0).type) };
    const isWhole =
      fragment?.size === (fragmentOf(expression)?.size ?? variableSize(marker.variable));
    const part =
      fragment && (isWhole ? expression : fragmentExpression(module, expression, fragment));
    if (part)
      addDebugRecords(
        owner,
        [new DebugRecord('assign', { ...contents, expression: part, assignment })],
        marker.next,
      );
    else eraseDebugRecord(marker, new DebugRecord('assign', { ...contents, assignment }));
  }
}
