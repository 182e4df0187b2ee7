import type { ReactNode } from 'react';
import { showFunction, useView } from '../../state/view';
import { WHOLE_MODULE } from '../../workers/engine/protocol';
import { useIsNarrow } from '../controls/use-media';

export function FunctionPicker(): ReactNode {
  const view = useView((state) => state.view);
  // Where the tabs need the room, a choice between one function and its module is not worth it.
  const fewest = useIsNarrow() ? 2 : 1;
  if (!view || view.functions.length < fewest) return null;
  const changed = view.functions.filter(({ added, removed }) => added + removed > 0);
  const unchanged = view.functions.filter(({ added, removed }) => added + removed === 0);
  return (
    <select
      className="field code"
      aria-label="Function"
      value={view.function}
      onChange={(event) => showFunction(event.target.value)}
    >
      <option value={WHOLE_MODULE}>Whole module</option>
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
