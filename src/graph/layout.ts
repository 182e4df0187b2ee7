/** Reads positions from Graphviz's `json0` output. Nothing but numbers is taken from it. */
import type { EdgeLayout, Layout, Point, Shape } from './protocol';

/** Each position is text such as `27,18`, with y going up. */
export interface GraphvizOutput {
  readonly bb: string;
  /** The clusters, which have a bounding box, and the nodes, which have a centre. */
  readonly objects?: readonly { name: string; bb?: string; pos?: string }[];
  readonly edges?: readonly { id: string; pos?: string; lp?: string }[];
}

function numbersIn(text: string): number[] {
  return text.split(',').map(Number);
}

export function layoutOf(shape: Shape, output: GraphvizOutput): Layout {
  const [, , width, height] = numbersIn(output.bb);
  const pointOf = (text: string): Point => {
    const [x, y] = numbersIn(text).slice(-2);
    return { x, y: height - y };
  };
  const objects = new Map(output.objects?.map((object) => [object.name, object]));
  const routes = new Map(output.edges?.map((edge) => [edge.id, edge]));

  const corners = shape.nodes.map((size, at) => {
    const centre = pointOf(objects.get(`n${at}`)?.pos ?? '0,0');
    return { x: centre.x - size.width / 2, y: centre.y - size.height / 2 };
  });
  const groups = shape.groups.map((_, at) => {
    const box = objects.get(`cluster_n${at}`)?.bb;
    if (box === undefined) return undefined;
    const [left, bottom, right, top] = numbersIn(box);
    return { x: left, y: height - top, width: right - left, height: top - bottom };
  });
  const edges = shape.edges.map((_, at): EdgeLayout | undefined => {
    const { pos, lp } = routes.get(`ne${at}`) ?? {};
    if (pos === undefined) return undefined;
    // The tip comes first: `e,x,y` for one at the end of the curve, or `s,x,y` at its start.
    const [tip, ...curve] = pos.split(' ').map(pointOf);
    const base = curve[pos.startsWith('s') ? 0 : curve.length - 1];
    return { curve, arrow: { base, tip }, label: lp === undefined ? undefined : pointOf(lp) };
  });
  return { width, height, corners, edges, groups };
}
