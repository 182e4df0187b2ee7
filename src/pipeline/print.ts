/** What LLVM calls pipelines and passes in its reports. Scripts search for these texts. */
import { textOfBytes } from '../core/support/bytes';
import type { Pass } from '../passes/pass';
import type { Unit } from './invocation';
import { isUnprinted } from '../passes/inspection/housekeeping';
import { fullText } from './parameters';
import type { PipelineNode } from './tree';

/** With every adaptor and parameter spelt out, as `-print-pipeline-passes` has it. */
export function pipelineText(nodes: readonly PipelineNode[]): string {
  const texts = nodes.flatMap((node) => {
    if (node.kind === 'step') return isUnprinted(node.pass) ? [] : fullText(node);
    const inner = node.kind === 'adaptor' && pipelineText(node.children);
    return inner ? `${node.head}(${inner})` : [];
  });
  return texts.join();
}

/** What follows "on" in a dump's title, or in a line of `-opt-bisect-limit`. */
export function unitText(unit: Unit): string {
  if (unit.kind === 'module') return '[module]';
  if (unit.kind === 'scc')
    return `(${unit.functions.map(({ name }) => textOfBytes(name)).join(', ')})`;
  const name = textOfBytes(unit.fn.name);
  if (unit.kind === 'function') return name;
  const header = unit.loop.header.name;
  return `loop %${header === '' ? '<unnamed loop>' : textOfBytes(header)} in function ${name}`;
}

const ACRONYM = /^([ab]?dce|cse|dse|gvn|lcssa|licm|(ip)?sccp|sroa)$/;

/** Dumps and timings name a pass by its class: `EarlyCSEPass`. */
export function classNameOf({ name, className }: Pass): string {
  const words = name.split('-').map((word) => {
    return ACRONYM.test(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
  });
  return className ?? `${words.join('')}Pass`;
}
