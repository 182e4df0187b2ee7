/** Puts a module together from the last dump of each of its parts. */
import type { State } from '../recording';
import { ABOVE, BELOW, textOfParts, type TextSnapshot } from './dump-text';

export function inModuleOrder(state: State<TextSnapshot>): TextSnapshot[] {
  const place = ({ name }: TextSnapshot): number => Number(name === BELOW) - Number(name === ABOVE);
  return [...state.values()].sort((a, b) => place(a) - place(b));
}

/** A function with the lines around its body. */
function fullTextOf({ head, text }: TextSnapshot): string {
  return head === undefined ? text : `${head}\n${text}\n}`;
}

/**
 * Each dump numbers metadata and attribute groups anew, so no metadata is defined. A group is kept
 * if its dump defined it, or if it is a function's own, which a comment spells out.
 */
export function assemble(state: State<TextSnapshot>): string {
  const groups = new Map<string, number>();
  const parts = inModuleOrder(state).filter(({ name }) => name !== BELOW);
  const texts = parts.map((part) => {
    const text = fullTextOf(part);
    const own = /^; Function Attrs: (.*)/.exec(text)?.[1];
    return text.replace(/^(define |declare )?.*/gm, (line, isHeader?: string) =>
      line.replace(/"[^"]*"| (#\d+)/g, (found, reference?: string) => {
        if (reference === undefined) return found;
        const body = part.definitionOf?.(reference) ?? (isHeader && own && `{ ${own} }`);
        if (!body) return '';
        if (!groups.has(body)) groups.set(body, groups.size);
        return ` #${groups.get(body)}`;
      }),
    );
  });
  const definitions = Array.from(groups, ([body, number]) => `attributes #${number} = ${body}`);
  return textOfParts([...texts, definitions.join('\n')]);
}
