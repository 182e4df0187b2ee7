/** `-print-after`, `-print-changed` and their kin, in the form that LLVM gives them. */
import { diffLines } from 'diff/lib/diff/line.js';
import { loopsOf } from '../core/analysis/loops';
import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { textOfBytes } from '../core/support/bytes';
import { ModulePrinter } from '../core/syntax/print-module';
import type { Call, Invocation, Unit } from '../pipeline/invocation';
import { classNameOf, unitText } from '../pipeline/print';
import type { Arguments, OptionSpec } from './arguments';
import { Unsupported } from './tool';

const list = (name: string, placeholder: string, summary: string): OptionSpec => {
  return { name, kind: 'text', placeholder: `${placeholder},…`, summary };
};

export const DUMP_OPTIONS: readonly OptionSpec[] = [
  list('print-before', 'PASS', 'Print what these passes are given'),
  list('print-after', 'PASS', 'Print what these passes leave'),
  { name: 'print-before-all', kind: 'switch', summary: 'Print before each pass' },
  { name: 'print-after-all', kind: 'switch', summary: 'Print after each pass' },
  {
    name: 'print-changed',
    kind: 'text',
    placeholder: 'quiet|diff|diff-quiet',
    isValueOptional: true,
    summary: 'Print after each pass that changes something',
  },
  list('filter-print-funcs', 'FUNCTION', 'Print only these functions'),
  list('filter-passes', 'PASS', 'Let -print-changed look only at these passes'),
  { name: 'print-module-scope', kind: 'switch', summary: 'Print the whole module each time' },
  { name: 'print-loop-func-scope', kind: 'switch', summary: 'Print a function, and not its loop' },
];

const CHANGE_STYLES = ['', 'quiet', 'diff', 'diff-quiet'];

export class Dumps {
  private readonly changeStyle: string | undefined;
  private readonly names: Record<'before' | 'after' | 'functions' | 'passes', readonly string[]>;
  /** Of the invocation under way, as they were at its start. */
  private unitName = '';
  private textBefore = '';
  private isWanted = false;
  /** It stays right until a pass makes a rewrite. */
  private printer: ModulePrinter | undefined;

  /** Throws {@link Unsupported} if an option makes no sense. */
  constructor(
    private readonly args: Arguments,
    private readonly write: (text: string) => void,
  ) {
    this.changeStyle = args.text('print-changed');
    if (!CHANGE_STYLES.includes(this.changeStyle ?? '')) {
      throw new Unsupported(`irlab does not have -print-changed=${this.changeStyle}`);
    }
    this.names = {
      before: args.list('print-before'),
      after: args.list('print-after'),
      functions: args.list('filter-print-funcs'),
      passes: args.list('filter-passes'),
    };
  }

  start(module: Module): void {
    if (!this.isVerbose) return;
    this.write(`*** IR Dump At Start ***\n${this.printerOf(module).text()}`);
  }

  before(call: Call, module: Module): void {
    const isAsked = this.asks('before', call) || this.asks('after', call);
    // LLVM prints nothing around its verifier.
    const isActive = !call.skipped && call.pass.name !== 'verify';
    this.isWanted = isActive && (isAsked || this.changeStyle !== undefined);
    if (!this.isWanted) return;
    this.unitName = unitText(call.unit);
    if (this.changeStyle !== undefined) this.textBefore = this.comparedText(call.unit, module);
    if (this.asks('before', call)) this.dump(this.title('Before', call), call.unit, module);
  }

  after(invocation: Invocation, module: Module): void {
    if (invocation.hasRewritten) this.printer = undefined;
    if (!this.isWanted) return;
    const { unit, pass } = invocation;
    const title = this.title('After', invocation);
    const isGone = unit.kind === 'loop' && loopsOf(unit.fn).loopOf(unit.loop.header) !== unit.loop;
    if (this.asks('after', invocation)) {
      if (!isGone) this.dump(title, unit, module);
      else if (this.shows(unit.fn))
        this.write(`; *** ${title} (invalidated) ***\n${this.printerOf(module).text()}`);
    }
    if (this.changeStyle === undefined) return;
    const { passes } = this.names;
    const isShown = unit.kind === 'module' || this.functionsIn(unit, module).length > 0;
    if (isGone) this.mention(`IR Pass ${classNameOf(pass)} invalidated`);
    else if (!isShown || (passes.length > 0 && !passes.includes(pass.name))) {
      this.mention(`${title} filtered out`);
    } else
      this.compare(
        this.title('After', invocation, unitText(unit)),
        this.comparedText(unit, module),
      );
  }

  private compare(title: string, after: string): void {
    if (after === this.textBefore) return this.mention(`${title} omitted because no change`);
    return this.write(
      `*** ${title} ***\n${this.isDiff ? markedLines(this.textBefore, after) : after}`,
    );
  }

  private get isVerbose(): boolean {
    return this.changeStyle?.endsWith('quiet') === false;
  }

  private get isDiff(): boolean {
    return this.changeStyle?.startsWith('diff') ?? false;
  }

  private mention(banner: string): void {
    if (this.isVerbose) this.write(`*** ${banner} ***\n`);
  }

  private asks(when: 'before' | 'after', { pass }: Call): boolean {
    return this.names[when].includes(pass.name) || this.args.isOn(`print-${when}-all`);
  }

  private title(when: string, { pass }: Call, unitName = this.unitName): string {
    return `IR Dump ${when} ${classNameOf(pass)} on ${unitName}`;
  }

  private dump(title: string, unit: Unit, module: Module): void {
    const text = this.textOf(unit, module);
    if (text !== '') this.write(`; *** ${title} ***\n${text}`);
  }

  private printerOf(module: Module): ModulePrinter {
    return (this.printer ??= new ModulePrinter(module));
  }

  private shows({ name }: IRFunction): boolean {
    const { functions } = this.names;
    return functions.length === 0 || functions.includes(textOfBytes(name));
  }

  private functionsIn(unit: Unit, module: Module): IRFunction[] {
    const all = 'fn' in unit ? [unit.fn] : [...(unit.kind === 'scc' ? unit : module).functions];
    return all.filter((fn) => fn.parent && this.shows(fn));
  }

  /** A diff is always of whole functions. */
  private comparedText(unit: Unit, module: Module): string {
    if (!this.isDiff) return this.textOf(unit, module);
    return this.functionsIn(unit, module)
      .map((fn) => this.printerOf(module).functionText(fn))
      .join('');
  }

  private textOf(unit: Unit, module: Module): string {
    const functions = this.functionsIn(unit, module);
    const isWhole = unit.kind === 'module' && this.names.functions.length === 0;
    if (functions.length === 0 && !isWhole) return '';
    const printer = this.printerOf(module);
    if (isWhole || this.args.isOn('print-module-scope')) return printer.text();
    if (unit.kind !== 'loop') return functions.map((fn) => printer.functionText(fn)).join('');
    const { header, preheader, blocks, exitTargets } = unit.loop;
    if (this.args.isOn('print-loop-func-scope')) {
      return ` (loop: ${printer.writer.value(header)})\n${printer.functionText(unit.fn)}`;
    }
    const blocksText = (some: readonly BasicBlock[]): string =>
      some.map((block) => printer.blockText(block)).join('');
    const entrance = preheader ? `\n; Preheader:${blocksText([preheader])}\n; Loop:` : '';
    const exits = exitTargets.length > 0 ? `\n; Exit blocks${blocksText(exitTargets)}` : '';
    return entrance + blocksText([...blocks]) + exits;
  }
}

/** Past this, finding the least difference takes too long, and every line is shown as changed. */
const MAX_EDITS = 2000;

function markedLines(before: string, after: string): string {
  const marked = (mark: string, text: string): string => text.replace(/^(?=.|\n)/gm, mark);
  const changes = diffLines(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return marked('-', before) + marked('+', after);
  const pieces = changes.map(({ added, removed, value }) => {
    if (added) return marked('+', value);
    return marked(removed ? '-' : ' ', value);
  });
  return pieces.join('');
}
