/** Keeps account of the passes that irlab does not have, and that might have changed the result. */
import type { Module } from '../core/ir/module';
import type { Call } from './invocation';

export class Omissions {
  private readonly names = new Set<string>();

  /** To be told of each invocation, while the module is as that one would have found it. */
  note({ pass, unit, skipped }: Call, module: Module): void {
    if (skipped !== 'omitted' || this.names.has(pass.name)) return;
    const functions =
      'fn' in unit ? [unit.fn] : unit.kind === 'scc' ? unit.functions : module.definitions;
    if (functions.some((fn) => pass.omission?.mayMatter(fn))) this.names.add(pass.name);
  }

  get passes(): string[] {
    return [...this.names];
  }
}

/** Nothing if there are none. */
export function omissionsWarning(passes: readonly string[]): string | undefined {
  if (passes.length === 0) return undefined;
  const list =
    passes.length === 1 ? passes[0] : `${passes.slice(0, -1).join(', ')} or ${passes.at(-1)}`;
  return `irlab does not have ${list}, so LLVM's result may differ; -opt-disable=${passes.join()} makes opt do the same`;
}
