/**
 * All that can be reached from `roots`, each after its parts as far as cycles allow. It keeps its
 * own stack, so a chain may be of any length.
 */
export function leavesFirst<T>(roots: Iterable<T>, partsOf: (whole: T) => readonly T[]): T[] {
  const order: T[] = [];
  const seen = new Set<T>();
  const path: { whole: T; parts: readonly T[]; next: number }[] = [];
  const enter = (whole: T): void => {
    if (seen.has(whole)) return;
    seen.add(whole);
    path.push({ whole, parts: partsOf(whole), next: 0 });
  };
  for (const root of roots) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      if (top.next < top.parts.length) {
        enter(top.parts[top.next++]);
      } else {
        order.push(top.whole);
        path.pop();
      }
    }
  }
  return order;
}
