/** The conditions of a reduction, in words. */
import { fenced } from '../../core/support/fenced';
import type { Choice } from '../../link/reduce-fields';

/** Of the conditions that have nothing to fill in. */
export const STATEMENTS = {
  fails: 'The pipeline fails in the same pass, and in the same way',
  miscompiles: 'The pipeline miscompiles it',
  'run-line-fails': 'Its RUN line fails in the same way',
  'stays-defined': 'It gains no undefined behaviour',
};

/** How a condition starts, and the user's own text that ends it. */
export function statementOf(choice: Choice): readonly [words: string, text?: string] {
  switch (choice.kind) {
    case 'contains':
      return [`The ${choice.side} contains`, choice.text];
    case 'matches':
      return choice.checks.trim() === ''
        ? [`The ${choice.side} matches the file’s own lines`]
        : [`The ${choice.side} matches`, choice.checks];
    case 'changes':
      return ['It is changed by', choice.pass];
    case 'rewrites':
      return [`${choice.pass} makes a rewrite${choice.reason && ' that says'}`, choice.reason];
    default:
      return [STATEMENTS[choice.kind]];
  }
}

/** As an item of a list in Markdown. */
export function markdownOf(choice: Choice): string {
  const [words, text] = statementOf(choice);
  return text ? `- ${words}\n\n${fenced('text', text).replace(/^/gm, '  ')}` : `- ${words}.`;
}
