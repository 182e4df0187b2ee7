import { AlignLeft, Download, PanelBottom } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFlow, isMachineGraph, type GraphKind } from '../../link/graph-fields';
import { showGraph, type Scene, type Side } from '../../state/graph/scene';
import { useResults } from '../../state/results';
import { updateWork, useWork } from '../../state/work';
import { Button } from '../controls/Button';
import { Menu, MenuItem } from '../controls/Menu';
import type { Format } from './export';
import { KINDS } from './kinds';

const ALL_KINDS = Object.keys(KINDS) as GraphKind[];
const KIND_GROUPS = {
  Graphs: ALL_KINDS.filter((kind) => !isFlow(kind)),
  'Data flow, step by step': ALL_KINDS.filter(isFlow),
};

const FORMATS: readonly (readonly [Format, string])[] = [
  ['svg', 'For slides and pages, sharp at any size'],
  ['png', 'For anywhere that takes an image'],
  ['dot', 'For Graphviz'],
];

function KindPicker(): ReactNode {
  const kind = useWork(({ work }) => work.graph ?? 'cfg');
  const isMachineIr = useResults((results) => results.isMachineIr);
  return (
    <select
      className="field"
      aria-label="Graph"
      value={kind}
      onChange={({ target }) => showGraph(target.value as GraphKind)}
    >
      {Object.entries(KIND_GROUPS).map(([label, kinds]) => (
        <optgroup key={label} label={label}>
          {kinds.map((each) => (
            <option key={each} value={each} disabled={isMachineIr && !isMachineGraph(each)}>
              {KINDS[each].label}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function VariablePicker({ scene: { flow } }: { readonly scene: Scene }): ReactNode {
  if (!flow?.variables) return null;
  return (
    <select
      className="field code"
      aria-label="Variable"
      value={flow.variable}
      onChange={({ target }) => updateWork({ variable: target.value, flowStep: undefined })}
    >
      {flow.variables.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function SidePicker({ scene }: { readonly scene: Scene }): ReactNode {
  const wanted = useWork(({ work }) => work.graphSide);
  if (!scene.hasChanges && !wanted) return null;
  const isSingle = isFlow(scene.kind);
  const current = wanted ?? (isSingle ? 'before' : undefined);
  const choice = (label: string, side?: Side): ReactNode => (
    <Button
      label={label}
      aria-pressed={current === side}
      onClick={() => updateWork({ graphSide: side, flowStep: undefined })}
    />
  );
  return (
    <fieldset className="sides" aria-label="Side">
      {choice('Before', 'before')}
      {choice('After', 'after')}
      {!isSingle && choice('Both')}
    </fieldset>
  );
}

interface Props {
  readonly scene?: Scene;
  readonly onSave: (format: Format) => void;
}

export function Toolbar({ scene, onSave }: Props): ReactNode {
  const showsListing = useWork(({ work }) => work.graphListing ?? false);
  return (
    <div className="bar wraps graph-toolbar">
      <KindPicker />
      {scene && <VariablePicker scene={scene} />}
      {scene && <SidePicker scene={scene} />}
      {scene && scene.drawings.length > 0 && (
        <div className="graph-actions">
          {scene.kind !== 'calls' && (
            <Button
              label="Instructions"
              icon={AlignLeft}
              title="Show the instructions in the graph"
              aria-pressed={scene.showsLines}
              onClick={() =>
                updateWork({ graphDetail: scene.showsLines ? 'names' : 'instructions' })
              }
            />
          )}
          <Button
            label="Listing"
            icon={PanelBottom}
            title="Show the code under the graph"
            aria-pressed={showsListing}
            onClick={() => updateWork({ graphListing: !showsListing })}
          />
          <Menu trigger={<Button label="Export" icon={Download} title="Save the graph" />}>
            {FORMATS.map(([format, detail]) => (
              <MenuItem
                key={format}
                label={format.toUpperCase()}
                detail={detail}
                onSelect={() => onSave(format)}
              />
            ))}
          </Menu>
        </div>
      )}
    </div>
  );
}
