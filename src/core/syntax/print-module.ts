/** Prints a module exactly as `opt -S` does. */
import type { AttributeSet } from '../ir/attributes';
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

/** The numbers and the struct types, as if only `functions` had bodies. */
function survey(
  module: Module,
  functions: Iterable<IRFunction>,
): { numbering: ModuleNumbering } & ReturnType<StructFinder['finish']> {
  const finder = new StructFinder();
  for (const global of [...module.variables, ...module.aliases, ...module.ifuncs]) {
    finder.global(global);
  }
  const visit = (fn: IRFunction): void => {
    finder.global(fn);
    for (let block = fn.firstBlock; block; block = block.next) finder.block(block);
  };
  const numbering = new ModuleNumbering(module, visit, functions);
  for (const nodes of module.namedMetadata.values())
    for (const node of nodes) finder.metadata(node);
  return { numbering, ...finder.finish(module.hidesStructNames) };
}

/** For a function that is printed by itself: `!N` and `#N` count as if no other had a body. */
export function writerForFunction(fn: IRFunction): Writer {
  const { module } = fn;
  const { numbering, numbered } = survey(module, [fn]);
  const types = numbered.length > 0 ? new ModulePrinter(module).writer.types : new TypePrinter();
  return new Writer(module, types, numbering);
}

/** The module as it is now. After an edit, make a new one. */
export class ModulePrinter {
  readonly writer: Writer;
  readonly numbering: ModuleNumbering;
  /** The numbered ones first. */
  readonly structs: readonly StructType[];

  constructor(private readonly module: Module) {
    const { numbering, structs, numbered } = survey(module, module.functions);
    this.numbering = numbering;
    this.structs = structs;
    this.writer = new Writer(module, new TypePrinter(numbered), this.numbering);
  }

  /** The groups of lines above the functions. A blank line separates the groups. */
  leadingSections(): string[][] {
    const { module, writer: w } = this;
    return [
      ...headerSections(module),
      this.structs.map((type) => structLine(w, type)),
      ...this.comdats().map((comdat) => [comdatLine(comdat)]),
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
    return [groupLines(w, numbering.groups), namedMetadataLines(w, module.namedMetadata)];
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

  private comdats(): Comdat[] {
    const owners = [...this.module.functions, ...this.module.variables];
    const comdats = new Set(owners.map(({ properties }) => properties.comdat));
    return [...comdats].filter((comdat) => comdat !== undefined);
  }
}

/** The name and the target, and then the assembly. */
export function headerSections(module: Module): string[][] {
  const { identifier, sourceFileName, layout, triple, assembly } = module;
  const header = [
    identifier && !identifier.includes('\n') && `; ModuleID = '${identifier}'`,
    sourceFileName && `source_filename = ${quoteBytes(sourceFileName)}`,
    layout.text && `target datalayout = "${layout.text}"`,
    triple && `target triple = "${triple}"`,
  ].filter((line): line is string => Boolean(line));
  return [header, assembly.map((line) => `module asm ${quoteBytes(line)}`)];
}

export function structLine(w: Writer, type: StructType): string {
  return `${w.type(type)} = type ${w.types.body(type)}`;
}

export function comdatLine({ name, selection }: Comdat): string {
  return `$${nameText(name)} = comdat ${selection}`;
}

/** What stands after `attributes #0 = `. */
export function groupBody(w: Writer, { all }: AttributeSet): string {
  return `{ ${all.map((attribute) => attributeText(attribute, w.types, true)).join(' ')} }`;
}

export function groupLines(w: Writer, groups: readonly AttributeSet[]): string[] {
  return groups.map((set, number) => `attributes #${number} = ${groupBody(w, set)}`);
}

export function namedMetadataLines(w: Writer, lists: Module['namedMetadata']): string[] {
  return [...lists].map(([name, nodes]) => {
    return `${metadataNameText(name)} = !{${nodes.map((node) => w.metadata(node)).join(', ')}}`;
  });
}

export function printModule(module: Module): string {
  return new ModulePrinter(module).text();
}
