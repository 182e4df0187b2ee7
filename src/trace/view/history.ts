/** Follows one value through a pipeline, from the edits that the rewrites recorded. */
import type { RecordedEdit } from '../../pipeline/remarks';
import { WHOLE_MODULE, type HistoryEvent, type Lead, type ValueHistory } from '../protocol';
import type { Entry, Recording, Version, Snapshot } from '../recording';

/** When one rewrite does several things to a value, the first of these says it best. */
const HAPPENINGS = [
  ['inserted', 'made'],
  ['copied', 'inlined'],
  ['replaced', 'replaced'],
  ['erased', 'erased'],
  ['moved', 'moved'],
  ['changed', 'changed'],
] as const;

function nameIn(versions: readonly Version<Snapshot>[], id: number): string | undefined {
  for (const { snapshot } of versions) {
    for (const [name, other] of snapshot?.valueIds ?? []) if (other === id) return name;
  }
  return undefined;
}

/** The value itself, or what the same rewrite went on to replace it by. */
function survivorOf(id: number, edits: readonly RecordedEdit[]): number {
  return edits.reduce((last, { kind, valueId, replacementId }) => {
    return kind === 'replaced' && valueId === last ? (replacementId ?? last) : last;
  }, id);
}

/** `subject` is the function that the value was seen in, or the whole module. */
export function historyOf(
  recording: Recording,
  id: number,
  subject: string,
  shownAs?: string,
): ValueHistory {
  const versionsOf = (names: readonly string[]): Version<Snapshot>[] =>
    [...new Set(names)].flatMap((name) => recording.historyOf(name));
  const isAbout = ({ valueId }: RecordedEdit): boolean => valueId === id;
  const entries = recording.runs.flatMap((run) =>
    run.entries.filter((e) => e.remark.edits.some(isAbout)),
  );

  const leadTo = (other: number, names: readonly string[], since: number): Lead | undefined => {
    for (const home of names) {
      const versions = recording.historyOf(home).filter(({ time }) => time >= since);
      const name = nameIn(versions, other);
      if (name) return { name, id: other, function: home };
    }
    return undefined;
  };

  const eventOf = ({ remark: { edits }, view, names, run }: Entry): HistoryEvent[] => {
    const editOf = (kind: RecordedEdit['kind']): RecordedEdit | undefined =>
      edits.find((edit) => isAbout(edit) && edit.kind === kind);
    const [, what] = HAPPENINGS.find(([kind]) => editOf(kind)) ?? [];
    if (!what) return [];
    const successor = (editOf('copied') ?? editOf('replaced'))?.replacementId;
    const lead = successor
      ? leadTo(survivorOf(successor, edits), names, run.invocation)
      : undefined;
    const source = edits.find(
      ({ kind, replacementId }) => kind === 'copied' && replacementId === id,
    );
    const isCopy = what === 'made' && source !== undefined;
    return [
      {
        what,
        remark: view,
        replacement: lead && what !== 'inlined' ? { name: lead.name, id: lead.id } : lead,
        original: isCopy ? leadTo(source.valueId, recording.functionNames, 0) : undefined,
      },
    ];
  };

  // Only the functions that the value may be in are looked through, where that is known.
  const homes = [
    ...entries.flatMap(({ names }) => names),
    ...(subject === WHOLE_MODULE ? [] : [subject]),
  ];
  const isCopied = entries.some(({ remark }) =>
    remark.edits.some((e) => isAbout(e) && e.kind === 'copied'),
  );
  const versions = versionsOf(homes.length > 0 && !isCopied ? homes : recording.functionNames);
  const inInput = nameIn(
    versions.filter(({ time }) => time === 0),
    id,
  );
  return {
    id,
    name: shownAs ?? inInput ?? nameIn(versions, id) ?? 'the value',
    isInInput: inInput !== undefined,
    events: entries.flatMap(eventOf),
  };
}
