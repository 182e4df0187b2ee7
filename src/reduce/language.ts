/** What the reducer needs to know of a kind of text. `Subject` is that text once it is read. */
import { PAIRS_DELTA, type Chunk } from './protocol';

export interface Language<Subject> {
  /** In the order they run. */
  readonly deltas: readonly Delta<Subject>[];
  /** Reads and verifies what `print` wrote. */
  read(text: string): { readonly subject: Subject } | { readonly problem: string };
  readonly clone: (subject: Subject) => Subject;
  /** The first rule that it breaks, if any. */
  problemWith(subject: Subject): string | undefined;
  print(subject: Subject): string;
}

/** One way to make a subject simpler. */
export interface Delta<Subject> {
  readonly name: string;
  readonly summary: string;
  count(subject: Subject): number;
  /** Changes a copy of the subject. */
  applied(
    subject: Subject,
    chunks: readonly Chunk[],
    clone: (subject: Subject) => Subject,
  ): Subject;
}

interface DeltaDefinition<Subject, Target> {
  readonly name: string;
  readonly summary: string;
  /** Lists what could be changed, always in the same order, and changes nothing. */
  find(subject: Subject): readonly Target[];
  /** Changes some of those, given in their order. Any choice must leave the subject valid. */
  change(chosen: readonly Target[], subject: Subject): void;
}

export function defineDelta<Subject, Target>(
  definition: DeltaDefinition<Subject, Target>,
): Delta<Subject> {
  return {
    name: definition.name,
    summary: definition.summary,
    count: (subject) => definition.find(subject).length,
    applied(subject, chunks, clone) {
      const copy = clone(subject);
      const targets = definition.find(copy);
      definition.change(targets.filter(inChunks(chunks, targets.length)), copy);
      return copy;
    },
  };
}

/** It has no targets of its own. Where it is listed, the search pairs those of other deltas. */
export function pairs<Subject>(): Delta<Subject> {
  const summary = 'When nothing else helps, remove two things that only go together';
  return { name: PAIRS_DELTA, summary, count: () => 0, applied: (subject) => subject };
}

/** A filter that accepts the items at the chunks' positions. */
export function inChunks(
  chunks: readonly Chunk[],
  count: number,
): (item: unknown, index: number) => boolean {
  const isChosen = new Uint8Array(count);
  for (const { start, end } of chunks) isChosen.fill(1, start, end);
  return (_, index) => isChosen[index] === 1;
}
