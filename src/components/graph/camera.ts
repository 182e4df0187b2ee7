/** Pan and zoom for one SVG. It keeps the whole graph in view until the user moves it. */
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
  private isMoved = false;

  constructor(
    private readonly svg: SVGSVGElement,
    stage: SVGGElement,
  ) {
    this.behaviour.clickDistance(4).on('zoom', (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      stage.setAttribute('transform', event.transform.toString());
      if (event.sourceEvent) this.isMoved = true;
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

  fit(): void {
    this.isMoved = false;
    const { clientWidth: width, clientHeight: height } = this.svg;
    if (Math.min(width, height) <= 2 * MARGIN) return;
    const scale = Math.min(
      (width - 2 * MARGIN) / Math.max(this.extent.width, 1),
      (height - 2 * MARGIN) / Math.max(this.extent.height, 1),
      MAX_FIT,
    );
    const x = (width - scale * this.content.width) / 2;
    const y = (height - scale * this.extent.height) / 2;
    this.behaviour.transform(this.selection, zoomIdentity.translate(x, y).scale(scale));
  }

  zoomBy(factor: number): void {
    this.isMoved = true;
    this.behaviour.scaleBy(this.selection, factor);
  }

  /** Brings a node to the middle, unless its own middle is in view. */
  reveal(corner: Point, size: Size): void {
    const middle: [number, number] = [corner.x + size.width / 2, corner.y + size.height / 2];
    const [x, y] = zoomTransform(this.svg).apply(middle);
    const { clientWidth: width, clientHeight: height } = this.svg;
    const isInView = x > 0 && x < width && y > 0 && y < height;
    if (this.isMoved && !isInView) this.behaviour.translateTo(this.selection, ...middle);
  }

  dispose(): void {
    this.observer.disconnect();
    this.selection.on('.zoom', null);
  }

  private refit(): void {
    if (!this.isMoved) this.fit();
  }
}
