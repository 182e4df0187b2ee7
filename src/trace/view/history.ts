/** Follows one value through a pipeline, from the edits that the rewrites recorded. */
import type { RecordedEdit } from '../../pipeline/remarks';
import { WHOLE_MODULE, type HistoryEvent, type ValueHistory } from '../protocol';
import type { Entry, Recording, Version, Snapshot } from '../recording';

/** When one rewrite does several things to a value, the first of these says it best. */
const HAPPENINGS = [
  ['inserted', 'made'],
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

  const eventOf = ({ remark, view, names, run }: Entry): HistoryEvent[] => {
    const editOf = (kind: RecordedEdit['kind']): RecordedEdit | undefined =>
      remark.edits.find((edit) => isAbout(edit) && edit.kind === kind);
    const happening = HAPPENINGS.find(([kind]) => editOf(kind));
    if (!happening) return [];
    const { replacementId = 0 } = editOf('replaced') ?? {};
    const later = versionsOf(names).filter(({ time }) => time >= run.invocation);
    const name = replacementId && nameIn(later, replacementId);
    return [
      {
        what: happening[1],
        remark: view,
        replacement: name ? { name, id: replacementId } : undefined,
      },
    ];
  };

  // Only the functions that the value may be in are looked through, where that is known.
  const homes = [
    ...entries.flatMap(({ names }) => names),
    ...(subject === WHOLE_MODULE ? [] : [subject]),
  ];
  const versions = versionsOf(homes.length > 0 ? homes : recording.functionNames);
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
