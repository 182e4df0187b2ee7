/**
 * Visits the call graph from the bottom up, so that a function is optimized before its callers.
 *
 * Functions that call each other have no such order. They form an SCC, a strongly connected
 * component, and are visited together. Passes change the graph on the way: deleting a call can
 * split an SCC, and turning a reference into a call can join some. No pass makes a call out of
 * nothing, so the walk first divides the module into reference SCCs, which count references as
 * well as calls. Each of those is walked by itself.
 */
import { libraryNameOf } from '../../facts/library';
import type { IRFunction } from '../../ir/function';
import type { Module } from '../../ir/module';
import { stronglyConnectedComponents } from '../../support/components';
import { present } from '../../support/invariant';
import { edgesOf, entryPoints, type EdgeKind } from './edges';

/** From the bottom up. An internal function that nothing refers to is in none. */
export function referenceSccs(module: Module): IRFunction[][] {
  // A pass may add a call of a library function anywhere, so every function refers to those.
  const library = module.definitions.filter((fn) => libraryNameOf(fn) !== undefined);
  return stronglyConnectedComponents(entryPoints(module), (fn) => {
    return [...edgesOf(fn).keys(), ...library];
  });
}

export interface Scc {
  /** It is empty once its functions have joined another SCC, or been erased. */
  functions: IRFunction[];
}

/** The walk through one of the {@link referenceSccs}. */
export class SccWalk {
  private readonly edges = new Map<IRFunction, Map<IRFunction, EdgeKind>>();
  private readonly sccs = new Map<IRFunction, Scc>();
  /** From the bottom up. */
  private readonly order: Scc[];
  private waiting: Scc[] = [];
  private visited: Scc | undefined;

  /** The walks of one module share `finished`, where they note the SCCs of earlier walks. */
  constructor(
    functions: readonly IRFunction[],
    private readonly finished = new Map<IRFunction, readonly IRFunction[]>(),
  ) {
    for (const fn of functions) this.edges.set(fn, new Map());
    // Most functions are alone, and then their edges are of no interest.
    if (functions.length > 1) for (const fn of functions) this.edges.set(fn, this.ownEdges(fn));
    this.order = this.components(functions).map((members) => this.form(members));
  }

  /** The SCC that is being visited. When that splits, it is the part at the bottom. */
  get current(): Scc {
    return present(this.visited, 'the current SCC');
  }

  /** Nothing for a function in another reference SCC, whose turn is over or far off. */
  sccOf(fn: IRFunction): Scc | undefined {
    return this.sccs.get(fn);
  }

  /** For two functions whose turn has come or is over. */
  areInOneScc(a: IRFunction, b: IRFunction): boolean {
    const { finished, sccs } = this;
    if (sccs.has(a) || sccs.has(b)) return sccs.get(a) === sccs.get(b);
    const unknownCallees = (fn: IRFunction): IRFunction[] =>
      [...edgesOf(fn)].flatMap(([to, kind]) => (kind === 'call' && !finished.has(to) ? to : []));
    for (const members of stronglyConnectedComponents(finished.has(a) ? [] : [a], unknownCallees)) {
      for (const member of members) finished.set(member, members);
    }
    return finished.get(a) === finished.get(b);
  }

  willRevisit(scc: Scc): boolean {
    return scc !== this.current || this.waiting.includes(scc);
  }

  /** Yields each time that {@link current} is to go through the passes. */
  *visits(): Generator<void> {
    this.waiting = this.order.toReversed();
    let justRevisited: Scc | undefined;
    for (let scc = this.waiting.pop(); scc; scc = this.waiting.pop()) {
      if (scc === justRevisited || scc.functions.length === 0) continue;
      justRevisited = undefined;
      this.visited = scc;
      // The passes may do better on an SCC whose shape they have changed, so they run again.
      while (this.current.functions.length > 0) {
        const before: Scc = this.current;
        yield;
        if (this.current === before) break;
        justRevisited = this.current;
      }
    }
  }

  /** Takes note of what a function of the current SCC calls now, or that it has been erased. */
  update(fn: IRFunction): void {
    const edges = this.edges.get(fn);
    if (!edges) return;
    if (!fn.parent) return this.forget(fn);
    if (this.edges.size === 1) return;
    const now = this.ownEdges(fn);
    for (const target of now.keys()) if (!edges.has(target)) edges.set(target, 'reference');

    for (const target of edges.keys()) if (!now.has(target)) this.demote(fn, target, edges);
    for (const [target, kind] of now) if (kind === 'reference') this.demote(fn, target, edges);
    for (const [target, kind] of now) if (kind === 'call') this.promote(fn, target, edges);
  }

  private forget(fn: IRFunction): void {
    const scc = this.scc(fn);
    scc.functions = scc.functions.filter((other) => other !== fn);
    this.sccs.delete(fn);
    this.edges.delete(fn);
    for (const edges of this.edges.values()) edges.delete(fn);
  }

  /** A call becomes a reference, which may break the cycles that held the SCC together. */
  private demote(fn: IRFunction, target: IRFunction, edges: Map<IRFunction, EdgeKind>): void {
    if (edges.get(target) !== 'call') return;
    edges.set(target, 'reference');
    const old = this.scc(fn);
    if (fn === target || this.scc(target) !== old) return;
    // The target still reaches all the others, so its part is the top one.
    const top = new Set(this.components(old.functions).at(-1));
    const parts = this.components(old.functions.filter((member) => !top.has(member)));
    old.functions = this.inOrderOfReaching(
      target,
      old.functions.filter((member) => top.has(member)),
    );
    if (parts.length === 0) return;
    const below = parts.map((members) => this.form(members));
    this.order.splice(this.order.indexOf(old), 0, ...below);
    this.visited = below[0];
    this.visitNext([...below.slice(1), old]);
  }

  /** The members of an SCC, as a search from each in turn finds that they lead to `target`. */
  private inOrderOfReaching(target: IRFunction, members: readonly IRFunction[]): IRFunction[] {
    const reaching = new Set([target]);
    const unseen = new Set(members);
    for (const root of members) {
      const path = reaching.has(root) ? [] : [root];
      const deadEnds: IRFunction[] = [];
      for (let fn = path.pop(); fn; fn = path.pop()) {
        unseen.delete(fn);
        const next = this.calleesOf(fn).find(
          (callee) => reaching.has(callee) || unseen.has(callee),
        );
        if (!next) deadEnds.push(fn);
        else if (!reaching.has(next)) path.push(fn, next);
        else for (const found of [fn, ...deadEnds, ...path.splice(0)]) reaching.add(found);
      }
    }
    return [...reaching];
  }

  /** A reference becomes a call. If the callee was to come later, it now goes first, or joins. */
  private promote(fn: IRFunction, callee: IRFunction, edges: Map<IRFunction, EdgeKind>): void {
    if (edges.get(callee) === 'call') return;
    const [source, target] = [this.scc(fn), this.scc(callee)];
    const [from, to] = [this.order.indexOf(source), this.order.indexOf(target)];
    if (to > from) this.reorder(from, to);
    edges.set(callee, 'call');
  }

  private reorder(from: number, to: number): void {
    const { order } = this;
    const between = order.slice(from, to + 1);
    const [source, target] = [order[from], order[to]];
    const above = new Set([source]);
    for (const scc of between) if (this.sccsCalledBy(scc).some((c) => above.has(c))) above.add(scc);
    const cycle = new Set(above.has(target) ? [target] : []);
    for (const scc of cycle) for (const c of this.sccsCalledBy(scc)) if (above.has(c)) cycle.add(c);

    for (const scc of between) {
      if (scc === target || !cycle.has(scc)) continue;
      for (const member of scc.functions) this.sccs.set(member, target);
      target.functions = [...target.functions, ...scc.functions];
      scc.functions = [];
    }
    if (cycle.size > 0) this.visited = target;
    const first = between.filter((scc) => !above.has(scc));
    const last = between.filter((scc) => above.has(scc) && !cycle.has(scc) && scc !== this.current);
    order.splice(from, between.length, ...first, this.current, ...last);
    if (first.length > 0) this.visitNext([...first, this.current]);
  }

  private visitNext(sccs: readonly Scc[]): void {
    this.waiting = [...this.waiting.filter((scc) => !sccs.includes(scc)), ...sccs.toReversed()];
  }

  private form(functions: IRFunction[]): Scc {
    const scc = { functions };
    for (const fn of functions) this.sccs.set(fn, scc);
    return scc;
  }

  private scc(fn: IRFunction): Scc {
    return present(this.sccs.get(fn), 'the SCC of a function');
  }

  private ownEdges(fn: IRFunction): Map<IRFunction, EdgeKind> {
    return new Map([...edgesOf(fn)].filter(([target]) => this.edges.has(target)));
  }

  private calleesOf(fn: IRFunction): IRFunction[] {
    return [...(this.edges.get(fn) ?? [])].flatMap(([to, kind]) => (kind === 'call' ? to : []));
  }

  private sccsCalledBy({ functions }: Scc): Scc[] {
    return functions.flatMap((fn) => this.calleesOf(fn)).map((fn) => this.scc(fn));
  }

  private components(functions: readonly IRFunction[]): IRFunction[][] {
    const among = new Set(functions);
    return stronglyConnectedComponents(functions, (fn) => {
      return this.calleesOf(fn).filter((callee) => among.has(callee));
    });
  }
}
