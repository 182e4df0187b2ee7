/** Edits of a pipeline's text, for the pass picker. */

/** The top-level parts: `a<x>,function(b,c)` has two. */
export function splitPipeline(pipeline: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of pipeline) {
    if ('(<'.includes(character)) depth++;
    if (')>'.includes(character)) depth--;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** `simplifycfg<a;b>` is `simplifycfg` with `a` and `b`. */
export function readPart(part: string): { name: string; parameters: string[] } {
  const [, name = part, list = ''] = /^([^<(]*)<([^>]*)>$/.exec(part) ?? [];
  return { name, parameters: list.split(';').filter(Boolean) };
}

export function toggleParameter(part: string, parameter: string): string {
  const { name, parameters } = readPart(part);
  const others = parameters.filter((other) => other !== parameter);
  const toggled = others.length < parameters.length ? others : [...others, parameter];
  return toggled.length === 0 ? name : `${name}<${toggled.join(';')}>`;
}
