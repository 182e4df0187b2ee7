/** The controls and the table of a data-flow analysis. */
import './flow.css';
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import type { Facts, GraphNode } from '../../graph/protocol';
import { updateWork } from '../../state/work';
import { Button } from '../controls/Button';
import type { FlowState } from './emphasis';

const HEADING_HEIGHT = 30;
const MAX_WAITING_SHOWN = 12;

interface Props {
  readonly state: FlowState;
  readonly nodes: readonly GraphNode[];
}

function Worklist({ state, nodes }: Props): ReactNode {
  const { worklist, last } = state;
  const rest = worklist.length - MAX_WAITING_SHOWN;
  return (
    <div className="worklist">
      <span className="muted">Worklist</span>
      <ol aria-label="Worklist">
        {worklist.slice(0, MAX_WAITING_SHOWN).map((at) => (
          <li key={at} className={last?.added.includes(at) ? 'new' : ''}>
            {nodes[at].title}
          </li>
        ))}
      </ol>
      {rest > 0 && <span className="muted">and {rest} more</span>}
      {worklist.length === 0 && <span className="muted">is empty</span>}
    </div>
  );
}

export function FlowControls({ state, nodes }: Props): ReactNode {
  const { flow, stepCount, last } = state;
  const total = flow.steps.length;
  const moves = [
    { label: 'Back to the start', icon: ChevronFirst, to: 0 },
    { label: 'Previous step', icon: ChevronLeft, to: Math.max(stepCount - 1, 0) },
    { label: 'Next step', icon: ChevronRight, to: Math.min(stepCount + 1, total) },
    { label: 'To the fixed point', icon: ChevronLast, to: total },
  ];
  return (
    <section className="flow-controls" aria-label="Worklist steps">
      <div className="bar">
        {moves.map(({ label, icon, to }) => (
          <Button
            key={label}
            label={label}
            icon={icon}
            showLabel="never"
            variant={icon === ChevronRight ? 'primary' : 'outlined'}
            // Not `disabled`, which would drop the focus at the last step.
            aria-disabled={to === stepCount}
            onClick={() => updateWork({ flowStep: to })}
          />
        ))}
        <h3>{`Step ${stepCount} of ${total}`}</h3>
        <Worklist state={state} nodes={nodes} />
      </div>
      <p aria-live="polite">
        {last?.sentence ?? flow.opening} {stepCount === total && <strong>{flow.conclusion}</strong>}
      </p>
    </section>
  );
}

interface MembersProps {
  readonly members: readonly string[];
  readonly previous: readonly string[];
}

/** A set, with what the last step put in and took out. */
function Members({ members, previous }: MembersProps): ReactNode {
  const [now, before] = [new Set(members), new Set(previous)];
  return (
    <div className="members">
      {members.length === 0 && <span className="muted">∅</span>}
      {[...now].map((member) =>
        before.has(member) ? <span key={member}>{member}</span> : <ins key={member}>{member}</ins>,
      )}
      {[...before].map((member) => !now.has(member) && <del key={member}>{member}</del>)}
    </div>
  );
}

interface RowProps {
  readonly node: GraphNode;
  readonly facts: Facts;
  readonly previous: Facts;
  readonly isCurrent: boolean;
  readonly isSelected: boolean;
  readonly onSelect: (id: number) => void;
}

const Row = memo(function Row(props: RowProps): ReactNode {
  const { node, facts, previous, isCurrent, isSelected, onSelect } = props;
  const row = useRef<HTMLTableRowElement>(null);
  useEffect(() => {
    // Only the table scrolls. On a narrow screen, `scrollIntoView` would take the graph away.
    const table = row.current?.closest('.flow-table');
    if (!row.current || !table || !(isCurrent || isSelected)) return;
    const { offsetTop, offsetHeight } = row.current;
    const lowest = offsetTop + offsetHeight - table.clientHeight;
    table.scrollTop = Math.min(Math.max(table.scrollTop, lowest), offsetTop - HEADING_HEIGHT);
  }, [isCurrent, isSelected]);
  return (
    <tr ref={row} aria-current={isCurrent}>
      <th scope="row">
        <button type="button" aria-pressed={isSelected} onClick={() => onSelect(node.id)}>
          {node.title}
        </button>
      </th>
      {facts.map((members, end) => (
        <td key={end}>
          {node.isFaint ? (
            <span className="muted">{node.remark}</span>
          ) : (
            <Members members={members} previous={previous[end]} />
          )}
        </td>
      ))}
    </tr>
  );
});

interface TableProps extends Props {
  readonly caption: string;
  readonly selectedId?: number;
  readonly onSelect: (id: number) => void;
}

export function FlowTable({ state, nodes, caption, selectedId, onSelect }: TableProps): ReactNode {
  return (
    <div className="flow-table">
      <table aria-label="Facts">
        <thead>
          <tr>
            {['Block', ...state.flow.titles].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {nodes.map((node, at) => (
            <Row
              key={at}
              node={node}
              facts={state.facts[at]}
              previous={state.previous[at]}
              isCurrent={at === state.last?.node}
              isSelected={node.id === selectedId}
              onSelect={onSelect}
            />
          ))}
        </tbody>
      </table>
      <p className="muted">{caption}</p>
    </div>
  );
}
