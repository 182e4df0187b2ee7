/**
 * Prints a module so that an older LLVM can read it. One table says what each release added to the
 * syntax, and what stands for it in the release before. Leaving out a flag or an attribute only
 * takes a promise away, so the module stays right.
 */

import { isCallLike, type CallLike } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { allocaSize } from '../../core/analysis/alias/location';
import { addTo } from '../../core/support/lists';
import { Lexer, type TokenKind } from '../../core/syntax/parse/lexer';
import { printerForOlderLlvm } from '../../reduce/ir';

/** The release whose syntax irlab prints. Later ones read it too. */
export const OWN_RELEASE = 22;

const ADDITIONS: Readonly<Record<number, readonly Addition[]>> = {
  22: [
    lostArgument('llvm.lifetime.', 0, 'i64', (call) => allocaSize(call.operand(0)) ?? -1n),
    // Reading an older module leaves this declaration behind, as it does in `opt`.
    ...['start', 'end'].map((marker) => droppedLine('global', `llvm.lifetime.${marker}.i64`)),
    ...['load', 'gather'].map((name) => lostAlignment(name, 0)),
    ...['store', 'scatter'].map((name) => lostAlignment(name, 1)),
    ...['nocreateundeforpoison', 'sanitize_alloc_token'].map((name) => keyword(name)),
    keyword('ptrtoaddr', () => 'ptrtoint'),
    ...['target_mem0', 'target_mem1', 'dataSize'].map(field),
  ],
  21: [
    keyword('captures', (inside) => (inside === 'none' ? 'nocapture' : '')),
    keyword('memory', (inside) => `memory(${inside.includes('errnomem') ? 'readwrite' : inside})`),
    keyword('dead_on_return'),
    ...['atomGroup', 'atomRank', 'keyInstructions', 'enumKind'].map(field),
  ],
  20: [
    ...flags('icmp', 'samesign'),
    ...['fpext', 'fptrunc'].flatMap((opcode) =>
      flags(opcode, 'fast reassoc nnan ninf nsz arcp contract afn'),
    ),
    ...['noext', 'nodivergencesource', 'sanitize_type'].map((name) => keyword(name)),
    ...['num_extra_inhabitants', 'specification'].map(field),
  ],
  19: [
    ...flags('trunc', 'nuw nsw'),
    ...flags('getelementptr', 'nusw nuw'),
    ...flags('uitofp', 'nneg'),
    ...['range', 'initializes'].map((name) => keyword(name)),
    droppedLine('record', 'dbg_'),
  ],
  18: [
    ...flags('or', 'disjoint'),
    ...flags('zext', 'nneg'),
    ...['writable', 'dead_on_unwind'].map((name) => keyword(name)),
  ],
  17: [keyword('nofpclass')],
};

interface Addition {
  /** A token of this kind that starts so may be a use of it. */
  readonly sign: string;
  readonly kind: TokenKind;
  /** `calls` are those of the module that have not been printed yet, by the name of their callee. */
  undo(line: Line, at: number, calls: ReadonlyMap<string, CallLike[]>): void;
}

/** A word with or without brackets after it. `older` is given what stands in those. */
function keyword(name: string, older: (inside: string) => string = () => ''): Addition {
  return {
    sign: name,
    kind: 'symbol',
    undo(line, at) {
      if (line.word(at) !== name) return;
      const end = line.word(at + 1) === '(' ? line.endOfList(at + 2).end + 1 : at + 1;
      line.replace(at, end, older(line.text(at + 2, end - 1).trim()));
    },
  };
}

function droppedLine(kind: TokenKind, sign: string): Addition {
  return { sign, kind, undo: (line) => line.replace(0, line.length, '') };
}

function flags(opcode: string, names: string): Addition[] {
  const all = names.split(' ');
  return all.map((name) => ({
    sign: name,
    kind: 'symbol',
    undo(line, at) {
      let owner = at;
      while ([...all, 'inbounds'].includes(line.word(owner))) owner--;
      if (owner < at && line.word(owner) === opcode) line.replace(at, at + 1, '');
    },
  }));
}

/** `name: value`, in a list. */
function field(name: string): Addition {
  return {
    sign: name,
    kind: 'label',
    undo(line, at) {
      if (line.word(at) !== name || line.word(at - 1) !== ',') return;
      const { commas, end } = line.endOfList(at);
      line.replace(at - 1, commas[0] ?? end, '');
    },
  };
}

/** An argument that the intrinsics with this prefix had until this release. */
function lostArgument(
  prefix: string,
  position: number,
  type: string,
  valueIn: (call: CallLike) => bigint,
): Addition {
  return {
    sign: prefix,
    kind: 'global',
    undo(line, at, calls) {
      const call = line.word(0) === 'declare' ? undefined : calls.get(line.word(at))?.pop();
      const argument = call ? `${type} ${valueIn(call)}` : type;
      if (position === 0) line.append(at + 1, `${argument}, `);
      else line.append(line.endOfList(at + 2).commas[position - 1], ` ${argument},`);
    },
  };
}

function lostAlignment(access: string, pointer: number): Addition {
  return lostArgument(`llvm.masked.${access}.`, pointer + 1, 'i32', (call) => {
    return call.details.attributes.parameter(pointer).number('align') ?? 1n;
  });
}

/** One line of printed IR as tokens, so that no name or string is taken for a keyword. */
class Line {
  readonly tokens: { kind: TokenKind; word: string; printed: string }[] = [];
  private readonly comment: string;

  constructor(text: string) {
    const lexer = new Lexer(text);
    for (lexer.advance(); lexer.kind !== 'end'; lexer.advance()) {
      const { kind, text: word, previousEnd, end } = lexer;
      this.tokens.push({ kind, word, printed: text.slice(previousEnd, end) });
    }
    this.comment = text.slice(lexer.previousEnd);
  }

  get length(): number {
    return this.tokens.length;
  }

  word(at: number): string {
    const token = this.tokens[at] as Line['tokens'][number] | undefined;
    return token && !['string', 'local'].includes(token.kind) ? token.word : '';
  }

  text(from: number, to: number): string {
    return this.tokens.slice(from, to).reduce((text, { printed }) => text + printed, '');
  }

  /** The bracket that closes the list which goes on at `from`, and the commas on the way. */
  endOfList(from: number): { end: number; commas: number[] } {
    const commas: number[] = [];
    let end = from;
    for (let depth = 0; end < this.length; end++) {
      const word = this.tokens[end].kind === 'symbol' ? this.word(end) : '';
      if (['(', '<', '[', '{'].includes(word)) depth++;
      else if ([')', '>', ']', '}'].includes(word) && depth-- === 0) break;
      else if (word === ',' && depth === 0) commas.push(end);
    }
    return { end, commas };
  }

  replace(from: number, to: number, text: string): void {
    for (let at = from; at < to; at++) this.tokens[at].printed = '';
    this.tokens[from].printed = text && ` ${text}`;
  }

  append(at: number, text: string): void {
    this.tokens[at].printed += text;
  }

  toString(): string {
    const text = this.text(0, this.length) + this.comment;
    // A group must hold some attribute, and this one promises nothing.
    return this.word(0) === 'attributes'
      ? text.replace(/= \{ \}$/, '= { memory(readwrite) }')
      : text;
  }
}

/** Each list has the last call first. */
function callsOfIntrinsics(module: Module): Map<string, CallLike[]> {
  const calls = module.definitions
    .flatMap((fn) => fn.instructions.filter(isCallLike))
    .filter((call) => call.intrinsic);
  const byName = new Map<string, CallLike[]>();
  for (const call of calls.toReversed()) addTo(byName, call.calledFunction?.name ?? '', call);
  return byName;
}

/** Every release gives intrinsics its own attributes, so none are printed. */
const printBriefly = printerForOlderLlvm('');

export function printForRelease(module: Module, release: number): string {
  const text = printBriefly(module);
  const unknown = Object.entries(ADDITIONS)
    .filter(([since]) => Number(since) > release)
    .toReversed()
    .flatMap(([, additions]) => additions);
  if (unknown.length === 0) return text;
  const calls = callsOfIntrinsics(module);
  const lines = text.split('\n').map((printed) => {
    const additions = unknown.filter(({ sign }) => printed.includes(sign));
    if (additions.length === 0) return printed;
    const line = new Line(printed);
    for (const addition of additions) {
      for (const [at, { kind, word }] of line.tokens.entries()) {
        if (kind === addition.kind && word.startsWith(addition.sign))
          addition.undo(line, at, calls);
      }
    }
    return line.toString();
  });
  return lines.join('\n');
}
