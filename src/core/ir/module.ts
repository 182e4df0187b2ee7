import { DEFAULT_LAYOUT, type DataLayout } from '../target/data-layout';
import type { IRFunction } from './function';
import type { GlobalAlias, GlobalValue, GlobalVariable } from './globals';
import type { GlobalsSummary } from './globals-summary';
import type { MDNode } from './metadata';
import { MetadataPool } from './metadata-pool';
import type { EditListener } from './listeners';
import { SymbolTable } from './symbol-table';

export type AliasAnalysisName = 'basic-aa' | 'scoped-noalias-aa' | 'tbaa' | 'globals-aa';

/** @internal One call that was inlined, and those before it. */
export interface Inlining {
  readonly callerId: number;
  readonly calleeId: number;
  readonly earlier: Inlining | undefined;
}

/** One translation unit. Its globals are added and erased through `edit-globals.ts`. */
export class Module {
  sourceFileName: string;
  triple = '';
  layout: DataLayout = DEFAULT_LAYOUT;
  /** @internal Library functions that are switched on or off, whatever the triple implies. */
  builtins: ReadonlyMap<string, boolean> = new Map();
  /** @internal The alias analyses in force, if not the default ones. Set it before any pass runs. */
  aliasAnalyses: readonly AliasAnalysisName[] | undefined = undefined;
  /** @internal What `globals-aa` knows, once a pipeline has asked for it. */
  readonly globalsSummary: GlobalsSummary | undefined = undefined;
  /**
   * Whether named structs are printed as numbers. A type is shared by clones, so it keeps its name.
   */
  hidesStructNames = false;
  /** Whether the locations of instructions are only irlab's own notes, which are neither printed nor verified. */
  hidesLocations = false;
  /** @internal It is no part of the IR, and is kept for the drawing of the call graph. */
  lastInlining: Inlining | undefined = undefined;
  /** The lines of `module asm`. */
  assembly: string[] = [];
  /** Each in the order it is printed. */
  readonly variables: ReadonlySet<GlobalVariable> = new Set();
  readonly aliases: ReadonlySet<GlobalAlias> = new Set();
  readonly ifuncs: ReadonlySet<GlobalAlias> = new Set();
  readonly functions: ReadonlySet<IRFunction> = new Set();
  readonly symbols = new SymbolTable<GlobalValue>('.');
  readonly namedMetadata = new Map<string, readonly MDNode[]>();
  readonly metadata = new MetadataPool();
  /** @internal Each is told of every edit. `listenToEdits` adds one. */
  readonly listeners: readonly EditListener[] = [];
  /** @internal Goes up with every edit. */
  readonly version: number = 0;
  /** @internal Goes up when a global changes outside its body: in its attributes, say. */
  readonly declarationsVersion: number = 0;

  /** `identifier` is what `; ModuleID =` shows: the name of the file that was read. */
  constructor(public identifier: string) {
    this.sourceFileName = identifier;
  }

  get globals(): GlobalValue[] {
    return [...this.variables, ...this.aliases, ...this.ifuncs, ...this.functions];
  }

  /** The functions that have a body. */
  get definitions(): IRFunction[] {
    return [...this.functions].filter((fn) => !fn.isDeclaration);
  }
}
