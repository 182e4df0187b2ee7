/** For Machine IR, the pipeline is `llc`'s `-run-pass`. */
import type { MachineModule } from '../../mir/module';
import { llcJobOfFlags, type LlcJob } from '../../tools/llc-options';
import type { Command } from '../engine/protocol';
import { flagWords } from './command';

/** A pipeline of IR passes is left over from other work, and so are its flags. */
export function machineCommandOf({ pipeline, flags }: Command): Command {
  if (pipeline === 'legalizer' || pipeline === 'none') return { pipeline, flags };
  return { pipeline: 'legalizer', flags: pipeline === '' ? flags : '' };
}

/** Throws `ToolError` if the flags make no sense. */
export function machineJobOf({ pipeline, flags }: Command, module?: MachineModule): LlcJob {
  return llcJobOfFlags(pipeline, flagWords(flags), module);
}
