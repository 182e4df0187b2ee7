/** Cuts the text of a dump into its parts. It is not parsed, so it may come from any LLVM. */
import type { Line, Section } from '../../diff/listing';
import { hasTopLevelLine, NAME } from '../../paste/recognize';
import type { Snapshot } from '../recording';

export const ABOVE = 'globals';
export const BELOW = 'attributes and metadata';

export const FUNCTION_START = new RegExp(
  String.raw`^(?:define [^@]*@(${NAME})|# Machine code for function (\S+):)`,
);
export const FUNCTION_END = /^(\}$|# End machine code)/;
const DECLARATION = new RegExp(String.raw`^declare [^@]*@(${NAME})`);
const INSTRUCTION = /^(?:\d+B\t)? {2}[^\s\]]/gm;

interface Facts {
  readonly isDefinition?: boolean;
  /** Set if the dump had the whole module. */
  readonly definitionOf?: Section['definitionOf'];
  /** For the bare bodies of `-print-changed=diff`: the lines above the body, as last seen. */
  readonly head?: string;
}

/** A function, or what stands above or below the functions. */
export class TextSnapshot implements Snapshot, Section {
  readonly isDefinition: boolean;
  readonly definitionOf: Facts['definitionOf'];
  readonly head: string | undefined;
  private knownSize: number | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
    { isDefinition = false, definitionOf, head }: Facts = {},
  ) {
    [this.isDefinition, this.definitionOf, this.head] = [isDefinition, definitionOf, head];
  }

  get lines(): Line[] {
    const texts = this.text === '' ? [] : this.text.split('\n');
    return texts.map((text, key) => ({ text, meaning: text, key, ownerId: 0 }));
  }

  get lineCount(): number {
    return this.name === BELOW ? 0 : this.text.split('\n').length;
  }

  get size(): number {
    return (this.knownSize ??= this.isDefinition ? (this.text.match(INSTRUCTION)?.length ?? 0) : 0);
  }
}

export interface DumpParts {
  /** Whether it is a whole module. */
  readonly isWhole: boolean;
  /** None for the dump of a loop, which has some blocks but no function. */
  readonly parts: readonly TextSnapshot[];
  /** Without what other programs wrote under it. */
  readonly text: string;
}

const MODULE_START = /^\s*(?:\((?:function|loop|scc): .*\)\s*)?(?:; ModuleID|source_filename) =/;
const BELOW_LINE = /^(?:attributes #|!|\^\d)/;

export function partsOf(dump: string): DumpParts {
  const isWhole = MODULE_START.test(dump);
  const functions: { name: string; lines: string[]; isDefinition: boolean }[] = [];
  const [above, below]: string[][] = [[], []];
  let comments: string[] = [];
  let open: string[] | undefined;
  for (const line of dump.split('\n')) {
    if (open) {
      open.push(line);
      if (FUNCTION_END.test(line)) open = undefined;
      continue;
    }
    // With `2>&1`, the output of `opt` follows the last dump.
    if (line.startsWith('; ModuleID =') && (above.length > 0 || !isWhole)) break;
    const defined = FUNCTION_START.exec(line)?.slice(1).join('');
    const name = defined ?? DECLARATION.exec(line)?.[1];
    if (name !== undefined) {
      const lines = [...comments, line];
      functions.push({ name: `@${name}`, lines, isDefinition: defined !== undefined });
      if (defined !== undefined) open = lines;
    } else if (BELOW_LINE.test(line)) below.push(line);
    else if (functions.length + below.length === 0 && !/^; Function Attrs|^ \(/.test(line)) {
      if (line !== '' || above.length > 0) above.push(line);
    }
    comments = line.startsWith('; Function Attrs') ? [line] : [];
  }

  const definitionOf = isWhole ? definitionsIn([above, below]) : undefined;
  const parts = functions.map(({ name, lines, isDefinition }) => {
    return new TextSnapshot(name, lines.join('\n').trimEnd(), { isDefinition, definitionOf });
  });
  if (isWhole) {
    const globals = above.filter((line) => line === '' || line[0] === ';' || hasTopLevelLine(line));
    parts.unshift(new TextSnapshot(ABOVE, globals.join('\n').trim(), { definitionOf }));
    parts.push(new TextSnapshot(BELOW, below.join('\n')));
  }
  return { isWhole, parts, text: textOfParts(parts.map(({ text }) => text)) };
}

export function textOfParts(texts: readonly string[]): string {
  return `${texts.filter((text) => text !== '').join('\n\n')}\n`;
}

function definitionsIn(groups: readonly string[][]): Section['definitionOf'] {
  let known: Map<string, string> | undefined;
  return (reference) => {
    known ??= new Map(
      groups.flat().map((line) => {
        const [, name = '', body = ''] = /^(?:attributes )?([!#@]\d+) = (.*)/.exec(line) ?? [];
        return [name, body];
      }),
    );
    return known.get(reference);
  };
}

/** The numbers of metadata, attribute groups and unnamed globals depend on the rest of the module. */
export function withoutModuleNumbers(text: string): string {
  return text.replace(/("[^"\n]*")|([!#@])\d+/g, '$1$2');
}
