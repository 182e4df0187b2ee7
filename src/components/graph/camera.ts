/** Pan and zoom for one SVG. Until the user moves it, it shows all that it legibly can. */
import { select, type Selection } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import type { Point, Size } from '../../graph/protocol';

const MARGIN = 16;
/** A small graph is enlarged this much, for the back of the room. */
const MAX_FIT = 1.8;

export class Camera {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 5]);
  private readonly selection: Selection<SVGSVGElement, unknown, null, undefined>;
  private readonly observer = new ResizeObserver(() => this.refit());
  private content: Size = { width: 1, height: 1 };
  private extent: Size = this.content;
  private mode: 'legible' | 'whole' | 'moved' = 'legible';
  /** The point to show, if not all can be. Absent for the top. */
  private focus: Point | undefined;

  constructor(
    private readonly svg: SVGSVGElement,
    stage: SVGGElement,
    /** Only the user makes the graph smaller than this. */
    private readonly minScale: number,
  ) {
    this.behaviour.clickDistance(4).on('zoom', (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      stage.setAttribute('transform', event.transform.toString());
      if (event.sourceEvent) this.mode = 'moved';
    });
    this.selection = select(svg).call(this.behaviour).on('dblclick.zoom', null);
    this.observer.observe(svg);
  }

  /** `extent` decides the scale. Graphs that share one are drawn equally large. */
  frame(content: Size, extent: Size): void {
    this.content = content;
    this.extent = extent;
    this.refit();
  }

  /** Shows the whole graph, however small that makes it. */
  fit(): void {
    this.mode = 'whole';
    this.refit();
  }

  zoomBy(factor: number): void {
    this.mode = 'moved';
    this.behaviour.scaleBy(this.selection, factor);
  }

  /** Brings a node into view, unless it is there. */
  reveal(corner: Point, size: Size): void {
    const middle = { x: corner.x + size.width / 2, y: corner.y + size.height / 2 };
    this.focus = middle;
    const isInView = ({ x, y }: Point): boolean => {
      const [left, top] = zoomTransform(this.svg).apply([x, y]);
      return left > 0 && left < this.svg.clientWidth && top > 0 && top < this.svg.clientHeight;
    };
    if (this.mode === 'moved') {
      if (!isInView(middle)) this.behaviour.translateTo(this.selection, middle.x, middle.y);
    } else if (![corner, { x: corner.x + size.width, y: corner.y + size.height }].every(isInView)) {
      this.refit();
    }
  }

  dispose(): void {
    this.observer.disconnect();
    this.selection.on('.zoom', null);
  }

  private refit(): void {
    const { clientWidth: width, clientHeight: height } = this.svg;
    if (this.mode === 'moved' || Math.min(width, height) <= 2 * MARGIN) return;
    const fitting = Math.min(
      (width - 2 * MARGIN) / Math.max(this.extent.width, 1),
      (height - 2 * MARGIN) / Math.max(this.extent.height, 1),
      MAX_FIT,
    );
    const enlargement = this.svg.getBoundingClientRect().width / width;
    const scale = Math.max(fitting, this.mode === 'legible' ? this.minScale / enlargement : 0);
    const focus = this.focus ?? { x: this.content.width / 2, y: 0 };
    const x = offset(width, scale * this.content.width, scale * focus.x);
    const y = offset(height, scale * this.extent.height, scale * focus.y);
    this.behaviour.transform(this.selection, zoomIdentity.translate(x, y).scale(scale));
  }
}

/** Along one axis: centres what fits, and otherwise `focus`, as far as no space is wasted. */
function offset(room: number, length: number, focus: number): number {
  if (length <= room - MARGIN) return (room - length) / 2;
  return Math.max(Math.min(room / 2 - focus, MARGIN), room - length - MARGIN);
}
