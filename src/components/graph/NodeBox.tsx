/** One node of a graph, in SVG. Every piece of the user's text in it is a text node. */
import { memo, type ReactNode } from 'react';
import { tokenize } from '../../editor/tokens';
import type { Facts, GraphLine, GraphNode, Point } from '../../graph/protocol';
import { BOX, heightOfRows, SET_INDENT, wrapSet, type Box } from '../../state/graph/boxes';
import type { Role } from './emphasis';
import { useTie } from '../controls/use-tie';

const RADIUS = 6;
/** From the top of a row to its baseline. */
const BASELINE = 13.5;

interface LineProps {
  readonly line: GraphLine;
  readonly y: number;
  readonly width: number;
  readonly sign: string;
}

function CodeLine({ line, y, width, sign }: LineProps): ReactNode {
  const tie = useTie(line.sourceLine);
  return (
    <g {...tie}>
      {tie['data-tied'] && (
        <rect className="tied-line" x={1} y={y} width={width - 2} height={BOX.row} />
      )}
      {line.isChanged && (
        <>
          <rect className="changed-line" x={1} y={y} width={width - 2} height={BOX.row} />
          <text className="sign" x={4} y={y + BASELINE}>
            {sign}
          </text>
        </>
      )}
      <text x={BOX.padding + BOX.character} y={y + BASELINE}>
        {tokenize(line.text).map((token) => (
          <tspan key={token.start} className={`syntax-${token.kind}`}>
            {token.text}
          </tspan>
        ))}
      </text>
    </g>
  );
}

interface SetProps {
  readonly title: string;
  readonly members: readonly string[];
  readonly isNew: boolean;
  readonly box: Box;
  readonly y: number;
  readonly rows: number;
}

function FactSet({ title, members, isNew, box, y, rows }: SetProps): ReactNode {
  const top = y + BOX.gap + BASELINE;
  return (
    <g className={`fact-set ${isNew ? 'new' : ''}`}>
      <rect x={3} y={y + 2} width={box.width - 6} height={heightOfRows(rows) - 4} rx={RADIUS - 2} />
      <text className="set-title" x={BOX.padding} y={top}>
        {title}
      </text>
      {wrapSet(members, box.columns).map((row, at) => (
        <text key={at} x={BOX.padding + SET_INDENT * BOX.character} y={top + at * BOX.row}>
          {row}
        </text>
      ))}
    </g>
  );
}

/** At the bottom right, where it hides no arrow head. */
function RoleTag({ role, box }: { readonly role: Role; readonly box: Box }): ReactNode {
  const width = role.length * 6.6 + 12;
  return (
    <g className="role-tag" transform={`translate(${box.width - width + 8} ${box.height - 4})`}>
      <rect width={width} height={16} rx={8} />
      <text x={6} y={12}>
        {role}
      </text>
    </g>
  );
}

interface Props {
  readonly node: GraphNode;
  readonly position: number;
  readonly box: Box;
  readonly corner: Point;
  readonly sign: string;
  readonly isSelected: boolean;
  /** One node of a graph takes the focus from Tab, and the arrow keys lead to the others. */
  readonly isTabStop: boolean;
  readonly part?: Role;
  readonly setTitles?: readonly string[];
  readonly facts?: Facts;
  readonly previous?: Facts;
}

export const NodeBox = memo(function NodeBox(props: Props): ReactNode {
  const { node, box, corner, part, setTitles, facts, previous } = props;
  const { width, height, setRows } = box;
  const linesTop = BOX.title + heightOfRows(setRows[0]);
  const setTops = [BOX.title, linesTop + heightOfRows(box.lines.length)];
  const classes = ['node', node.change, node.isFaint && 'faint', part];
  return (
    <g
      className={classes.filter(Boolean).join(' ')}
      transform={`translate(${corner.x} ${corner.y})`}
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- SVG has no button
      role="button"
      aria-label={[box.title, box.remark, part].filter(Boolean).join(', ')}
      aria-pressed={props.isSelected}
      tabIndex={props.isTabStop ? 0 : -1}
      data-node={props.position}
    >
      <rect className="halo" x={-4} y={-4} width={width + 8} height={height + 8} rx={RADIUS + 4} />
      <rect className="body" width={width} height={height} rx={RADIUS} />
      <text className="title" x={BOX.padding} y={BASELINE + 4}>
        {box.title}
      </text>
      {box.remark && (
        <text className="node-remark" x={width - BOX.padding} y={BASELINE + 4}>
          {box.remark}
        </text>
      )}
      {box.lines.length > 0 && !facts && <path className="rule" d={`M0 ${BOX.title}h${width}`} />}
      {box.lines.map((line, at) => (
        <CodeLine
          key={at}
          line={line}
          y={linesTop + BOX.gap + at * BOX.row}
          width={width}
          sign={props.sign}
        />
      ))}
      {!node.isFaint &&
        facts?.map((members, end) => (
          <FactSet
            key={end}
            title={setTitles?.[end] ?? ''}
            members={members}
            isNew={members.join() !== previous?.[end].join()}
            box={box}
            y={setTops[end]}
            rows={setRows[end]}
          />
        ))}
      <rect className="outline" width={width} height={height} rx={RADIUS} />
      {part && !part.endsWith('dominated') && <RoleTag role={part} box={box} />}
    </g>
  );
});
