/** Finds the functions in IR text without parsing it, since the text may be any tool's output. */
import { unescapeBytes } from '../../core/support/bytes';

const DEFINITION = /^\s*define\s[^@]*@(?:"([^"]*)"|([-\w$.]+))\s*\(/;
const NAMED_TYPE = /^%([-\w$.]+) = type /gm;

export interface PrintedFunction {
  /** From `define` to the parenthesis that opens the parameters. */
  readonly label: string;
  /** The rest of that line, then the body without its closing brace. Comments are gone. */
  readonly lines: string[];
  /** The comment above it that lists its attributes. */
  readonly attributes: string | undefined;
  /** These are spelled like values, but belong to the module. */
  readonly typeNames: ReadonlySet<string>;
}

/** The name of the function that this line begins to define, however it is quoted. */
export function definedName(line: string): string | undefined {
  const [found, quoted, plain] = DEFINITION.exec(line) ?? [];
  return found && unescapeBytes(quoted ?? plain);
}

export function withoutComment(line: string): string {
  const comment = [...line.matchAll(/"[^"]*"|;/g)].find(([token]) => token === ';');
  return line.slice(0, comment?.index).trimEnd();
}

export function printedFunctions(output: string): Map<string, PrintedFunction> {
  const typeNames = new Set(Array.from(output.matchAll(NAMED_TYPE), ([, name]) => name));
  const functions = new Map<string, PrintedFunction>();
  let open: PrintedFunction | undefined;
  const lines = output.split(/\r?\n/);
  for (const [index, line] of lines.entries()) {
    const name = definedName(line);
    if (name !== undefined) {
      const [label = ''] = DEFINITION.exec(line) ?? [];
      const attributes = /^; (Function Attrs:.*)/.exec(lines[index - 1] ?? '')?.[1];
      open = { label, lines: [withoutComment(line).slice(label.length)], attributes, typeNames };
      functions.set(name, open);
    } else if (line === '}') open = undefined;
    else open?.lines.push(withoutComment(line));
  }
  return functions;
}
