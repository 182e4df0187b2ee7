import { SourceText } from '../../../src/core/support/diagnostic';
import { settingsFor } from '../../../src/mir/amdgcn';
import { legalize } from '../../../src/mir/legalize';
import { loadMachineModule } from '../../../src/mir/load';

/** A file with one function, `f`, whose first block holds these lines. */
export function fileOf(lines: readonly string[]) {
  const body = lines.map((line) => `${line.startsWith('bb.') ? '  ' : '    '}${line}\n`);
  return `---\nname: f\nbody: |\n  bb.0:\n${body.join('')}...\n`;
}

export function functionOf(text: string) {
  const { module, diagnostics } = loadMachineModule(new SourceText(text));
  if (!module) throw new Error(`line ${diagnostics[0].line}: ${diagnostics[0].message}\n${text}`);
  return module.functions[0];
}

/** Those with a suffix run under `amdhsa`, where accesses may be misaligned. */
export const CPUS =
  'tahiti hawaii fiji gfx900 gfx90a gfx942:hsa gfx1010:hsa gfx1100 gfx1100:hsa'.split(' ');

export function legalized(text: string, target = 'tahiti', optimize = true, stopAfter?: number) {
  const fn = functionOf(text);
  const [cpu, hasRuntime] = target.split(':');
  const triple = hasRuntime ? 'amdgcn-amd-amdhsa' : 'amdgcn';
  const options = { triple, cpu, features: '', optimize, insertIsArtifact: true };
  const settings = settingsFor(fn, options);
  if ('error' in settings) throw new Error(settings.error);
  return { fn, ...legalize(fn, settings, stopAfter) };
}
