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

export function legalized(text: string, cpu = 'tahiti', optimize = true, stopAfter?: number) {
  const fn = functionOf(text);
  const options = { triple: 'amdgcn', cpu, features: '', optimize, insertIsArtifact: true };
  const settings = settingsFor(fn, options);
  if ('error' in settings) throw new Error(settings.error);
  return { fn, ...legalize(fn, settings, stopAfter) };
}
