/** Prints a module exactly as `opt -S` does. */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import type { Comdat } from '../ir/globals';
import type { Module } from '../ir/module';
import type { StructType } from '../ir/types';
import { quoteBytes } from '../support/bytes';
import { metadataNameText, nameText } from './names';
import { attributeText } from './print/attributes';
import { writeBlock, writeFunction } from './print/function';
import { aliasText, variableText } from './print/globals';
import { ModuleNumbering } from './print/numbering';
import { Paragraphs } from './print/paragraphs';
import { TypePrinter } from './print/types';
import { StructFinder } from './print/used-structs';
import { Writer } from './print/writer';

function isPrintedAsNumber({ name }: StructType, module: Module): boolean {
  return name === '' || module.hidesStructNames;
}

/** For a function that is printed by itself: `!N` and `#N` count as if no other had a body. */
export function writerForFunction(fn: IRFunction): Writer {
  const { module } = fn;
  const finder = new StructFinder(module);
  const numbering = new ModuleNumbering(module, (each) => finder.visit(each), [fn]);
  const needsNumbers = finder.finish().some((type) => isPrintedAsNumber(type, module));
  const types = needsNumbers ? new ModulePrinter(module).writer.types : new TypePrinter();
  return new Writer(module, types, numbering);
}

/** The module as it is now. After an edit, make a new one. */
export class ModulePrinter {
  readonly writer: Writer;
  readonly numbering: ModuleNumbering;
  /** The numbered ones first. */
  readonly structs: readonly StructType[];

  constructor(private readonly module: Module) {
    const finder = new StructFinder(module);
    this.numbering = new ModuleNumbering(module, (fn) => finder.visit(fn));
    const used = finder.finish();
    const isNumbered = (type: StructType): boolean => isPrintedAsNumber(type, module);
    const numbered = used.filter(isNumbered);
    this.structs = [...numbered, ...used.filter((type) => !isNumbered(type))];
    this.writer = new Writer(module, new TypePrinter(numbered), this.numbering);
  }

  /** The groups of lines above the functions. A blank line separates the groups. */
  leadingSections(): string[][] {
    const { module, writer: w } = this;
    return [
      this.header(),
      module.assembly.map((line) => `module asm ${quoteBytes(line)}`),
      this.structs.map((type) => `${w.type(type)} = type ${w.types.body(type)}`),
      ...this.comdats().map(({ name, selection }) => [`$${nameText(name)} = comdat ${selection}`]),
      [...module.variables].map((variable) => variableText(w, variable)),
      [...module.aliases].map((alias) => aliasText(w, alias)),
      [...module.ifuncs].map((ifunc) => aliasText(w, ifunc)),
    ];
  }

  nodeLine(number: number): string {
    return `!${number} = ${this.writer.nodeBody(this.numbering.nodes[number])}`;
  }

  /** The groups of lines between the functions and the numbered nodes. */
  groupsAndLists(): string[][] {
    const { module, numbering, writer: w } = this;
    return [
      numbering.groups.map((set, number) => {
        const attributes = set.all.map((attribute) => attributeText(attribute, w.types, true));
        return `attributes #${number} = { ${attributes.join(' ')} }`;
      }),
      [...module.namedMetadata].map(([name, nodes]) => {
        return `${metadataNameText(name)} = !{${nodes.map((n) => w.metadata(n)).join(', ')}}`;
      }),
    ];
  }

  text(): string {
    const text = new Paragraphs();
    for (const lines of this.leadingSections()) text.addParagraph(lines);
    for (const fn of this.module.functions) {
      text.startParagraph();
      writeFunction(this.writer, fn, text.addLine);
    }
    for (const lines of this.groupsAndLists()) text.addParagraph(lines);
    if (this.numbering.nodes.length > 0) text.startParagraph();
    this.numbering.nodes.forEach((_, number) => text.addLine(this.nodeLine(number)));
    return text.finish();
  }

  functionText(fn: IRFunction): string {
    let text = '';
    writeFunction(this.writer, fn, (line) => (text += `${line}\n`));
    return text;
  }

  /** It starts with a blank line. */
  blockText(block: BasicBlock): string {
    let text = '\n';
    writeBlock(this.writer, block, (line) => (text += `${line}\n`));
    return text;
  }

  private header(): string[] {
    const { identifier, sourceFileName, layout, triple } = this.module;
    return [
      identifier && !identifier.includes('\n') && `; ModuleID = '${identifier}'`,
      sourceFileName && `source_filename = ${quoteBytes(sourceFileName)}`,
      layout.text && `target datalayout = "${layout.text}"`,
      triple && `target triple = "${triple}"`,
    ].filter((line): line is string => Boolean(line));
  }

  private comdats(): Comdat[] {
    const owners = [...this.module.functions, ...this.module.variables];
    const comdats = new Set(owners.map(({ properties }) => properties.comdat));
    return [...comdats].filter((comdat) => comdat !== undefined);
  }
}

export function printModule(module: Module): string {
  return new ModulePrinter(module).text();
}
