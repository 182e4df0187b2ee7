/**
 * The two modules around a place, as text for another worker, which then need not run the pipeline.
 * Text loses the ids that tell which value became which, so they travel beside it.
 */
import { cloneWithIds } from '../../core/ir/clone';
import type { Module } from '../../core/ir/module';
import { addHiddenLines } from '../../core/ir/source-places';
import { newId } from '../../core/ir/use';
import { SourceText } from '../../core/support/diagnostic';
import { loadModule } from '../../core/verify/load';
import { ModuleLister } from '../../diff/module-listing';
import { snapshotsOf, type ModuleSnapshot } from '../../diff/snapshot';
import { NoModule } from '../../pipeline/places';
import type { State } from '../recording';
import type { Trace } from '../trace';

export interface ModuleText {
  readonly text: string;
  /** For each of `ModuleLister.ids`: its place among those of the input, or else a negative number of its own. */
  readonly origins: readonly number[];
  /** For each likewise, its line in the C program, if the module hides its locations. */
  readonly lines?: readonly number[];
  /** The origins of the caller and the callee, for each call that has been inlined. */
  readonly inlinings: readonly (readonly number[])[];
}

export class ModuleSender {
  private readonly inputPlaces: ReadonlyMap<number, number>;

  constructor(private readonly trace: Trace<ModuleSnapshot>) {
    const ids = new ModuleLister(() => trace.recording.stateAt(0).values()).ids();
    this.inputPlaces = new Map(ids.map((id, place) => [id, place]));
  }

  textOf(state: State<ModuleSnapshot>, recordedId = (id: number): number => id): ModuleText {
    const lister = new ModuleLister(() => state.values());
    const ids = lister.ids().map(recordedId);
    const originOf = (id: number): number => this.inputPlaces.get(id) ?? -id;
    const { places } = this.trace;
    const hides = [...state.values()].some(
      (part) => part.kind === 'frame' && part.module.hidesLocations,
    );
    return {
      text: lister.text(),
      origins: ids.map(originOf),
      inlinings: inliningsIn(state).map((pair) => pair.map(recordedId).map(originOf)),
      lines: hides ? ids.map((id) => places?.lineOf(id) ?? 0) : undefined,
    };
  }
}

function inliningsIn(state: State<ModuleSnapshot>): number[][] {
  const pairs: number[][] = [];
  for (const part of state.values()) {
    if (part.kind !== 'function') continue;
    for (let call = part.lastInlining; call; call = call.earlier) {
      if (call.callerId === part.id) pairs.push([call.callerId, call.calleeId]);
    }
  }
  return pairs;
}

function idsOf(module: Module): number[] {
  const snapshots = snapshotsOf(module);
  return new ModuleLister(() => snapshots).ids();
}

/** Its modules share their ids with each other, and with its own reading of the input. */
export class ModuleReceiver {
  private readonly inputIds: readonly number[];

  constructor(input: Module) {
    this.inputIds = idsOf(input);
  }

  read(texts: readonly ModuleText[]): Module[] {
    const newIds = new Map<number, number>();
    const idFor = (origin: number): number => {
      const id = this.inputIds[origin] ?? newIds.get(origin) ?? newId();
      newIds.set(origin, id);
      return id;
    };
    return texts.map(({ text, origins, lines, inlinings }) => {
      const { module } = loadModule(new SourceText(text), '');
      if (!module) throw new NoModule('The IR is not valid at this point.');
      for (const [callerId, calleeId] of inlinings.map((pair) => pair.map(idFor))) {
        module.lastInlining = { callerId, calleeId, earlier: module.lastInlining };
      }
      const ids = idsOf(module).slice(0, origins.length);
      if (lines) {
        const lineOf = new Map(ids.map((id, at) => [id, lines[at]]));
        const instructions = module.definitions.flatMap((fn) => fn.instructions);
        addHiddenLines(
          module,
          instructions.map(({ id }) => lineOf.get(id) ?? 0),
        );
      }
      return cloneWithIds(module, new Map(ids.map((id, at) => [id, idFor(origins[at])])));
    });
  }
}
