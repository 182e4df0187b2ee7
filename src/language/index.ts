/** Answers an editor's questions about a text that changes, and that need not be valid. */
import { MAX_TEXT_LENGTH } from '../core/support/limits';
import { looksLikeMir } from '../core/support/looks-like-mir';
import { logIn } from '../paste/dumps';
import type { Completion, Edit, Fix, Hover, Mention, OutlineItem, Refusal, Span } from './answers';
import { complete } from './complete';
import { fixesAt } from './fixes';
import { format } from './format';
import { hover } from './hover';
import { definitionOf, mentionsOf, nameAt } from './names';
import { folds, outline } from './outline';
import { Document } from './read/document';
import { prepareRename, rename } from './rename';
import { applyEdits } from './spans';

const NOT_IR: Refusal = {
  refusal: 'This works on a module of LLVM IR, not on Machine IR or a log.',
};

export class LanguageService {
  private text = '';
  private document: Document | undefined;

  open(text: string): void {
    this.text = text;
    this.document = undefined;
  }

  /** Each edit counts from the text as the one before left it. */
  change(edits: readonly Edit[]): void {
    this.open(edits.reduce((text, edit) => applyEdits(text, [edit]), this.text));
  }

  /** In Machine IR, and in a log of many modules, the same names mean other things. */
  private get isModule(): boolean {
    const { text } = this;
    return text.length <= MAX_TEXT_LENGTH && !looksLikeMir(text) && !logIn(text);
  }

  private ask<T>(question: (doc: Document) => T): T | undefined {
    if (!this.document && this.isModule) this.document = new Document(this.text);
    return this.document && question(this.document);
  }

  definition(offset: number): Span | undefined {
    return this.ask((doc) => {
      const name = nameAt(doc, offset);
      return name && definitionOf(doc, name);
    });
  }

  /** With a `reach`, functions further away than that many characters are not searched. */
  mentions(offset: number, reach = Infinity): Mention[] | undefined {
    return this.ask((doc) => {
      const name = nameAt(doc, offset);
      const near = doc.sections.filter(
        ({ start, end }) => start <= offset + reach && end >= offset - reach,
      );
      const found = name && mentionsOf(doc, name, near);
      return found?.map(({ start, end, isDefinition }) => ({ start, end, isDefinition }));
    });
  }

  prepareRename(offset: number): Edit | Refusal {
    return this.ask((doc) => prepareRename(doc, offset)) ?? NOT_IR;
  }

  rename(offset: number, name: string): Edit[] | Refusal {
    return this.ask((doc) => rename(doc, offset, name)) ?? NOT_IR;
  }

  format(): Edit[] | Refusal {
    return this.ask(format) ?? NOT_IR;
  }

  outline(): OutlineItem[] | undefined {
    return this.ask(outline);
  }

  folds(): Span[] | undefined {
    return this.ask(folds);
  }

  hover(offset: number): Hover | undefined {
    return this.ask((doc) => hover(doc, offset));
  }

  complete(offset: number): Completion | undefined {
    return this.isModule ? complete(this.text, offset) : undefined;
  }

  fixes(offset: number): Fix[] | undefined {
    return this.ask((doc) => fixesAt(doc, offset));
  }
}
