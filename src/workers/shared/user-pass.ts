/**
 * The user's pass, as a worker sees it. Only a worker in the sandbox has one, and for all its life.
 */
import type { Pass } from '../../passes/pass';
import { PluginError, type PluginFile } from '../../plugin/protocol';

interface UserPass {
  readonly passes: readonly Pass[];
  /** Why the file gave no passes. */
  readonly error?: PluginError;
}

let held: UserPass = { passes: [] };

export function holdUserPass(file: PluginFile, load: (files: PluginFile[]) => Pass[]): void {
  try {
    held = { passes: load([file]) };
  } catch (error) {
    if (!(error instanceof PluginError)) throw error;
    held = { passes: [], error };
  }
}

export function userPass(): UserPass {
  return held;
}
