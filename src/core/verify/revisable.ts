/** A module that follows the edits of its text, as long as each stays inside one function's body. */
import type { IRFunction } from '../ir/function';
import type { Module } from '../ir/module';
import type { Diagnostic, SourceText } from '../support/diagnostic';
import { MAX_TEXT_LENGTH } from '../support/limits';
import { commonPrefixLength } from '../support/text-edit';
import { SyntaxFailure } from '../syntax/parse/lexer';
import type { Rereader, Span } from '../syntax/rereader';
import { verifyFunction, type Problem } from '.';

export interface Revision {
  /** Errors. With any, the module is as it was. */
  readonly diagnostics: readonly Diagnostic[];
  /** The function that was read again. It has the id of the one that it replaces. */
  readonly fn?: IRFunction;
}

/** These reach into other functions. */
const NOT_LOCAL = /blockaddress|uselistorder|llvm\.local(escape|recover)/;

export class RevisableModule {
  private readonly functionCount: number;
  private readonly definitions: { fn: IRFunction; span: Span }[];

  constructor(
    readonly module: Module,
    public text: string,
    private readonly rereader: Rereader,
  ) {
    this.functionCount = module.functions.size;
    this.definitions = Array.from(rereader.spans, ([fn, span]) => ({ fn, span }));
  }

  /** Gives nothing if the text has to be read whole. */
  revise(source: SourceText): Revision | undefined {
    const { text } = source;
    // A text that was refused may have left the declaration of an intrinsic behind.
    if (this.module.functions.size !== this.functionCount) return undefined;
    if (text === this.text) return { diagnostics: [] };
    if (text.length > MAX_TEXT_LENGTH) return undefined;
    const growth = text.length - this.text.length;
    const from = commonPrefixLength(this.text, text);
    const index = this.definitions.findIndex(({ span }) => span.body < from && from < span.end);
    if (index < 0) return undefined;
    const { fn: old, span } = this.definitions[index];
    const end = span.end + growth;
    const isInside = end > span.body + 1 && text.slice(end - 1) === this.text.slice(span.end - 1);
    if (!isInside || old.name === '' || old.blocks.some((block) => block.hasAddressTaken)) {
      return undefined;
    }
    const bodies = [this.text.slice(span.body, span.end), text.slice(span.body, end)];
    if (bodies.some((body) => NOT_LOCAL.test(body))) return undefined;

    const revision = this.reread(old, source, { ...span, end });
    if (!revision?.fn) return revision;
    this.text = text;
    this.definitions[index] = { fn: revision.fn, span: { ...span, end } };
    for (const later of this.definitions.slice(index + 1)) {
      const { start, body, end: last } = later.span;
      later.span = { start: start + growth, body: body + growth, end: last + growth };
    }
    return revision;
  }

  private reread(old: IRFunction, source: SourceText, span: Span): Revision | undefined {
    const { functions } = this.module;
    const count = this.functionCount;
    let problems: Problem[] = [];
    try {
      const fn = this.rereader.redefine(old, source.text, span.start, (fresh, end) => {
        // A brace that was typed may end the function early, and a call may declare an intrinsic.
        if (end !== span.end || functions.size !== count + 1) return false;
        problems = verifyFunction(fresh);
        return problems.length === 0;
      });
      if (fn) return { diagnostics: [], fn };
    } catch (error) {
      if (!(error instanceof SyntaxFailure)) throw error;
      // What is not defined here may be defined by the text after a brace that was typed.
      if (/^\s*}/m.test(source.text.slice(span.body, span.end - 1))) return undefined;
      if (functions.size !== count) return undefined;
      return { diagnostics: [source.diagnostic('error', error.message, error.start, error.end)] };
    }
    // Invalid debug info is dropped from the whole module.
    if (problems.length === 0 || problems[0].isInDebugInfo) return undefined;
    const diagnostics = problems.map(({ message, sourceOffset }) =>
      source.diagnostic('error', message, Math.max(sourceOffset, 0)),
    );
    return { diagnostics };
  }
}
