/** Where pointers get to: which objects outside code can reach, and which parameters are captured. */
import type { Execution } from '../execution/execution';
import { Capture } from '../execution/promises';
import { TRUE, type Term } from '../terms/term';
import type { Origin } from './provenance';
import { isLocal, type Region } from './regions';

/** The address has been looked at. It is `shown` if more came of that than an offset or a null test. */
export function inspect(
  cx: Execution,
  provenance: Term,
  components: number,
  isShown: boolean,
): void {
  for (const { region, loans } of cx.memory.origins.within(provenance)) {
    if (isShown && isLocal(region)) cx.memory.shown.add(region);
    for (const loan of loans) loan.inspected |= components;
  }
}

/** A capture that the loans of the origin may forbid. `outlives` tells which frames it gets out of. */
export function capture(
  cx: Execution,
  { loans }: Origin,
  outlives: (firstBirth: number) => boolean,
  when = TRUE,
): void {
  for (const { frame, index } of loans) {
    if (!frame.isActive || !outlives(frame.firstBirth)) continue;
    if (frame.promises.captures(index, 'elsewhere') === Capture.all) continue;
    cx.suspect(`${frame.name} stores parameter ${index}`, when);
  }
}

export function escape(cx: Execution, provenance: Term, how: 'as a number' | 'as a pointer'): void {
  escapeOrigins(cx, cx.memory.origins.within(provenance), how === 'as a pointer');
}

/** From now on, outside code may reach these objects, and all that they have pointers to. */
export function escapeOrigins(cx: Execution, origins: Iterable<Origin>, isCaptured: boolean): void {
  const direct = new Set(origins);
  const all = new Set(direct);
  // The set grows while it is walked.
  for (const origin of all) {
    const { region, loans } = origin;
    for (const loan of loans) loan.hasEscaped = true;
    if (isCaptured || !direct.has(origin)) capture(cx, origin, () => true);
    if (!isLocal(region) && region.kind !== 'exclusive') continue;
    if (isLocal(region)) cx.memory.shown.add(region);
    cx.state.update(region, { hasEscaped: true });
    for (const held of cx.memory.held.get(region) ?? []) all.add(held);
  }
}

/** Pointers are written into an object. */
export function storePointers(cx: Execution, origins: readonly Origin[], into: Region): void {
  if (origins.length === 0) return;
  if (!isLocal(into) || cx.state.contentsOf(into)?.hasEscaped)
    return escapeOrigins(cx, origins, true);
  const held = cx.memory.held.get(into) ?? new Set();
  cx.memory.held.set(into, held);
  for (const origin of origins) {
    held.add(origin);
    capture(cx, origin, (firstBirth) => (into.birth ?? -1) < firstBirth);
  }
}
