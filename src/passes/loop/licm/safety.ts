/** Whether an instruction may run before the loop, where the loop might not have run it. */
import { MustExecute } from '../../../core/analysis/must-execute';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import type { Instruction } from '../../../core/ir/instruction';
import { why } from '../../reason';
import type { Site } from './site';

export function mustExecuteIn({ loop, forest, cx }: Site): MustExecute {
  return new MustExecute(loop, forest, (block, endless) =>
    cx.note(
      why`opt takes ${block} to be sure to run, and may move more out of its loop. irlab does not,
        because the loop at ${endless} is allowed never to end`,
    ),
  );
}

/** Whether running it in the preheader does no harm that the loop would not have done. */
export function mayRunEarly(inst: Instruction, site: Site, mustExecute: MustExecute): boolean {
  const isHarmless = isSafeToSpeculate(inst, site.preheader.terminator);
  return (site.cx.options.speculate && isHarmless) || mustExecute.isSureToRun(inst);
}
