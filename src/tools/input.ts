import type { Module } from '../core/ir/module';
import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import type { TargetOverride } from '../core/target/triple';
import { loadModule } from '../core/verify/load';
import { diagnoseBytes, diagnoseEncoding, diagnoseMisreading } from '../paste/foreign';
import { ToolError, type Host } from './tool';

/** The file that takes output and keeps none. */
export const NOWHERE = '/dev/null';

/** What messages call an input. */
export function nameOfInput(path: string): string {
  return path === '-' ? '<stdin>' : path;
}

/** `-` stands for standard input. */
export function readInput(path: string, host: Host): Promise<string> {
  return path === '-' ? host.readStdin() : host.readFile(path);
}

/** Gives the text back. Throws {@link ToolError} if its file has another encoding. */
export function requireUtf8(text: string, path: string): string {
  const diagnosis = diagnoseEncoding(text);
  if (diagnosis) throw new ToolError(`${nameOfInput(path)}: ${diagnosis}`);
  return text;
}

/**
 * Reads and verifies a module. If it is not valid, says why on standard error and gives nothing.
 */
export async function loadInput(
  path: string,
  host: Host,
  target?: TargetOverride,
): Promise<Module | undefined> {
  return loadSource(new SourceText(await readInput(path, host)), path, host, target);
}

/** The same, for a tool that keeps the text to point at its lines. */
export async function loadSource(
  source: SourceText,
  path: string,
  host: Host,
  target?: TargetOverride,
): Promise<Module | undefined> {
  const name = nameOfInput(path);
  const notText = diagnoseBytes(source.text);
  if (notText) {
    host.stderr(`${name}: error: ${notText}\n`);
    return undefined;
  }
  const { module, diagnostics } = loadModule(source, name, target);
  for (const diagnostic of diagnostics) host.stderr(formatDiagnostic(name, source, diagnostic));
  const misreading = module && diagnoseMisreading(source.text);
  if (misreading) host.stderr(`${name}: warning: ${misreading}\n`);
  const advice = !module || misreading ? await adviceOn(source.text) : undefined;
  if (advice && advice !== misreading) host.stderr(`note: ${advice}\n`);
  return module;
}

export async function adviceOn(text: string): Promise<string | undefined> {
  const { repairText } = await import('../paste');
  const { diagnosis, repairs, error } = repairText(text);
  const isMended = repairs.length > 0 && !error;
  return diagnosis ?? (isMended ? "'irlab repair' can make this text load" : undefined);
}

/** `-` stands for standard output. */
export async function writeOutput(path: string, text: string, host: Host): Promise<void> {
  if (path === '-') host.stdout(text);
  else if (path !== NOWHERE) await host.writeFile(path, text);
}
