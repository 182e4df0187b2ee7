/** Saves what is drawn as a file that needs nothing else: it has its own colours and font. */
import { base64 } from '@scure/base';
import fontAddress from '@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?url';
import type { Size } from '../../graph/protocol';
import { download } from '../../state/files';
import { dotOf, type Scene } from '../../state/graph/scene';
import { BOX } from '../../state/graph/boxes';
import type { FlowState } from './emphasis';

export type Format = 'svg' | 'png' | 'dot';

/** A scene as it is on the screen. */
export interface Shown {
  readonly scene: Scene;
  /** One for each drawing. */
  readonly titles: readonly string[];
  readonly state?: FlowState;
  /** Holds the canvases. */
  readonly container: HTMLElement;
}

const MARGIN = 32;
const TITLE_HEIGHT = 32;
const PNG_SCALE = 2;
/** Browsers refuse larger canvases. */
const MAX_PNG_SIDE = 16_000;
const MAX_PNG_PIXELS = 16_000_000;

const PAINT = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-dasharray'];
const TYPE = ['font-size', 'font-weight', 'text-anchor', 'paint-order', 'stroke-linejoin'];

function svgElement(name: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/** A copy in which what the style sheet says is written out, and what only a page needs is gone. */
function standaloneCopy(stage: Element): Element {
  const copy = stage.cloneNode(true) as Element;
  const originals = stage.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, at) => {
    const isForPage = (name: string): boolean => /^(class|role|tabindex|aria-|data-)/.test(name);
    for (const name of element.getAttributeNames().filter(isForPage)) element.removeAttribute(name);
    if (element.tagName === 'g') return;
    const style = getComputedStyle(originals[at]);
    const names = element.tagName === 'text' ? [...PAINT, ...TYPE] : PAINT;
    for (const name of element.tagName === 'tspan' ? ['fill'] : names) {
      element.setAttribute(name, style.getPropertyValue(name));
    }
  });
  return copy;
}

async function fontRule(): Promise<string> {
  const bytes = new Uint8Array(await (await fetch(fontAddress)).arrayBuffer());
  const source = `url(data:font/woff2;base64,${base64.encode(bytes)})`;
  return `@font-face { font-family: "JetBrains Mono"; font-weight: 100 800; src: ${source} }`;
}

async function svgOf({ scene, titles, container }: Shown): Promise<Size & { text: string }> {
  const { color, backgroundColor } = getComputedStyle(container);
  const root = svgElement('svg', { 'font-family': '"JetBrains Mono", monospace' });
  const style = svgElement('style', {});
  root.append(style, svgElement('rect', { width: '100%', height: '100%', fill: backgroundColor }));

  let [width, height] = [MARGIN, 0];
  scene.drawings.forEach(({ layout, side }, at) => {
    const title = svgElement('text', { x: width, y: MARGIN, fill: color, 'font-size': 13 });
    title.textContent = titles[at];
    root.append(title);
    const stage = container.querySelector(`.stage.${side}`);
    const copy = stage && root.appendChild(standaloneCopy(stage));
    copy?.setAttribute('transform', `translate(${width} ${MARGIN + TITLE_HEIGHT})`);
    width += Math.ceil(Math.max(layout.width, titles[at].length * BOX.character)) + MARGIN;
    height = Math.max(height, Math.ceil(layout.height) + TITLE_HEIGHT + 2 * MARGIN);
  });
  for (const [name, value] of Object.entries({
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
  })) {
    root.setAttribute(name, String(value));
  }
  const spacing = 'text { white-space: pre; font-variant-ligatures: none }';
  style.textContent = `${await fontRule()} ${spacing}`;
  return { width, height, text: new XMLSerializer().serializeToString(root) };
}

async function pngOf(shown: Shown): Promise<Blob> {
  const { width, height, text } = await svgOf(shown);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const scale = Math.min(
    PNG_SCALE,
    MAX_PNG_SIDE / Math.max(width, height),
    Math.sqrt(MAX_PNG_PIXELS / (width * height)),
  );
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveAs(format: Format, shown: Shown): Promise<void> {
  const { scene, titles, state } = shown;
  const subject = scene.subject
    .replace(/[^\w.]+/g, ' ')
    .trim()
    .replaceAll(' ', '-')
    .slice(0, 60);
  const name = `${subject}-${scene.kind}.${format}`;
  if (format === 'svg') return download(name, (await svgOf(shown)).text, 'image/svg+xml');
  if (format === 'png') return download(name, await pngOf(shown), 'image/png');
  const sets = state && { titles: state.flow.titles, facts: state.facts };
  const panels = scene.drawings.map(({ graph }, at) => {
    return { title: titles[at], graph, showsLines: scene.showsLines, sets };
  });
  download(name, await dotOf(panels), 'text/vnd.graphviz');
}
