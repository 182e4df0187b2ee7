import type { Diagnostic, SourceText } from '../core/support/diagnostic';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { SyntaxFailure } from '../core/syntax/parse/lexer';
import type { MachineModule } from './module';
import { parseContainer } from './syntax/container';
import { verifyMachineFunction } from './verify';

export interface MachineLoadResult {
  /** Absent if there are diagnostics. */
  readonly module?: MachineModule;
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads and verifies a `.mir` file, as `llc` does before it runs anything. */
export function loadMachineModule(source: SourceText): MachineLoadResult {
  let module: MachineModule;
  try {
    if (source.text.length > MAX_TEXT_LENGTH) {
      const message = `this text is larger than ${MAX_TEXT_MEGABYTES} MB, which is irlab's limit`;
      throw new SyntaxFailure(message, 0);
    }
    // A lone carriage return ends a line too, or one comment would swallow the whole file.
    module = parseContainer(source.text.replace(/\r(?!\n)/g, '\n'));
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
    return { diagnostics: [source.diagnostic('error', error.message, error.start, error.end)] };
  }
  const diagnostics = module.functions
    .flatMap((fn) => (fn.is('failsVerification') ? [] : verifyMachineFunction(fn)))
    .map(({ message, sourceOffset }) => source.diagnostic('error', message, sourceOffset));
  return diagnostics.length === 0 ? { module, diagnostics } : { diagnostics };
}
