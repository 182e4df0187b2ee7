/** The blocks of a function that is known only as text. */
import { NAME } from '../../paste/recognize';

export interface TextBlock {
  /** Without its `%`. Empty for an entry block that has none. */
  readonly label: string;
  readonly text: string;
}

const LABEL = new RegExp(String.raw`^(${NAME}):`);
const TARGET = new RegExp(String.raw`label %(${NAME})`, 'g');

/** Whatever is neither a label nor indented is left out: headers, comments and blank lines. */
export function blocksIn(text: string): TextBlock[] {
  const blocks: { label: string; lines: string[] }[] = [];
  for (const line of text.split('\n')) {
    const label = LABEL.exec(line)?.[1];
    if (label !== undefined) blocks.push({ label, lines: [line] });
    else if (/^ {2,}\S/.test(line)) {
      if (blocks.length === 0) blocks.push({ label: '', lines: [] });
      blocks[blocks.length - 1].lines.push(line);
    }
  }
  return blocks.map(({ label, lines }) => ({ label, text: lines.join('\n') }));
}

export function textOfBlocks(blocks: readonly TextBlock[]): string {
  return blocks.map(({ text }) => text).join('\n\n');
}

export function successorsOf({ text }: TextBlock): string[] {
  return Array.from(text.matchAll(TARGET), ([, label]) => label);
}

/** Equal for two lists with the same blocks, in any order, once `mask` has been over their texts. */
export function keyOfBlocks(blocks: readonly TextBlock[], mask: (text: string) => string): string {
  return blocks
    .map(({ text }) => mask(text))
    .sort()
    .join('\n');
}

/** How many blocks a depth-first search comes back to while it is still below them. */
export function loopCount(blocks: readonly TextBlock[]): number {
  const successors = new Map(blocks.map((block) => [block.label, successorsOf(block)]));
  const [seen, onPath, headers] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const path: string[] = [];
  const enter = (label: string): void => {
    for (const set of [seen, onPath]) set.add(label);
    path.push(label);
  };
  if (blocks.length > 0) enter(blocks[0].label);
  while (path.length > 0) {
    const label = path[path.length - 1];
    const next = successors.get(label)?.pop();
    if (next === undefined) onPath.delete(path.pop() ?? label);
    else if (onPath.has(next)) headers.add(next);
    else if (!seen.has(next)) enter(next);
  }
  return headers.size;
}
