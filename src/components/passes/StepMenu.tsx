import { ChevronDown, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { showPlace, useChosenPlace, useView } from '../../state/view';
import { isEventful, rowAt, type Outline, type OutlineRow } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Popup } from '../controls/Popup';
import { useShortcut } from '../controls/use-shortcut';
import { RowOutcome, StepList } from './StepList';

interface Props {
  readonly outline: Outline;
  /** Set if the list is on the screen already. */
  readonly hasList?: boolean;
}

/** Names the chosen step, goes to the changes before and after it, and opens the list of steps. */
export function StepMenu({ outline, hasList }: Props): ReactNode {
  const { rows } = outline;
  const [isOpen, setOpen] = useState(false);
  useShortcut('/', () => {
    if (hasList) document.querySelector<HTMLElement>('.step-list input')?.focus();
    else setOpen(true);
  });
  const place = useChosenPlace();
  const title = useView(({ view, request }) => (request?.compare ? 'Comparison' : view?.title));
  const at = rowAt(rows, place);
  const near = at >= 0 ? at : rows.findIndex(({ step }) => step === place.step);
  const row: OutlineRow | undefined = rows[at];
  const previous = rows.slice(0, Math.max(near, 0)).findLast(isEventful);
  const next = rows.slice(near + 1).find(isEventful);
  const label = title ?? 'All steps';
  const outcome = row && <RowOutcome row={row} />;
  const trigger = (
    <Button
      label={label}
      variant="outlined"
      aria-keyshortcuts="/"
      title="Press / to find a pass"
      after={
        <>
          {outcome}
          <ChevronDown aria-hidden />
        </>
      }
    />
  );
  return (
    <div className="steps">
      <Button
        label="Previous change"
        icon={ChevronLeft}
        showLabel="never"
        disabled={!place.step}
        onClick={() => showPlace(previous ?? {})}
      />
      <Button
        label="Next change"
        icon={ChevronRight}
        showLabel="never"
        disabled={!next}
        onClick={() => showPlace(next ?? {})}
      />
      {hasList ? (
        <h3>
          <span className="label">{label}</span> {outcome}
        </h3>
      ) : (
        <Popup
          trigger={trigger}
          label="Choose a step"
          className="with-list"
          align="start"
          isOpen={isOpen}
          onOpenChange={setOpen}
        >
          <StepList outline={outline} onDone={() => setOpen(false)} />
        </Popup>
      )}
    </div>
  );
}
