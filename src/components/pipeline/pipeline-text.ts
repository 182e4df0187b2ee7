/** Edits of a pipeline's text, for the pass picker. */
import { outermostParts } from '../../pipeline/syntax';

/** The top-level parts: `a<x>,function(b,c)` has two. */
export function splitPipeline(pipeline: string): string[] {
  return outermostParts(pipeline)
    .map((part) => part.trim())
    .filter(Boolean);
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
