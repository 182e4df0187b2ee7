/** Finds the IR before and after the chosen place, and keeps the two versions for graphs. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { withIdsOf } from '../../diff/share-ids';
import { graphsOf, type Versions } from '../../graph';
import { machineGraphsOf, type MachineVersions } from '../../graph/machine';
import { Printed } from '../../graph/printed';
import type { Graphs } from '../../graph/protocol';
import type { GraphChoice } from '../../graph/sides';
import { compiledLines, sourceLines } from '../../graph/source-lines';
import { NoModule, type Modules } from '../../pipeline/places';
import { ToolError } from '../../tools/tool';
import { openText, type OpenedText } from '../shared/stages';
import { machineVersionsAt } from './machine-versions';
import type { GraphApi, Moment } from './protocol';
import { ModuleReceiver } from '../../trace/handover/modules';

const receivers = new WeakMap<OpenedText, ModuleReceiver>();

function modulesOf(text: OpenedText, moment: Moment): Modules {
  if (text.log) return text.log.modulesAt(moment);
  if (!moment.modules) throw new NoModule('The passes have not run.');
  const receiver = receivers.get(text) ?? new ModuleReceiver(text.input());
  receivers.set(text, receiver);
  const [before, after] = receiver.read(moment.modules);
  return [before, moment.compareWith === undefined ? after : withIdsOf(before, after)];
}

/** Or why a log has none. */
function versionsAt(moment: Moment): Versions | MachineVersions | string | undefined {
  const text = openText(moment.source);
  try {
    if (!text.log && looksLikeMir(moment.source)) return machineVersionsAt(moment);
    const modules = modulesOf(text, moment);
    const [before, after] = modules.map((version) => new Printed(version));
    if (text.log) return { before, after, sources: new Map() };
    const sources = text.isCompiled
      ? compiledLines(modules)
      : sourceLines(text.input(), text.source);
    return { before, after, sources };
  } catch (error) {
    if (error instanceof NoModule) return (text.log ?? moment.modules) && error.message;
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

/** It compares the long texts as they are, which is far quicker than to make a key of them. */
function isSameMoment(a: Moment, b: Moment): boolean {
  const partsOf = ({ source, modules = [], ...rest }: Moment): string[] => [
    JSON.stringify([rest, modules.length]),
    source,
    ...modules.map(({ text }) => text),
  ];
  const others = partsOf(b);
  return partsOf(a).every((part, at) => part === others[at]);
}

export class Grapher implements GraphApi {
  private last:
    | { readonly moment: Moment; readonly versions?: ReturnType<typeof versionsAt> }
    | undefined;

  graphs(moment: Moment, choice: GraphChoice): Graphs | undefined {
    if (!this.last || !isSameMoment(this.last.moment, moment))
      this.last = { moment, versions: versionsAt(moment) };
    const { versions } = this.last;
    if (typeof versions === 'string')
      return { subject: '', hasChanges: false, functions: [], problem: versions };
    if (versions && 'pairAt' in versions) return machineGraphsOf(versions, choice);
    return versions && graphsOf(versions, choice);
  }
}
