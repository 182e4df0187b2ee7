import { UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  readonly children: ReactNode;
  readonly onOpen: () => void;
}

/** The row of `Lines` that stands for many that are left out. */
export function Fold({ children, onOpen }: Props): ReactNode {
  return (
    <button type="button" className="diff-fold" onClick={onOpen}>
      <UnfoldVertical aria-hidden />
      {children}
    </button>
  );
}
