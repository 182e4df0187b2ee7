import type { ReactNode } from 'react';
import type { Drawing } from '../../state/graph/scene';
import { IrLine } from '../controls/IrText';
import { Lines } from '../controls/Lines';

interface Props {
  readonly label: string;
  readonly drawing: Drawing;
  readonly selected: number;
  readonly onSelect: (position: number) => void;
}

/** The code that a graph is of, with the lines of the selected node marked. */
export function Listing({ label, drawing, selected, onSelect }: Props): ReactNode {
  const { listing } = drawing.graph;
  const [tone, sign] = drawing.side === 'before' ? ['removed', '−'] : ['added', '+'];
  const index = listing.findIndex(({ node }) => node === selected);
  return (
    <Lines
      label={label}
      className="graph-listing"
      rows={listing}
      reveal={{ index, when: selected }}
    >
      {({ text, node, isChanged }) => (
        // The keyboard selects through the graph.
        <div
          role="presentation"
          className={`diff-cell ${isChanged ? tone : ''} ${node === selected ? 'selected' : ''}`}
          onClick={() => node !== undefined && onSelect(node)}
        >
          <span />
          <span className="sign">{isChanged && sign}</span>
          <span className="text">
            <IrLine text={text} />
          </span>
        </div>
      )}
    </Lines>
  );
}
