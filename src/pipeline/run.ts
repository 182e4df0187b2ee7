/** The pass manager. Nothing else runs a pass: the rest of irlab listens to its invocations. */
import { referenceSccs, SccWalk } from '../core/analysis/call-graph/walk';
import { cloneModule } from '../core/ir/clone';
import type { IRFunction } from '../core/ir/function';
import { setGlobalsSummary } from '../core/ir/globals-summary';
import type { Module } from '../core/ir/module';
import { runOnFunction, SccRun } from './adaptors';
import type { Failure, Invocation } from './invocation';
import { Invoker, type Counters, type RunSettings } from './invoker';
import type { Adaptor, Pipeline } from './tree';

/** Where a run stands, between two outermost nodes or between two units of one. */
interface Position {
  /** An index into the pipeline's nodes. */
  node: number;
  /** The ids of the functions that the node visits, in groups, and how many groups it has done. */
  groups: readonly (readonly number[])[] | undefined;
  groupsDone: number;
}

/** A point of a run at which a checkpoint could be made. */
export interface Boundary {
  readonly position: Readonly<Position>;
  readonly counters: Readonly<Counters>;
}

/** All that it takes to go on from a boundary, any number of times. */
export interface Checkpoint extends Boundary {
  /** It is never edited. */
  readonly module: Module;
}

export interface ManagerSettings extends RunSettings {
  /** The one function that `function(...)` and `cgscc(...)` visit, in place of all. */
  readonly only?: IRFunction;
  /** Called wherever a checkpoint could be made, with the module to copy for it. */
  readonly atBoundary?: (boundary: Boundary, module: Module) => void;
}

/** The start of any pipeline on this module. */
export function startOf(module: Module): Checkpoint {
  const position = { node: 0, groups: undefined, groupsDone: 0 };
  return { module, position, counters: { invocations: 0, bisected: 0, rewrites: [] } };
}

/** Edits `module` as it is iterated, and yields each invocation once that has run. */
export class PipelineRun implements Iterable<Invocation> {
  private readonly invoker: Invoker;
  private readonly position: Position;

  /** Goes on from a checkpoint, on a copy of its module. */
  static from(start: Checkpoint, pipeline: Pipeline, settings?: ManagerSettings): PipelineRun {
    return new PipelineRun(cloneModule(start.module), pipeline, settings, start);
  }

  constructor(
    readonly module: Module,
    private readonly pipeline: Pipeline,
    private readonly settings: ManagerSettings = {},
    { position, counters } = startOf(module),
  ) {
    Object.assign(module, pipeline.knowledge);
    if (counters.invocations === 0) setGlobalsSummary(module, undefined);
    this.position = { ...position };
    this.invoker = new Invoker(module, pipeline, settings, copyOf(counters));
  }

  /** How much is done, from 0 to 1, by the steps and the functions. */
  get progress(): number {
    const { node, groups, groupsDone } = this.position;
    return (node + groupsDone / (groups?.length || 1)) / (this.pipeline.nodes.length || 1);
  }

  /** How many of the outermost nodes are done. */
  get nodesDone(): number {
    return this.position.node;
  }

  *[Symbol.iterator](): Generator<Invocation, void> {
    for (const invocation of this.runNodes()) {
      yield invocation;
      if (this.invoker.hasEnded) return;
    }
  }

  private *runNodes(): Generator<Invocation> {
    const { invoker, position } = this;
    const unit = { kind: 'module' } as const;
    for (; position.node < this.pipeline.nodes.length; position.node++) {
      const node = this.pipeline.nodes[position.node];
      if (node.kind === 'adaptor') {
        yield* this.runAdaptor(node);
        continue;
      }
      this.offerCheckpoint();
      const step = node.kind === 'step' ? node : node.step;
      yield invoker.invoke({ step, pass: step.pass, unit, isFinish: node.kind === 'finish' });
    }
  }

  private *runAdaptor({ unit, children }: Adaptor): Generator<Invocation> {
    const { invoker, position, module } = this;
    const { only } = this.settings;
    const byId = new Map((only ? [only] : module.definitions).map((fn) => [fn.id, fn]));
    const sccs = unit === 'scc' && !only && !position.groups ? referenceSccs(module) : undefined;
    position.groups ??= sccs?.map((scc) => scc.map(({ id }) => id)) ?? alone(byId.keys());
    const finished = new Map<IRFunction, readonly IRFunction[]>();
    while (position.groupsDone < position.groups.length) {
      this.offerCheckpoint();
      const ids = position.groups[position.groupsDone];
      const functions = ids.flatMap((id) => byId.get(id) ?? []).filter((fn) => !fn.isDeclaration);
      if (unit === 'scc')
        yield* new SccRun(invoker, new SccWalk(functions, finished)).run(children);
      else for (const fn of functions) yield* runOnFunction(invoker, children, fn);
      if (++position.groupsDone < position.groups.length || unit === 'scc' || only) continue;

      // Functions that were made on the way get their turn too.
      const visited: Set<number> = new Set(position.groups.flat());
      const made = module.definitions.filter(({ id }) => !visited.has(id));
      for (const fn of made) byId.set(fn.id, fn);
      position.groups = [...position.groups, ...alone(made.map(({ id }) => id))];
    }
    [position.groups, position.groupsDone] = [undefined, 0];
  }

  private offerCheckpoint(): void {
    const { invoker, position, module } = this;
    if (invoker.hasUserState) return;
    this.settings.atBoundary?.(
      { position: { ...position }, counters: copyOf(invoker.counters) },
      module,
    );
  }
}

function alone(ids: Iterable<number>): number[][] {
  return Array.from(ids, (id) => [id]);
}

function copyOf(counters: Readonly<Counters>): Counters {
  return { ...counters, rewrites: [...counters.rewrites] };
}

/** Runs it all, verifying after each pass unless told otherwise. It gives the first failure. */
export function runPipeline(
  module: Module,
  pipeline: Pipeline,
  settings: ManagerSettings = { verify: true },
): Failure | undefined {
  for (const { failure } of new PipelineRun(module, pipeline, settings))
    if (failure) return failure;
  return undefined;
}
