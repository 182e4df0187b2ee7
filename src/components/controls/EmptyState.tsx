import type { ReactNode } from 'react';
import { Button } from './Button';

interface Props {
  /** Why there is nothing to show. */
  readonly children: ReactNode;
  /** The next step. */
  readonly action?: readonly [label: string, run: () => unknown] | false;
}

export function EmptyState({ children, action }: Props): ReactNode {
  return (
    <div className="empty-state">
      <p>{children}</p>
      {action && <Button label={action[0]} variant="outlined" onClick={() => action[1]()} />}
    </div>
  );
}
