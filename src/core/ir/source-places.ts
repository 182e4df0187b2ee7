/** Where in the source program an instruction came from. */
import { chainOf, debugNode, nodeField, numberField, stringField } from './debug-nodes';
import { setDebugLocation } from './edit';
import type { Instruction } from './instruction';
import { listenToEdits, type EditListener, type EditKind, type EditSubject } from './listeners';
import { mdString, type MDNode } from './metadata';
import type { Module } from './module';

export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

function placeAt(location: MDNode): SourcePlace {
  const scope = nodeField(location, 'scope');
  const file = scope && nodeField(scope, 'file');
  const [line, column] = ['line', 'column'].map((field) => numberField(location, field));
  return { file: (file && stringField(file, 'filename')) ?? '', line, column };
}

/** For code from a header, it is the line of the call through which that was inlined. */
function lineIn(module: Module | undefined, location: MDNode | undefined): number | undefined {
  const places = location ? chainOf(location, 'inlinedAt').map(placeAt) : [];
  return places.find(({ file, line }) => file === module?.sourceFileName && line > 0)?.line;
}

/** Its line in the module's own source file. */
export function sourceLineOf({ parent, debugLocation }: Instruction): number | undefined {
  return lineIn(parent?.parent?.parent, debugLocation);
}

/** Gives the instructions these lines, in their order, as locations that passes carry along and nothing prints. */
export function addHiddenLines(module: Module, lines: readonly number[]): void {
  const file = debugNode(module, 'DIFile', { filename: mdString(module.sourceFileName) });
  const scope = debugNode(module, 'DISubprogram', { file });
  module.hidesLocations = true;
  for (const [at, inst] of module.definitions.flatMap((fn) => fn.instructions).entries()) {
    if (lines[at])
      setDebugLocation(inst, debugNode(module, 'DILocation', { line: lines[at], scope }));
  }
}

/** The last place that each instruction had, by its id, so that one that is hoisted or erased can still be found. */
export class SourcePlaces implements EditListener {
  private readonly locations = new Map<number, MDNode>();

  constructor(private readonly module: Module) {
    if (!module.hidesLocations && !module.namedMetadata.has('llvm.dbg.cu')) return;
    for (const fn of module.definitions)
      for (const inst of fn.instructions) this.edited('inserted', inst);
    listenToEdits(module, this);
  }

  edited(_: EditKind, subject: EditSubject): void {
    const location = subject.kind === 'instruction' ? subject.debugLocation : undefined;
    if (location && numberField(location, 'line') > 0) this.locations.set(subject.id, location);
  }

  /** Adds the instructions that only the other knows. */
  takeIn({ locations }: SourcePlaces): void {
    for (const [id, location] of locations) {
      if (!this.locations.has(id)) this.locations.set(id, location);
    }
  }

  get isEmpty(): boolean {
    return this.locations.size === 0;
  }

  lineOf(id: number): number | undefined {
    return lineIn(this.module, this.locations.get(id));
  }

  /** That of the first of these values that has one. */
  placeOf(ids: readonly number[]): SourcePlace | undefined {
    const location = ids.map((id) => this.locations.get(id)).find(Boolean);
    return location && placeAt(location);
  }
}
