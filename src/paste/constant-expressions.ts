/**
 * Turns the constant expressions that LLVM has removed into instructions.
 *
 *   ret i64 mul (i64 ptrtoint (ptr @g to i64), i64 2)
 *
 *   =>  %mul.expr = mul i64 ptrtoint (ptr @g to i64), 2
 *       ret i64 %mul.expr
 */
import { EXPRESSION_OPCODES } from '../core/ir/constant-expression';
import { Module } from '../core/ir/module';
import { OPCODES, type OpcodeInfo } from '../core/ir/opcodes';
import { MAX_NESTING } from '../core/support/limits';
import { counted } from '../core/support/words';
import { SyntaxFailure } from '../core/syntax/parse/lexer';
import { Parser } from '../core/syntax/parse/state';
import { parseType } from '../core/syntax/parse/types';
import { mended, type Mender } from './mender';
import { codeOnly, NAME } from './recognize';

const FORMS = /binary|unary|cast|compare|select|getelementptr|element|value|shuffle/;
/** Flags and predicates. Any other word after an opcode is a type, and so an instruction's. */
const MODIFIERS = 'nuw|nsw|nusw|exact|inbounds|[ous]?(?:eq|ne|gt|ge|lt|le)|ord|uno|true|false';
const OPCODE_NAMES = [...OPCODES.values()].filter(({ form }) => FORMS.test(form));

/** The source of a pattern for the start of an expression, up to its `(`. */
function anyOf(infos: readonly OpcodeInfo[]): string {
  const opcodes = infos.map(({ opcode }) => opcode).join('|');
  return String.raw`(?<![-\w$.%@!])(${opcodes})(?: +(?:${MODIFIERS})){0,3} *\(`;
}

const REMOVED = new RegExp(
  anyOf(OPCODE_NAMES.filter((info) => !EXPRESSION_OPCODES.has(info.opcode))),
);
const PIECE = new RegExp(String.raw`"[^"]*"|;.*|${anyOf(OPCODE_NAMES)}|[-\w$.]+|[^]`, 'g');
const LABEL = new RegExp(String.raw`^\s*(?:; <label>:(\d+)|(${NAME}):)`);
const TERMINATOR = /^\s*(?:\S+ = )?(?:br|switch|indirectbr|invoke|callbr|catchret|cleanupret)\b/;
const PHI = /^\s*\S+ = phi\b/;

/** A pair of brackets that is being read. Those of an expression have its opcode. */
interface Frame {
  readonly opening: string;
  readonly info?: OpcodeInfo;
  /** Between its commas. */
  readonly parts: string[];
  /** What must run before its value can be used. */
  readonly instructions: string[];
}

/** Instructions for the end of a block, which is where the operand of a phi must be worked out. */
type ForBlock = (label: string, instructions: readonly string[]) => void;

class Expander {
  private count = 0;
  private readonly taken: Set<string>;

  constructor(text: string) {
    this.taken = new Set(text.match(/%\w+\.expr\d*/g));
  }

  /** The line with names for its expressions, after the instructions that define those names. */
  expand(line: string, forBlock: ForBlock): string[] {
    const isPhi = PHI.test(line);
    const entries = new Map<string, string>();
    const root: Frame = { opening: '', parts: [''], instructions: [] };
    const open = [{ frame: root, start: 0 }];
    for (const { 0: piece, 1: opcode, index } of line.matchAll(PIECE)) {
      const { frame, start } = open[open.length - 1];
      if (opcode !== undefined || '([{<'.includes(piece)) {
        const info = OPCODES.get(opcode);
        open.push({ frame: { opening: piece, info, parts: [''], instructions: [] }, start: index });
        if (open.length > MAX_NESTING) return [line];
      } else if (')]}>'.includes(piece) && frame !== root) {
        open.pop();
        const outer = open[open.length - 1].frame;
        let text = this.close(frame, piece);
        if (isPhi && outer === root && frame.opening === '[') {
          // Two edges from one block must carry the very same value.
          const written = line.slice(start, index).replaceAll(' ', '');
          if (!entries.has(written)) forBlock(frame.parts.at(-1)?.trim() ?? '', frame.instructions);
          entries.set(written, (text = entries.get(written) ?? text));
        } else if (frame.instructions.length > 0) {
          // Inside an array, a struct or a vector only a constant can stand.
          if (piece !== ')') return [line];
          for (const instruction of frame.instructions) outer.instructions.push(instruction);
        }
        outer.parts[outer.parts.length - 1] += text;
      } else if (piece === ',') {
        frame.parts.push('');
      } else {
        frame.parts[frame.parts.length - 1] += piece;
      }
    }
    return open.length > 1 ? [line] : [...root.instructions, root.parts.join(',')];
  }

  private close({ opening, info, parts, instructions }: Frame, closing: string): string {
    const mayStay = !info || (EXPRESSION_OPCODES.has(info.opcode) && instructions.length === 0);
    if (mayStay) return opening + parts.join(',') + closing;
    const hasOneType = info.form === 'binary' || info.form === 'compare';
    const operands = parts.map((part, at) => (hasOneType && at > 0 ? untyped(part) : part).trim());
    let name: string;
    do name = `%${info.opcode}.expr${this.count++ || ''}`;
    while (this.taken.has(name));
    instructions.push(`  ${name} = ${opening.slice(0, -1).trim()} ${operands.join(', ')}`);
    return name;
  }
}

/** `2` for `i64 2`. */
function untyped(operand: string): string {
  const parser = new Parser(operand, new Module(''));
  try {
    parser.advance();
    parseType(parser);
    return operand.slice(parser.start);
  } catch (error) {
    if (error instanceof SyntaxFailure) return operand;
    throw error;
  }
}

/** `lines` are those of one function, below its `define`. */
function expandBody(lines: readonly string[], expander: Expander): string[] {
  const terminators = new Map<string, number>();
  let label = '';
  lines.forEach((line, at) => {
    label = LABEL.exec(line)?.slice(1).join('') ?? label;
    if (TERMINATOR.test(line) && !terminators.has(`%${label}`)) terminators.set(`%${label}`, at);
  });
  const above = lines.map((): string[] => []);
  const forBlock: ForBlock = (name, instructions) => {
    // An entry block with no label goes by a number.
    const at = terminators.get(name) ?? terminators.get('%') ?? 0;
    for (const instruction of instructions) above[at].push(instruction);
  };
  return lines
    .map((line) => (REMOVED.test(codeOnly(line)) ? expander.expand(line, forBlock) : [line]))
    .flatMap((expanded, at) => [...above[at], ...expanded]);
}

export const removedExpressions: Mender = (text) => {
  if (!REMOVED.test(codeOnly(text))) return undefined;
  const expander = new Expander(text);
  const result: string[][] = [];
  let body: string[] | undefined;
  for (const line of text.split('\n')) {
    if (body && line.trim() !== '}') {
      body.push(line);
      continue;
    }
    result.push(expandBody(body ?? [], expander), [line]);
    body = /^\s*define\b/.test(line) && codeOnly(line).trimEnd().endsWith('{') ? [] : undefined;
  }
  const expanded = [...result.flat(), ...(body ?? [])].join('\n');
  if (expanded === text) return undefined;
  const count = expanded.split('\n').length - text.split('\n').length;
  const repair = `Wrote ${counted(count, 'instruction')} for removed constant expressions`;
  return mended(expanded, repair);
};
