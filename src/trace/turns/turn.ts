/**
 * In a pipeline of function passes each function has one turn, in which it goes through all of them.
 * A turn hardly depends on the others, so it can be taken ahead of them, or kept after an edit elsewhere.
 */
import type { AttributeList } from '../../core/ir/attributes';
import type { IRFunction } from '../../core/ir/function';
import type { SourcePlaces } from '../../core/ir/source-places';
import type { GlobalSnapshot, ModuleSnapshot } from '../../diff/snapshot';
import type { Call } from '../../pipeline/invocation';
import type { Pipeline } from '../../pipeline/tree';
import { isCounted } from '../account';
import type { Edit, Recording, Run } from '../recording';

export interface Turn {
  /** The function as it was given. */
  readonly input: GlobalSnapshot;
  /** How many invocations came before its own, as its runs are numbered. */
  readonly start: number;
  readonly invocationCount: number;
  /** How many of those `-opt-bisect-limit` would count. */
  readonly runCount: number;
  readonly runs: readonly Run<ModuleSnapshot>[];
  /** As the passes left them. `sccp` may give the result a range, which later callers then see. */
  readonly attributes: AttributeList;
  /** Set if it was taken alone, on a copy of its own. */
  readonly places?: SourcePlaces;
}

export interface Results {
  /** Tells the pipeline and its flags from others. */
  readonly command: string;
  /** By the id of the function. */
  readonly turns: ReadonlyMap<number, Turn>;
  readonly places: SourcePlaces;
}

/** This one raises the alignment of variables, which all later functions then see. */
const SHARING_PASS = 'infer-alignment';

/** With `cgscc(...)` or a module pass, what happens to one function depends on the others. */
export function takesTurns({ nodes, steps, bisectLimit }: Pipeline): boolean {
  return (
    nodes.length === 1 &&
    nodes[0].kind === 'adaptor' &&
    nodes[0].unit === 'function' &&
    steps.every(({ pass }) => !pass.userCode && !pass.omission && pass.name !== SHARING_PASS) &&
    bisectLimit === undefined
  );
}

/** What a turn did outside its function. */
export function sideEditsOf({ input, runs }: Turn): Edit<ModuleSnapshot>[] {
  return runs.flatMap(({ edits }) => edits.filter(({ name }) => name !== input.name));
}

export function addsDeclaration({ before, after }: Edit<ModuleSnapshot>): boolean {
  return !before && after?.kind === 'function' && !after.isDefinition;
}

interface Tally {
  readonly start: number;
  readonly firstRun: number;
  endRun?: number;
  invocationCount: number;
  runCount: number;
}

/** Divides a recording into turns while it is being made. */
export class TurnCounter {
  private readonly tallies = new Map<IRFunction, Tally>();
  private current: Tally | undefined;

  constructor(private readonly recording: Recording<ModuleSnapshot>) {}

  /** To be told of each invocation before it runs. */
  note(call: Call): void {
    if (!('fn' in call.unit)) return;
    let tally = this.tallies.get(call.unit.fn);
    if (!tally) {
      const firstRun = this.recording.runs.length;
      if (this.current) this.current.endRun = firstRun;
      tally = this.current = { start: call.number - 1, firstRun, invocationCount: 0, runCount: 0 };
      this.tallies.set(call.unit.fn, tally);
    }
    tally.invocationCount++;
    if (isCounted(call)) tally.runCount++;
  }

  /** `fn` is the copy that the passes worked on. */
  turnOf(fn: IRFunction, input: GlobalSnapshot): Turn {
    const tally = this.tallies.get(fn);
    const { start = 0, invocationCount = 0, runCount = 0 } = tally ?? {};
    const runs = tally ? this.recording.runs.slice(tally.firstRun, tally.endRun) : [];
    return { input, start, invocationCount, runCount, runs, attributes: fn.attributes };
  }
}
