import {
  DndContext,
  KeyboardSensor,
  PointerSensor,
  useSensor,
  useSensors,
  type DragEndEvent,
} from '@dnd-kit/core';
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  useSortable,
} from '@dnd-kit/sortable';
import { GripVertical, SlidersHorizontal, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useResults } from '../../state/results';
import { Button } from '../controls/Button';
import { Menu, MenuCheck } from '../controls/Menu';
import { readPart, toggleParameter } from './pipeline-text';

interface ItemProps {
  readonly id: string;
  readonly part: string;
  /** With nothing, removes the pass. */
  readonly onChange: (...replacement: string[]) => void;
}

function ChosenPass({ id, part, onChange }: ItemProps): ReactNode {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const { name, parameters } = readPart(part);
  const pass = useResults((results) => results.catalog?.passes.find((info) => info.name === name));
  return (
    <li ref={setNodeRef} style={{ translate: `0 ${transform?.y ?? 0}px`, transition }}>
      <Button
        label={`Move ${name}`}
        icon={GripVertical}
        showLabel="never"
        {...attributes}
        {...listeners}
      />
      <code className="spacer">{part}</code>
      {pass && pass.parameters.length > 0 && (
        <Menu
          trigger={
            <Button label={`Options of ${name}`} icon={SlidersHorizontal} showLabel="never" />
          }
        >
          {pass.parameters.map(({ text, summary }) => (
            <MenuCheck
              key={text}
              label={text}
              detail={summary}
              staysOpen
              checked={parameters.includes(text)}
              onChange={() => onChange(toggleParameter(part, text))}
            />
          ))}
        </Menu>
      )}
      <Button label={`Remove ${name}`} icon={X} showLabel="never" onClick={() => onChange()} />
    </li>
  );
}

interface Props {
  readonly parts: readonly string[];
  readonly onChange: (parts: readonly string[]) => void;
}

/** The pipeline as a list. Drag a handle to move its pass, or use Space and the arrow keys. */
export function ChosenPasses({ parts, onChange }: Props): ReactNode {
  const sensors = useSensors(
    useSensor(PointerSensor),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  // A pass keeps its id when it moves or its options change, and so keeps the focus.
  const names = parts.map((part) => readPart(part).name);
  const ids = names.map(
    (name, at) => `${name} ${names.slice(0, at).filter((n) => n === name).length + 1}`,
  );
  const drop = ({ active, over }: DragEndEvent): void => {
    if (!over) return;
    const [from, to] = [active, over].map(({ id }) => ids.indexOf(String(id)));
    onChange(arrayMove([...parts], from, to));
  };
  if (parts.length === 0) return <p className="popup-item muted">No passes yet.</p>;
  return (
    <DndContext sensors={sensors} onDragEnd={drop}>
      <SortableContext items={ids}>
        <ol className="chosen-passes" aria-label="Chosen passes">
          {parts.map((part, at) => (
            <ChosenPass
              key={ids[at]}
              id={ids[at]}
              part={part}
              onChange={(...replacement) => onChange(parts.toSpliced(at, 1, ...replacement))}
            />
          ))}
        </ol>
      </SortableContext>
    </DndContext>
  );
}
