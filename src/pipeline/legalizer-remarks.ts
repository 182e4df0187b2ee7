/** The legalizer's steps in the form that passes give theirs. */
import type { LegalizerStep } from '../mir/legalize/journal';
import type { Phrase, Remark } from './remarks';

const EDIT_KINDS = {
  insert: 'inserted',
  change: 'changed',
  move: 'moved',
  erase: 'erased',
} as const;

/** `base` is added to the id of each instruction. */
export function remarksOfStep(step: LegalizerStep, functionId: number, base: number): Remark[] {
  // The first opcode in a reason is that of the instruction that the step is about.
  const [, lead = step.reason, opcode = '', rest = ''] =
    /^(.*?)(G_\w+)(.*)/.exec(step.reason) ?? [];
  const words: Phrase[] = [
    { text: lead },
    { text: opcode, valueId: base + step.subject },
    { text: rest },
  ];
  const phrases = words.filter(({ text }) => text !== '');
  const edits = step.edits.map(({ kind, id }) => ({ kind: EDIT_KINDS[kind], valueId: base + id }));
  const remarks: Remark[] = [{ kind: 'rewrite', functionId, phrases, edits }];
  if (step.note) {
    remarks.push({ kind: 'note', functionId, phrases: [{ text: step.note }], edits: [] });
  }
  return remarks;
}
