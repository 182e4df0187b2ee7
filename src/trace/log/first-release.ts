/**
 * A link into a log that has a `step` and no `invocation` counts the steps as irlab 0.1 did: each
 * dump whose text differed from the last, if only in its numbers, and in a short log the others too.
 * This must give the same answers for good.
 */
import { isDump, type Banner } from '../../paste/dumps';
import { FUNCTION_END, FUNCTION_START } from './dump-text';

const MAX_DUMPS_WITH_IDLE_STEPS = 200;

/** The text of each function, and of what stands above and below them in a whole module. */
function textsOf(dump: string, isWhole: boolean): Map<string, string> {
  const texts = new Map<string, string>();
  const [above, below]: string[][] = [[], []];
  let open: { name: string; lines: string[] } | undefined;
  for (const line of `${dump.trim()}\n`.split('\n')) {
    const outside = texts.size === 0 ? above : below;
    const name = FUNCTION_START.exec(line)?.slice(1).join('');
    if (name !== undefined) {
      const comment = outside.at(-1)?.startsWith('; Function Attrs') ? outside.splice(-1) : [];
      open = { name: `@${name}`, lines: comment };
    }
    (open?.lines ?? outside).push(line);
    if (!open || !FUNCTION_END.test(line)) continue;
    texts.set(open.name, open.lines.join('\n'));
    open = undefined;
  }
  if (open) texts.set(open.name, open.lines.join('\n'));
  for (const [name, lines] of isWhole ? Object.entries({ above, below }) : []) {
    texts.set(
      name,
      lines
        .join('\n')
        .replace(/\n{3,}/g, '\n\n')
        .trim(),
    );
  }
  return texts;
}

/** The number of the banner of each step. */
export function bannersOfSteps(banners: readonly Banner[]): number[] {
  const dumps = banners.filter(isDump);
  const steps: number[] = [];
  let latest = new Map<string, string>();
  let hasSeenModule = false;
  for (const { number, when, text: dump } of dumps) {
    const isWhole = /^(; ModuleID|source_filename) =/m.test(dump.trim());
    const texts = textsOf(dump, isWhole);
    const unseen = hasSeenModule ? [] : [...texts].filter(([name]) => !latest.has(name));
    for (const [name, text] of unseen) latest.set(name, text);
    const differs =
      [...texts].some(([name, text]) => latest.get(name) !== text) ||
      (isWhole && latest.size !== texts.size);
    const isShownIdle = when === 'after' && dumps.length <= MAX_DUMPS_WITH_IDLE_STEPS;
    if (differs || (isShownIdle && unseen.length < texts.size)) steps.push(number);
    if (isWhole) latest = new Map();
    for (const [name, text] of texts) latest.set(name, text);
    hasSeenModule ||= isWhole;
  }
  return steps;
}
