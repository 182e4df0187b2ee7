import { usePointedLine } from '../../state/cursor';
import { useWork } from '../../state/work';

interface Tie {
  readonly 'data-tied'?: true;
  readonly onMouseOver?: () => void;
}

/** Props for a row of IR that came from this line of the C: either lights up when the other is pointed at. */
export function useTie(line: number | undefined): Tie {
  const isOfC = useWork(({ work }) => work.language !== undefined);
  const isTied = usePointedLine((pointed) => line !== undefined && pointed.line === line);
  return isOfC
    ? { 'data-tied': isTied || undefined, onMouseOver: () => usePointedLine.setState({ line }) }
    : {};
}
