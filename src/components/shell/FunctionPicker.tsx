import type { ReactNode } from 'react';
import { showFunction, useView } from '../../state/view';
import { useWork } from '../../state/work';
import { WHOLE_MODULE } from '../../workers/engine/protocol';
import { useIsNarrow } from '../controls/use-media';
import { useSoleFunction } from './sole-function';

export function FunctionPicker(): ReactNode {
  const view = useView((state) => state.view);
  const sole = useSoleFunction(({ name }) => name);
  const wanted = useWork(({ work }) => work.function);
  // Where the tabs need the room, a choice between one function and its module is not worth it.
  const fewest = useIsNarrow() ? 2 : 1;
  if (!view || view.functions.length < fewest) return null;
  // A choice shows at once, and not only when the tab has caught up with it.
  const chosen = view.functions.find(({ name }) => name === wanted)?.name;
  const changed = view.functions.filter(({ added, removed }) => added + removed > 0);
  const unchanged = view.functions.filter(({ added, removed }) => added + removed === 0);
  return (
    <select
      className="field code"
      aria-label="Function"
      value={chosen ?? sole ?? view.function}
      onChange={(event) => showFunction(event.target.value)}
    >
      {sole === undefined && <option value={WHOLE_MODULE}>Whole module</option>}
      {changed.length > 0 && (
        <optgroup label="Changed">
          {changed.map(({ name, added, removed }) => (
            <option key={name} value={name}>{`${name}  +${added} −${removed}`}</option>
          ))}
        </optgroup>
      )}
      {unchanged.length > 0 && (
        <optgroup label={view.isFirstLook ? 'Still running' : 'Unchanged'}>
          {unchanged.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </optgroup>
      )}
    </select>
  );
}
