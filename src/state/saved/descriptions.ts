/** Words for saved work that tell one entry from another. */
import { groupedBy } from '../../core/support/lists';
import { counted, enumerated } from '../../core/support/words';
import { CONTENT, type Work } from '../../link/work';

export interface Described {
  /** Of a long text, its source may be only the opening. */
  readonly work: Work;
  /** That of the whole source. */
  readonly length: number;
  /** What the user has called it. */
  readonly name?: string;
  /** That of the sample, file or lesson that it began as. */
  readonly title?: string;
}

export interface Description {
  readonly heading: string;
  readonly details: readonly string[];
  /** A line that it has, and others with the same heading do not. */
  readonly ownLine?: string;
}

const MAX_LENGTH = 80;

function cut(text: string): string {
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1)}…` : text;
}

/** Its functions, or else its first line. */
function gistOf({ source }: Work): string {
  const definitions = source.matchAll(/^(?:define [^@\n]{0,999}(@[^(\n]+)|name: +(\S+))/gm);
  const names = Array.from(definitions, ([, name, machineName]) => name ?? machineName);
  return names.length > 0 ? enumerated(names, 2) : source.trimStart().split('\n', 1)[0];
}

function describeAlone({ work, length, name, title }: Described): Description {
  const { source, pipeline, flags, pass, lessonText, lessonStep } = work;
  const ownLesson = lessonText && `Lesson: ${/^#+ (.*)/m.exec(lessonText)?.[1] ?? 'untitled'}`;
  const gist = gistOf(work);
  const heading = name || ownLesson || title || gist || 'No text';
  const size =
    length === source.length
      ? counted(source.trimEnd().split('\n').length, 'line')
      : `${(length / 1e6).toFixed(1)} MB`;
  const details = [
    lessonStep && `step ${lessonStep}`,
    heading !== gist && gist,
    size,
    `${pipeline ?? ''} ${flags ?? ''}`.trim(),
    pass && 'with a pass',
  ];
  return { heading: cut(heading), details: details.flatMap((one) => (one ? cut(one) : [])) };
}

/** All that the user has made in the work, to search in. */
export function textsOf(work: Work): string[] {
  return CONTENT.flatMap((field) => {
    const value: unknown = work[field] ?? '';
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text === '' || text === '[]' ? [] : text;
  });
}

/** For each piece of work, its line that the fewest of the others have. */
function rarestLines(group: readonly Work[]): (string | undefined)[] {
  const lineSets = group.map((work) => {
    const texts = textsOf({ ...work, pipeline: undefined, flags: undefined });
    return new Set(texts.flatMap((text) => text.split('\n').map((line) => line.trim())));
  });
  const counts = new Map<string, number>();
  for (const lines of lineSets) {
    for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return lineSets.map((lines) => {
    let [rarest, fewest]: [string | undefined, number] = [undefined, group.length];
    for (const line of lines) {
      const count = counts.get(line) ?? 0;
      if (line !== '' && count < fewest) [rarest, fewest] = [cut(line), count];
    }
    return rarest;
  });
}

export function describeAll(entries: readonly Described[]): Description[] {
  const descriptions = entries.map(describeAlone);
  for (const group of groupedBy([...entries.keys()], (at) => descriptions[at].heading).values()) {
    if (group.length === 1) continue;
    for (const [index, ownLine] of rarestLines(group.map((at) => entries[at].work)).entries()) {
      descriptions[group[index]] = { ...descriptions[group[index]], ownLine };
    }
  }
  return descriptions;
}
