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
import type { Span } from '../rereader';

export class Parser extends Tokens {
  readonly types: TypeTable;
  readonly comdats: ComdatTable;
  readonly globals: GlobalScope;
  readonly nodes: MetadataTable;
  readonly attributeGroups: Map<number, AttributeSet>;
  /** The sets of parameter attributes, by their text. */
  readonly attributeSets = new Map<string, AttributeSet>();
  readonly inlineAsms: Map<string, InlineAsm>;
  /** The names of the function being read, if any. */
  locals: LocalScope | undefined;
  /** The names of each function read so far. */
  readonly bodies = new Map<IRFunction, LocalScope>();
  readonly spans = new Map<IRFunction, Span>();
  /** Work that needs the whole module, such as reading `#0` before its definition. */
  readonly whenAllIsRead: (() => void)[] = [];
  /** Work that needs the use lists of globals, which are complete once no stand-in is left. */
  readonly whenUsesAreKnown: (() => void)[] = [];
  /** Stand-ins inside constants, and what each turned out to be. */
  readonly standIns = new Map<Constant, Constant>();
  /** The `!tbaa` nodes, so that the module is searched for old ones only if it has any. */
  readonly aliasTags = new Set<MDNode>();
  /** Whether the text calls an intrinsic that it does not declare. */
  declaresByCalling = false;
  private debugStyle: 'records' | 'calls' | undefined;

  /** With `earlier`, it knows what that parser's text defined, and takes over its tables. */
  constructor(
    source: string,
    readonly module: Module,
    earlier?: Parser,
  ) {
    super(source);
    this.types = earlier?.types.withoutUndefined() ?? new TypeTable();
    this.comdats = earlier?.comdats ?? new ComdatTable();
    this.globals = new GlobalScope(module, this.standIns, earlier?.globals);
    this.nodes = new MetadataTable(module.metadata, earlier?.nodes.definitions());
    this.attributeGroups = earlier?.attributeGroups ?? new Map<number, AttributeSet>();
    this.inlineAsms = earlier?.inlineAsms ?? new Map<string, InlineAsm>();
    this.debugStyle = earlier?.debugStyle;
  }

  noteDebugStyle(style: 'records' | 'calls'): void {
    if ((this.debugStyle ??= style) === style) return;
    this.fail('a module has either #dbg_ records or calls of llvm.dbg intrinsics, not both');
  }
}
