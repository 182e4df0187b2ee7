import { instance, type Viz } from '@viz-js/viz';
import { dotOfPanels, dotOfShape } from '../../graph/dot';
import { layoutOf, type GraphvizOutput } from '../../graph/layout';
import type { LayoutApi } from './protocol';

let starting: Promise<Viz> | undefined;

export const graphviz: LayoutApi = {
  async layOut(shape) {
    const viz = await (starting ??= instance());
    const json = viz.renderString(dotOfShape(shape), { format: 'json0' });
    return layoutOf(shape, JSON.parse(json) as GraphvizOutput);
  },
  dot: dotOfPanels,
};
