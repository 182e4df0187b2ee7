/** What the page asks of the Graph tab's two workers. */
import type { GraphChoice } from '../../graph/sides';
import type { Graphs, Layout, Panel, Shape } from '../../graph/protocol';
import type { Command, Focus, ModuleText } from '../engine/protocol';

/** Which two versions of the code are compared. */
export interface Moment extends Command, Focus {
  readonly source: string;
  /** A second pipeline. The two versions are then the results of both. */
  readonly compareWith?: string;
  /** The two versions, from the engine. A log and Machine IR come without them. */
  readonly modules?: readonly ModuleText[];
}

export interface GraphApi {
  /** Gives nothing if the text or the pipeline has an error, which the engine reports. */
  graphs(moment: Moment, choice: GraphChoice): Graphs | undefined;
}

/** Graphviz's worker. It sees only plain graphs: no module, and no pass. */
export interface LayoutApi {
  layOut(shape: Shape): Promise<Layout>;
  dot(panels: readonly Panel[]): string;
}
