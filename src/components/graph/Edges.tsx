import { memo, type ReactNode } from 'react';
import type { EdgeLayout, GraphEdge, Point } from '../../graph/protocol';
import type { Drawing } from '../../state/graph/scene';

function pointsOf(points: readonly Point[]): string {
  return points.map(({ x, y }) => `${x},${y}`).join(' ');
}

function arrowHead({ base, tip }: EdgeLayout['arrow']): Point[] {
  const across = { x: (tip.y - base.y) * 0.4, y: (base.x - tip.x) * 0.4 };
  const corner = (side: number): Point => ({
    x: base.x + side * across.x,
    y: base.y + side * across.y,
  });
  return [tip, corner(1), corner(-1)];
}

interface EdgeProps {
  readonly edge: GraphEdge;
  readonly layout: EdgeLayout;
  readonly isNear: boolean;
}

function Edge({ edge, layout, isNear }: EdgeProps): ReactNode {
  const { curve, arrow, label } = layout;
  return (
    <g className={['edge', edge.kind, edge.change, isNear && 'near'].filter(Boolean).join(' ')}>
      <path d={`M${pointsOf(curve.slice(0, 1))} C${pointsOf(curve.slice(1))}`} />
      <polygon points={pointsOf(arrowHead(arrow))} />
      {label && (
        <text x={label.x} y={label.y + 4}>
          {edge.label}
        </text>
      )}
    </g>
  );
}

/** What lies behind the nodes: the boxes of groups, and the edges. */
export const Edges = memo(function Edges(props: {
  readonly drawing: Drawing;
  readonly selected: number;
}): ReactNode {
  const { graph, layout } = props.drawing;
  return (
    <g aria-hidden>
      {layout.groups.map(
        (box, at) =>
          box && (
            <g key={at} className="group">
              <rect {...box} rx={10} />
              <text x={box.x + 8} y={box.y + 16}>
                {graph.groups[at].label}
              </text>
            </g>
          ),
      )}
      {graph.edges.map((edge, at) => {
        const route = layout.edges[at];
        const isNear = edge.from === props.selected || edge.to === props.selected;
        return route && <Edge key={at} edge={edge} layout={route} isNear={isNear} />;
      })}
    </g>
  );
});
