import './drawing.css';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { Size } from '../../graph/protocol';
import { BOX } from '../../state/graph/boxes';
import type { Drawing } from '../../state/graph/scene';
import { Button } from '../controls/Button';
import { Camera } from './camera';
import { Edges } from './Edges';
import type { FlowState, Role } from './emphasis';
import { NodeBox } from './NodeBox';

const ZOOM_STEP = 1.35;
/** The pixels of type that a graph opens with. Data flow is read, and other graphs are looked over. */
const MIN_TYPE = { flow: 11, other: 10 };
const MOVES: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
};

interface Props {
  readonly title: string;
  /** What kind of graph it is. */
  readonly label: string;
  readonly drawing: Drawing;
  /** The size that must fit: that of the largest graph beside it. */
  readonly extent: Size;
  /** The position of the selected node, or -1. */
  readonly selected: number;
  readonly onSelect: (position: number | undefined) => void;
  readonly roles: ReadonlyMap<number, Role>;
  readonly state?: FlowState;
}

function positionAt(target: EventTarget): number | undefined {
  const node = target instanceof Element ? target.closest<SVGElement>('[data-node]') : null;
  return node ? Number(node.dataset.node) : undefined;
}

/** One graph, which can be panned and zoomed. */
export function Canvas(props: Props): ReactNode {
  const { title, label, drawing, extent, selected, onSelect, roles, state } = props;
  const { graph, boxes, layout, side } = drawing;
  const svg = useRef<SVGSVGElement>(null);
  const stage = useRef<SVGGElement>(null);
  const camera = useRef<Camera>(undefined);
  const minScale = (state ? MIN_TYPE.flow : MIN_TYPE.other) / BOX.type;
  useLayoutEffect(() => {
    if (!svg.current || !stage.current) return undefined;
    camera.current = new Camera(svg.current, stage.current, minScale);
    return () => camera.current?.dispose();
  }, [minScale]);
  useLayoutEffect(() => camera.current?.frame(layout, extent), [layout, extent, minScale]);

  const visited = state?.last?.node ?? state?.worklist[0] ?? -1;
  useEffect(() => {
    if (selected >= 0) camera.current?.reveal(layout.corners[selected], boxes[selected]);
  }, [selected, layout, boxes]);
  useEffect(() => {
    if (visited >= 0) camera.current?.reveal(layout.corners[visited], boxes[visited]);
  }, [visited, layout, boxes]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const focused = positionAt(event.target);
    if (focused === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in MOVES) {
      const next = Math.min(Math.max(focused + MOVES[key], 0), boxes.length - 1);
      svg.current?.querySelector<SVGElement>(`[data-node="${next}"]`)?.focus();
      onSelect(next);
    } else if (key === 'Enter' || key === ' ') onSelect(focused === selected ? undefined : focused);
    else if (key === '+' || key === '=') camera.current?.zoomBy(ZOOM_STEP);
    else if (key === '-') camera.current?.zoomBy(1 / ZOOM_STEP);
    else if (key === '0') camera.current?.fit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div className="canvas">
      <div className="canvas-title">
        <h3>{title}</h3>
        <Button
          label="Zoom in"
          icon={ZoomIn}
          showLabel="never"
          onClick={() => camera.current?.zoomBy(ZOOM_STEP)}
        />
        <Button
          label="Zoom out"
          icon={ZoomOut}
          showLabel="never"
          onClick={() => camera.current?.zoomBy(1 / ZOOM_STEP)}
        />
        <Button
          label="Fit"
          icon={Maximize}
          showLabel="never"
          onClick={() => camera.current?.fit()}
        />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- for its nodes */}
      <svg
        ref={svg}
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it must be an SVG
        role="group"
        aria-label={`${label}: ${title}`}
        onClick={({ target }) => onSelect(positionAt(target))}
        onKeyDown={onKeyDown}
      >
        <g ref={stage} className={`stage ${side}`}>
          <Edges drawing={drawing} selected={selected} />
          {graph.nodes.map((node, at) => (
            <NodeBox
              key={at}
              node={node}
              position={at}
              box={boxes[at]}
              corner={layout.corners[at]}
              sign={side === 'before' ? '−' : '+'}
              isSelected={at === selected}
              isTabStop={at === Math.max(selected, 0)}
              part={roles.get(at)}
              setTitles={state?.flow.titles}
              facts={state?.facts[at]}
              previous={state?.previous[at]}
            />
          ))}
        </g>
      </svg>
      {graph.nodes.length === 0 && <p className="empty-state">The function has no body here.</p>}
    </div>
  );
}
