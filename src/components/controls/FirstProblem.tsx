import type { ReactNode } from 'react';
import { Banner } from './Banner';
import { Button } from './Button';

interface Props {
  readonly tone: 'warning' | 'error';
  readonly problem: { readonly message: string; readonly line: number };
  /** How many there are besides. */
  readonly others: number;
  readonly onGoThere: () => void;
}

/** The first thing that is wrong with a text, below its editor. */
export function FirstProblem({ tone, problem, others, onGoThere }: Props): ReactNode {
  const goThere = <Button label={`Line ${problem.line}`} variant="outlined" onClick={onGoThere} />;
  return (
    <Banner tone={tone} actions={goThere}>
      {problem.message}
      {others > 0 && <span className="muted"> (and {others} more)</span>}
    </Banner>
  );
}
