import type { Listing } from '../../src/diff/listing';
import { logIn } from '../../src/paste/dumps';
import { LogTrace } from '../../src/trace/log/log-trace';
import { PipelineTrace } from '../../src/trace/pipeline-trace';
import { isEventful, type View, type ViewRequest } from '../../src/trace/protocol';
import { recordAll, type Trace } from '../../src/trace/trace';
import { Viewer } from '../../src/trace/view/viewer';
import { moduleOf } from './modules';
import { pipelineOf } from './pipelines';

export function pipelineTrace(source: string, passes: Parameters<typeof pipelineOf>[0]) {
  return recordAll(new PipelineTrace(moduleOf(source), pipelineOf(passes)));
}

export function logTrace(log: string) {
  const banners = logIn(log);
  if (!banners) throw new Error('this is no log');
  return recordAll(new LogTrace(banners));
}

/** What the page would be shown of a trace that is complete. */
export function viewerOf(trace: Trace, rival?: Trace) {
  const viewer = new Viewer(trace, rival);
  viewer.isRecording = false;
  return {
    viewer,
    view: (request: Partial<ViewRequest>) =>
      viewer.view({ hidden: [], unfolded: [], ...request }, { reasonCount: 1000 }) as View,
    /** The rows that the list shows while the idle ones are folded. */
    changes: (name: string) => viewer.outline(name).rows.filter(isEventful),
  };
}

/** The changed lines of a view, each after its sign. */
export function changedLines({ window }: View) {
  return window.rows.flatMap((row) => {
    if (!('section' in row) || row.kind === 'same') return [];
    const [before, after] = [row.before?.text.trim(), row.after?.text.trim()];
    return [before && `- ${before}`, after && `+ ${after}`].filter((line) => !!line);
  });
}

export const withoutHeader = (text: string) =>
  text.replace(/^(; ModuleID|source_filename).*\n/gm, '').trim();

export function textOf(listing: Listing) {
  const sections = listing.map(({ lines }) => lines.map(({ text }) => text).join('\n'));
  return withoutHeader(sections.join('\n\n'));
}
