import { Maximize2, Minimize2 } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { giveWholeWindow, useWholeWindow, type PaneName } from '../../state/whole-window';
import { Button } from '../controls/Button';

/** An Escape that closes a menu has done its job, and this one does not end presenting. */
function onEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.defaultPrevented) return;
  event.preventDefault();
  giveWholeWindow(undefined);
}

/** The button in the corner of a pane. shell.css does the rest, for the pane with `data-pane`. */
export function WholeWindow({ pane }: { readonly pane: PaneName }): ReactNode {
  const isWhole = useWholeWindow((state) => state.pane === pane);
  useEffect(() => {
    if (!isWhole) return undefined;
    document.addEventListener('keydown', onEscape);
    return () => document.removeEventListener('keydown', onEscape);
  }, [isWhole]);
  return (
    <span className="whole-window">
      <Button
        label={isWhole ? 'Show all panes' : `Give the ${pane} the whole window`}
        icon={isWhole ? Minimize2 : Maximize2}
        showLabel="never"
        onClick={() => giveWholeWindow(isWhole ? undefined : pane)}
      />
    </span>
  );
}
