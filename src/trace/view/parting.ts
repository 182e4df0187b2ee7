/** The first change of a function at which two engines part. */
import type { Trace } from '../trace';
import { runTitle } from './place';
import { partBetween } from './scene';

/** Values and blocks are numbered as they appear. Comments and the numbers of metadata say nothing. */
function upToNames(lines: readonly { readonly text: string }[]): string {
  const numbers = new Map<string, string>();
  return lines
    .map(({ text }) => text.replace(/\s*;.*/, '').replace(/^("[^"]*"|[-\w$.]+):/, '%$1:'))
    .filter(Boolean)
    .join('\n')
    .replace(/([!#])\d+/g, '$1')
    .replace(
      /%(?:"[^"]*"|[-\w$.]+)/g,
      (name) => numbers.get(name) ?? numbers.set(name, `%${numbers.size}`).get(name) ?? name,
    );
}

interface Change {
  readonly form: string;
  readonly title: string;
}

function changesOf(trace: Trace, name: string): Change[] {
  const changes: Change[] = [];
  for (const { time } of trace.recording.historyOf(name)) {
    const side = { trace, state: trace.recording.stateAt(time) };
    const form = upToNames(partBetween(side, side, name).sections.at(0)?.after?.lines ?? []);
    const run = trace.recording.runAt(time);
    if (form !== changes.at(-1)?.form)
      changes.push({ form, title: run ? runTitle(run, name) : 'reading the input' });
  }
  return changes;
}

/** Of the first of these functions that comes out differently. */
export function describeParting(own: Trace, llvm: Trace, names: readonly string[]): string {
  for (const name of names) {
    const [ours, theirs] = [own, llvm].map((trace) => changesOf(trace, name));
    if (ours.at(-1)?.form === theirs.at(-1)?.form) continue;
    const at = [...ours, undefined].findIndex(
      (change, index) => change?.form !== theirs.at(index)?.form,
    );
    const [mine, other] = [ours, theirs].map((changes) => changes.at(at)?.title ?? 'no pass');
    if (mine === other) return `The two part at ${mine}, in ${name}.`;
    const [first, second] = own.isLog ? ['the first one', 'the second'] : ['irlab', 'LLVM'];
    return `The two part in ${name}: ${first}'s next change is by ${mine}, and ${second}'s by ${other}.`;
  }
  return 'Up to the names of values and the numbers of metadata, both give the same.';
}
