/** Reads the body of a function statement by statement, and goes on after one that fails. */
import type { BasicBlock } from '../../core/ir/block';
import { createUnreachable } from '../../core/ir/create';
import { insert } from '../../core/ir/edit';
import { OPCODES } from '../../core/ir/opcodes';
import { noName, parseLine } from '../../core/syntax/parse/body';
import { parseDebugRecord } from '../../core/syntax/parse/debug-records';
import { readReference } from '../../core/syntax/parse/reference';
import { parseUseListOrder } from '../../core/syntax/parse/use-list-order';
import { NAME } from '../../paste/recognize';
import type { Span } from '../answers';
import type { WatchedScope } from './locals';
import { attempt, isLabelToken, type Reader } from './reader';

/** A statement that could not be read. */
export interface Failure extends Span {
  /** Where in it the parser gave up. */
  readonly at: number;
}

/** A label, an instruction or a debug record. */
export interface Statement extends Span {
  readonly block: BasicBlock;
}

export interface Body {
  readonly statements: readonly Statement[];
  readonly failures: readonly Failure[];
  /** The last statement of each block that lacks a terminator. */
  readonly unterminated: readonly Statement[];
  /** Whether every terminator was read, so that all edges are known. */
  readonly hasAllEdges: boolean;
  /** The offset of the closing brace, if there is one. */
  readonly close: number | undefined;
}

const OPENING_WORDS = [...OPCODES.keys(), 'tail', 'musttail', 'notail'].join('|');
const NEXT_STATEMENT = new RegExp(
  String.raw`(?<=\n[ \t]{0,80})(?:%${NAME}\s*=|${NAME}:|#dbg_|\}|(?:${OPENING_WORDS})\b)|$`,
  'g',
);
const FIRST_WORD = new RegExp(String.raw`(?:%${NAME}\s*=\s*)?(\w*)`, 'y');

class BodyReader implements Body {
  readonly statements: Statement[] = [];
  readonly failures: Failure[] = [];
  readonly unterminated: Statement[] = [];
  hasAllEdges = true;
  close: number | undefined;
  /** The block that still waits for its terminator. */
  private open: BasicBlock | undefined;

  constructor(
    private readonly p: Reader,
    private readonly scope: WatchedScope,
    private readonly span: Span,
  ) {}

  read(): void {
    const { p } = this;
    p.seek(this.span.start, this.span.end);
    p.locals = this.scope;
    while (!p.isKind('end') && !p.is('}')) {
      if (p.is('uselistorder')) this.skipUseListOrder();
      else this.readStatement();
      p.seek(p.start, this.span.end);
    }
    p.locals = undefined;
    if (p.is('}')) this.close = p.start;
    this.noteUnterminated();
  }

  private skipUseListOrder(): void {
    const { p } = this;
    attempt(() => parseUseListOrder(p));
  }

  private readStatement(): void {
    const { p, scope } = this;
    const { start } = p;
    const isLabel = isLabelToken(p);
    if (isLabel) this.noteUnterminated();
    const block = isLabel || !this.open ? this.startBlock(isLabel) : this.open;
    const end = isLabel ? p.previousEnd : this.readInstruction(block);
    this.statements.push({ start, end, block });
    const local = scope.locals.at(-1);
    if (local?.start === start && local.value !== block) scope.ends.set(local, end);
  }

  private startBlock(isLabel: boolean): BasicBlock {
    const { p, scope } = this;
    let label = noName(p);
    if (isLabel && attempt(() => (label = readReference(p)))) p.advance();
    return (this.open = scope.defineBlock(label));
  }

  /** Gives the offset at which it ends. */
  private readInstruction(block: BasicBlock): number {
    const { p, scope } = this;
    const { start } = p;
    const failure = attempt(() =>
      p.isKind('record') ? parseDebugRecord(p) : parseLine(p, scope, block),
    );
    if (block.last?.isTerminator) this.open = undefined;
    if (!failure) return p.previousEnd;

    const code = p.source.slice(start, this.span.end);
    NEXT_STATEMENT.lastIndex = 1;
    const length = NEXT_STATEMENT.exec(code)?.index ?? code.length;
    const end = start + code.slice(0, length).trimEnd().length;
    this.failures.push({ start, end, at: Math.min(failure.start, end) });
    p.seek(start, end);
    if (p.isAtDefinition()) attempt(() => scope.note(readReference(p)));
    FIRST_WORD.lastIndex = 0;
    if (OPCODES.get(FIRST_WORD.exec(code)?.[1] ?? '')?.terminator) this.abandonBlock();
    p.seek(start + length, this.span.end);
    return end;
  }

  private noteUnterminated(): void {
    const last = this.statements.at(-1);
    if (this.open && last) this.unterminated.push(last);
    this.abandonBlock();
  }

  /** Analyses count on every block having a terminator. */
  private abandonBlock(): void {
    if (!this.open) return;
    insert(createUnreachable(), this.open);
    this.hasAllEdges = false;
    this.open = undefined;
  }
}

/** `span` starts just after the opening brace. */
export function readBody(p: Reader, scope: WatchedScope, span: Span): Body {
  const body = new BodyReader(p, scope, span);
  body.read();
  return body;
}
