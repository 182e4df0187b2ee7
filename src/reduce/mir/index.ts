/** Machine IR as something to reduce: the table of its deltas, and how it is read and written. */
import { SourceText } from '../../core/support/diagnostic';
import { loadMachineModule } from '../../mir/load';
import type { MachineModule } from '../../mir/module';
import { printMachineModule } from '../../mir/syntax/print';
import { verifyMachineFunction } from '../../mir/verify';
import { pairs, type Language } from '../language';
import { basicBlocks, branches, mergeBlocks } from './blocks';
import { functions, irModule, liveIns, properties, tidyNames } from './container';
import {
  instructionFlags,
  instructions,
  operandsSkip,
  registerDefinitions,
  registerUses,
} from './instructions';

export const MACHINE_IR: Language<MachineModule> = {
  deltas: [
    functions,
    basicBlocks,
    branches,
    mergeBlocks,
    registerUses,
    operandsSkip,
    instructions,
    registerDefinitions,
    instructionFlags,
    liveIns,
    properties,
    irModule,
    pairs(),
    tidyNames,
  ],
  read(text) {
    const { module, diagnostics } = loadMachineModule(new SourceText(text));
    return module ? { subject: module } : { problem: diagnostics[0].message };
  },
  clone: (module) => ({ ...module, functions: module.functions.map((fn) => fn.clone()) }),
  problemWith: (module) => module.functions.flatMap((fn) => verifyMachineFunction(fn))[0]?.message,
  print: (module) => printMachineModule(module, { simplify: true }),
};
