import type { Pass } from '../passes/pass';
import type { PluginFile } from './protocol';

/**
 * Runs the files, and gives the passes that they export, for `parsePipeline`. The compiler is
 * loaded only if there is a file. Throws `PluginError`.
 */
export async function loadPlugins(files: readonly PluginFile[] = []): Promise<Pass[]> {
  return files.length === 0 ? [] : (await import('./load')).passesOf(files);
}
