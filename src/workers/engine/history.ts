/** Follows one value through a pipeline, from the edits that the rewrites recorded. */
import type { Listing } from '../../diff/listing';
import type { RecordedEdit } from '../../pipeline/remarks';
import type { HistoryEvent, ValueHistory } from './protocol';
import type { Recording } from './recording';

/** When one rewrite does several things to a value, the first of these says it best. */
const HAPPENINGS = [
  ['inserted', 'made'],
  ['replaced', 'replaced'],
  ['erased', 'erased'],
  ['moved', 'moved'],
  ['changed', 'changed'],
] as const;

/** Only the function that the value is in is looked through, where that is known. */
function nameIn(listings: readonly Listing[], id: number, functionId = 0): string | undefined {
  for (const section of listings.flat()) {
    if (functionId !== 0 && section.functionId !== functionId) continue;
    for (const [name, other] of section.valueIds ?? []) if (other === id) return name;
  }
  return undefined;
}

export function historyOf(
  { listings, entries }: Recording,
  id: number,
  shownAs?: string,
): ValueHistory {
  const events = entries.flatMap(({ remark, view }): HistoryEvent[] => {
    const edits = remark.edits.filter(({ valueId }) => valueId === id);
    const editOf = (kind: RecordedEdit['kind']): RecordedEdit | undefined =>
      edits.find((edit) => edit.kind === kind);
    const happening = HAPPENINGS.find(([kind]) => editOf(kind));
    if (!happening) return [];
    const { replacementId = 0 } = editOf('replaced') ?? {};
    const name =
      replacementId && nameIn(listings.slice(view.step), replacementId, remark.functionId);
    const replacement = name ? { name, id: replacementId } : undefined;
    return [{ what: happening[1], remark: view, replacement }];
  });
  return {
    id,
    name: shownAs ?? nameIn(listings, id) ?? 'the value',
    isInInput: nameIn(listings.slice(0, 1), id) !== undefined,
    events,
  };
}
