import { present } from '../../core/support/invariant';
import { mark, type PassesOf } from '../../lessons/marking';
import { review } from '../../lessons/review';
import { Mistake } from '../../lessons/format/lesson';
import { runLineCommand } from '../../tools/run-line-command';
import { ToolError } from '../../tools/tool';
import { pipelineOfCommand } from '../shared/command';
import type { ExaminerApi } from './protocol';

const passesOf: PassesOf = ({ source = '', pipeline, flags = '' }) => {
  const runLine = pipeline === undefined ? runLineCommand(source) : undefined;
  try {
    return pipelineOfCommand(runLine ?? { pipeline: pipeline ?? '', flags });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return error.message;
  }
};

export const examiner: ExaminerApi = {
  async mark(step, answer) {
    try {
      return mark(present(step.exercise, 'an exercise'), step.work, answer, passesOf);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      const message = 'The lesson itself has a mistake, so your answer cannot be marked.';
      return { isRight: false, message, evidence: [error.message] };
    }
  },
  review: async (steps) => review(steps, passesOf),
};
