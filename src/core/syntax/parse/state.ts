/** What the parser knows while it reads one module. */
import type { AttributeSet } from '../../ir/attributes';
import type { Constant } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import type { InlineAsm } from '../../ir/values';
import { ComdatTable } from './comdat-table';
import { GlobalScope } from './global-scope';
import type { LocalScope } from './local-scope';
import { MetadataTable } from './metadata-table';
import { Tokens } from './tokens';
import { TypeTable } from './type-table';

export class Parser extends Tokens {
  readonly types = new TypeTable();
  readonly comdats = new ComdatTable();
  readonly globals: GlobalScope;
  readonly nodes: MetadataTable;
  readonly attributeGroups = new Map<number, AttributeSet>();
  /** The sets of parameter attributes, by their text. */
  readonly attributeSets = new Map<string, AttributeSet>();
  readonly inlineAsms = new Map<string, InlineAsm>();
  /** The names of the function being read, if any. */
  locals: LocalScope | undefined;
  /** The names of each function read so far. */
  readonly bodies = new Map<IRFunction, LocalScope>();
  /** Work that needs the whole module, such as reading `#0` before its definition. */
  readonly whenAllIsRead: (() => void)[] = [];
  /** Work that needs the use lists of globals, which are complete once no stand-in is left. */
  readonly whenUsesAreKnown: (() => void)[] = [];
  /** Stand-ins inside constants, and what each turned out to be. */
  readonly standIns = new Map<Constant, Constant>();
  /** The `!tbaa` nodes, so that the module is searched for old ones only if it has any. */
  readonly aliasTags = new Set<MDNode>();
  private debugStyle: 'records' | 'calls' | undefined;

  constructor(
    source: string,
    readonly module: Module,
  ) {
    super(source);
    this.globals = new GlobalScope(module, this.standIns);
    this.nodes = new MetadataTable(module.metadata);
  }

  noteDebugStyle(style: 'records' | 'calls'): void {
    if ((this.debugStyle ??= style) === style) return;
    this.fail('a module has either #dbg_ records or calls of llvm.dbg intrinsics, not both');
  }
}
