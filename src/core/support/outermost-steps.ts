/** The parts of a pipeline's text that no brackets enclose: `a<x>,function(b,c)` has two. */
export function outermostSteps(pipeline: string): string[] {
  const steps = [''];
  let depth = 0;
  for (const character of pipeline) {
    if ('(<'.includes(character)) depth++;
    if (')>'.includes(character)) depth--;
    if (character === ',' && depth === 0) steps.push('');
    else steps[steps.length - 1] += character;
  }
  return steps;
}
