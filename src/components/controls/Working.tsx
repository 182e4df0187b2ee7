import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './Button';

/** The span turns and not the icon: to turn an SVG, the page itself has to draw every frame. */
export function Spinner(): ReactNode {
  return (
    <span className="spinner">
      <LoaderCircle aria-hidden />
    </span>
  );
}

interface Props {
  /** What is going on: "Running…". */
  readonly children: string;
  readonly onStop: () => void;
  /** Set to float over the pane, where a row of its own would push the last result down. */
  readonly floats?: boolean;
}

/** Says that long work is under way, and offers to stop it. */
export function Working({ children, onStop, floats }: Props): ReactNode {
  return (
    <div className={`working ${floats ? 'floating' : ''}`}>
      <Spinner />
      <output>{children}</output>
      <Button label="Stop" variant="outlined" onClick={() => onStop()} />
    </div>
  );
}
