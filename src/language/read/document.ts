/**
 * One version of a text, read as far as the questions about it need. What functions share (types,
 * globals, headers) is read on the first question, and each body only when it is asked about. So
 * after an edit in a large module, little is read again.
 */
import { IRFunction } from '../../core/ir/function';
import { functionType, VOID } from '../../core/ir/types';
import { parseFunctionHeader } from '../../core/syntax/parse/globals';
import { parseEntity, parseHeader } from '../../core/syntax/parse/module';
import type { Span } from '../answers';
import { lastFrom } from '../spans';
import { readBody, type Body, type Failure } from './body';
import { WatchedScope, type Key } from './locals';
import { attempt, isLocalToken, isSymbol, Reader, type Token } from './reader';
import { codeOf, sectionsOf, type Section, type SectionKind } from './sections';

export interface FunctionReading extends Body {
  readonly scope: WatchedScope;
}

/** The sets of names that a module has. A name in one never clashes with a name in another. */
export type Space = 'global' | 'type' | 'comdat' | 'node' | 'group';

export interface Entity {
  readonly section: Section;
  readonly name: Token;
}

const DEFINERS: Readonly<Record<Space, { sections: SectionKind[]; token: string }>> = {
  global: { sections: ['define', 'declare', 'global'], token: 'global' },
  type: { sections: ['type'], token: 'local' },
  comdat: { sections: ['comdat'], token: 'comdat' },
  node: { sections: ['metadata'], token: 'node' },
  group: { sections: ['attributes'], token: 'group' },
};

export function keyOf({ kind, text }: Token): Key {
  return kind.endsWith('Number') || kind === 'node' || kind === 'group' ? Number(text) : text;
}

function remembered<K, V>(known: Map<K, V>, key: K, compute: () => V): V {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}

export class Document {
  /** The text with blanks for its comments. */
  readonly code: string;
  readonly sections: readonly Section[];
  private readonly reader: Reader;
  private isRead = false;
  private readonly failures = new Map<Section, Failure>();
  private readonly headers = new Map<Section, { scope: WatchedScope; bodyStart: number }>();
  private readonly functions = new Map<Section, FunctionReading>();
  private readonly entitiesBySpace = new Map<Space, Map<Key, Entity>>();

  constructor(readonly text: string) {
    this.code = codeOf(text);
    this.sections = sectionsOf(this.code);
    this.reader = new Reader(this.code);
  }

  /** The parser, once it knows everything outside the bodies but metadata. */
  get parser(): Reader {
    const p = this.reader;
    if (this.isRead) return p;
    this.isRead = true;
    for (const section of this.sections) {
      if (section.kind !== 'metadata') this.readEntity(section);
    }
    // Asking for the size of a struct that contains itself would never end.
    if (attempt(() => p.types.checkAllShapes())) p.types.emptyStructs();
    return p;
  }

  sectionAt(offset: number): Section | undefined {
    return lastFrom(this.sections, offset);
  }

  tokensIn(span: Span): Token[] {
    return this.reader.tokensIn(span);
  }

  /** The code of a span, without the blank space at its end. */
  codeIn({ start, end }: Span): string {
    return this.code.slice(start, end).trimEnd();
  }

  /** What the module defines. Of two definitions with one name, this has the first. */
  entities(space: Space): ReadonlyMap<Key, Entity> {
    return remembered(this.entitiesBySpace, space, () => {
      const { sections, token } = DEFINERS[space];
      const isName = ({ kind }: Token): boolean => kind.startsWith(token);
      const entities = new Map<Key, Entity>();
      for (const section of this.sections) {
        if (!sections.includes(section.kind)) continue;
        const isLast = (found: Token): boolean => isName(found) || isSymbol(found, '=');
        const name = this.reader.tokensIn(section, isLast).at(-1);
        if (!name || !isName(name) || entities.has(keyOf(name))) continue;
        entities.set(keyOf(name), { section, name });
      }
      return entities;
    });
  }

  /** The function that a `define` or `declare` starts. */
  functionOf(section: Section): FunctionReading | undefined {
    if (section.kind !== 'define' && section.kind !== 'declare') return undefined;
    return remembered(this.functions, section, () => {
      const p = this.parser;
      const { scope, bodyStart } = this.headers.get(section) ?? this.guessHeader(section);
      return { ...readBody(p, scope, { start: bodyStart, end: section.end }), scope };
    });
  }

  failuresIn(section: Section): Failure[] {
    const inBody = this.functionOf(section)?.failures ?? [];
    const own = this.parser && this.failures.get(section);
    return own ? [own, ...inBody] : [...inBody];
  }

  /** Has the parser read one entity, or of a function only the header. */
  readEntity(section: Section): void {
    const p = this.reader;
    const { kind, start, end } = section;
    p.seek(start, end);
    const failure = attempt(() => {
      if (kind === 'header') return parseHeader(p);
      if (kind !== 'define' && kind !== 'declare') return parseEntity(p);
      const scope = parseFunctionHeader(p, (fn) => new WatchedScope(fn));
      if (kind === 'define') p.expect('{');
      this.headers.set(section, { scope, bodyStart: kind === 'define' ? p.previousEnd : end });
    });
    if (!failure) return;
    const last = kind === 'define' ? this.endOfHeader(section) : end;
    const length = this.codeIn({ start, end: last }).length;
    const at = Math.min(failure.start, start + length);
    this.failures.set(section, { start, end: start + length, at });
  }

  /** For a header that cannot be read: the end of the line with its brace, or of its first. */
  private endOfHeader(section: Section): number {
    const code = this.codeIn(section);
    const first = /\{[ \t\r]*$/m.exec(code) ?? /$/m.exec(code);
    return section.start + (first ? first.index + first[0].length : 0);
  }

  /** Finds the parameters of a header that cannot be read by their looks, to go on to the body. */
  private guessHeader(section: Section): { scope: WatchedScope; bodyStart: number } {
    const bodyStart = section.kind === 'define' ? this.endOfHeader(section) : section.end;
    const scope = new WatchedScope(new IRFunction('', functionType(VOID, [])));
    const tokens = this.tokensIn({ start: section.start, end: bodyStart });
    tokens.forEach((token, index) => {
      const isType = this.entities('type').has(keyOf(token));
      if (!isLocalToken(token) || (isType && !isSymbol(tokens[index + 1], ',', ')'))) return;
      scope.note({ ...token, key: keyOf(token) });
    });
    return { scope, bodyStart };
  }
}
