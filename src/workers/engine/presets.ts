/** What the page is told of `default<O2>` and its kin. */
import { PASSES } from '../../passes';
import type { Level } from '../../passes/pass';
import { presetOf } from '../../pipeline/presets';
import { nameIn, passesIn, type Element } from '../../pipeline/syntax';
import type { PresetInfo } from './protocol';

const SUMMARIES: Readonly<Record<Level, string>> = {
  O2: 'The usual pipeline for fast code',
  O1: 'Fewer passes, for a quicker build',
  O3: 'Also copies loops and inlines more, for speed',
  Os: 'Like O2, but keeps the code small',
  Oz: 'The smallest code',
  O0: 'No optimization',
};

/** A line for each pass. */
function indented(elements: readonly Element[], indent: string): string {
  const lines = elements.map(({ head, children }) =>
    children
      ? `${indent}${head}(\n${indented(children, `${indent}  `)}\n${indent})`
      : indent + head,
  );
  return lines.join(',\n');
}

export function describePresets(): PresetInfo[] {
  return (Object.entries(SUMMARIES) as [Level, string][]).map(([level, summary]) => {
    const elements = presetOf(level);
    const names = new Set(passesIn(elements).map(({ head }) => nameIn(head)));
    const passes = PASSES.filter(({ name }) => names.has(name));
    const tuned = passes.filter(({ options = {} }) =>
      Object.values(options).some(({ byLevel }) => byLevel?.[level] !== undefined),
    );
    const list = tuned.map(({ name }) => name).join(' and ');
    return {
      name: `default<${level}>`,
      summary,
      expanded: indented(elements, ''),
      passes: passes.flatMap(({ name, isRequired }) => (isRequired ? [] : name)).sort(),
      caveat: list && `As in opt, no parameter can give ${list} the settings of -${level}.`,
    };
  });
}
