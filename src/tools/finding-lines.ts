/** A verdict as the tools print it. */
import { exampleIn, type Finding, type Side } from '../check/verdict';

export function linesOf({ name, verdict, step, blame }: Finding): string[] {
  const lines = [`${name}: ${verdict.kind}: ${verdict.detail}`];
  if (step && verdict.kind !== 'proved') lines.push(`in step ${step.number}, ${step.text}`);
  if (blame) lines.push(`at rewrite ${blame.number} of ${blame.total}: ${blame.sentence}`);
  const example = exampleIn(verdict);
  if (!example) return lines;
  const { args, memory, source, target } = example;
  const facts = [...args, ...memory].map((fact) => `${fact.name} = ${fact.text}`);
  return [...lines, ...facts, ...labelled('source:', source), ...labelled('target:', target)];
}

function labelled(label: string, { story }: Side): string[] {
  return story.map((line, index) => `${index === 0 ? label : ' '.repeat(label.length)} ${line}`);
}
