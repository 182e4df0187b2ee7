/** Where in the source program an instruction came from. */
import { chainOf, debugNode, nodeField, numberField, stringField } from './debug-nodes';
import { setDebugLocation } from './edit';
import type { Instruction } from './instruction';
import type { Module } from './module';

export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Its own place, and then those of the calls through which it was inlined. */
export function placesOf({ debugLocation }: Instruction): SourcePlace[] {
  return (debugLocation ? chainOf(debugLocation, 'inlinedAt') : []).map((location) => {
    const scope = nodeField(location, 'scope');
    const file = scope && nodeField(scope, 'file');
    const [line, column] = ['line', 'column'].map((field) => numberField(location, field));
    return { file: (file && stringField(file, 'filename')) ?? '', line, column };
  });
}

/** Its line in the module's own source file. For code from a header, that of the call. */
export function sourceLineOf(inst: Instruction): number | undefined {
  const own = inst.parent?.parent?.parent?.sourceFileName;
  return placesOf(inst).find(({ file, line }) => file === own && line > 0)?.line;
}

/** Gives the instructions these lines, in their order, as locations that passes carry along and nothing prints. */
export function addHiddenLines(module: Module, lines: readonly number[]): void {
  const file = debugNode(module, 'DIFile', { filename: module.sourceFileName, directory: '' });
  const scope = debugNode(module, 'DISubprogram', { file });
  module.hidesLocations = true;
  for (const [at, inst] of module.definitions.flatMap((fn) => fn.instructions).entries()) {
    if (lines[at]) setDebugLocation(inst, debugNode(module, 'DILocation', { line: lines[at], scope }));
  }
}
