import type { ReactNode } from 'react';
import type { ChangeCount } from '../../workers/engine/protocol';

export function Counts({ added, removed }: ChangeCount): ReactNode {
  if (added + removed === 0) return <span className="counts muted">no change</span>;
  return (
    <span className="counts">
      <span className="added">+{added}</span> <span className="removed">−{removed}</span>
    </span>
  );
}
