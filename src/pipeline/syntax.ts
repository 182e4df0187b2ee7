/** The text of `-passes=` as a tree. It knows no pass, so the page may import it. */

/** A pass, or an adaptor such as `function(...)` with what is inside it. */
export interface Element {
  /** The name with its parameters: `simplifycfg<no-keep-loops>`. */
  readonly head: string;
  readonly children?: readonly Element[];
}

export class MalformedPipeline extends Error {}

const HEAD = /\s*([^\s,()<>]*(?:<[^>]*>)*)\s*/y;
const MAX_DEPTH = 50;

/** Throws {@link MalformedPipeline}. */
export function parseElements(text: string): Element[] {
  if (text.trim() === '') return [];
  const open: { head: string; children: Element[] }[] = [{ head: '', children: [] }];
  for (let at = 0; ; at++) {
    HEAD.lastIndex = at;
    const [whole = '', head = ''] = HEAD.exec(text) ?? [];
    at += whole.length;
    if (text[at] === '<') throw new MalformedPipeline(`the '<' after '${head}' has no closing '>'`);
    if (nameIn(head) === '') {
      throw new MalformedPipeline(`expected the name of a pass at character ${at + 1}`);
    }
    const siblings = open[open.length - 1].children;
    if (text[at] === '(') {
      if (open.push({ head, children: [] }) > MAX_DEPTH) {
        throw new MalformedPipeline(`a pipeline nests at most ${MAX_DEPTH} deep`);
      }
      siblings.push(open[open.length - 1]);
      continue;
    }
    siblings.push({ head });
    for (; /[\s)]/.test(text[at] ?? ''); at++) {
      if (text[at] === ')') open.pop();
      if (open.length === 0) throw new MalformedPipeline("there is a ')' too many");
    }
    if (at === text.length) break;
    if (text[at] !== ',') throw new MalformedPipeline(`expected ',' after '${nameIn(head)}'`);
  }
  if (open.length > 1) throw new MalformedPipeline(`'${open.at(-1)?.head}(' has no closing ')'`);
  return open[0].children;
}

/** The head without its parameters. */
export function nameIn(head: string): string {
  return head.replace(/<.*/s, '');
}

export function textOfElements(elements: readonly Element[]): string {
  return elements
    .map(({ head, children }) => (children ? `${head}(${textOfElements(children)})` : head))
    .join();
}

export function passesIn(elements: readonly Element[]): Element[] {
  return elements.flatMap((element) => (element.children ? passesIn(element.children) : element));
}

/** Only the passes that `isKept` wants, and the adaptors that still hold some. */
export function keepPasses(
  elements: readonly Element[],
  isKept: (pass: Element) => boolean,
): Element[] {
  return elements.flatMap((element) => {
    if (!element.children) return isKept(element) ? element : [];
    const children = keepPasses(element.children, isKept);
    return children.length > 0 ? { ...element, children } : [];
  });
}

/** The parts of a text that no brackets enclose, even if it is half typed: `a<x>,f(b,c)` has two. */
export function outermostParts(pipeline: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of pipeline) {
    if ('(<'.includes(character)) depth++;
    if (')>'.includes(character)) depth--;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts;
}
