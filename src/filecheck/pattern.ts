/** Compiles what follows `CHECK:` - plain text, `{{regex}}` and `[[variables]]` - into parts. */
import { Cursor } from './cursor';
import { readNumericBlock, type Expression } from './expression';
import { wildcardOf, type NumberFormat } from './number-format';
import { lowerCase } from './regex/parse';
import { regexSteps, type Step } from './regex/search';
import { VARIABLE_NAME, type Declarations } from './variables';

/** Text that is known only once the lines before have matched. `name` is as it was written. */
export type Substitution = { readonly name: string; readonly offset: number } & (
  | { readonly kind: 'string' }
  | { readonly kind: 'number'; readonly expression: Expression; readonly format: NumberFormat }
);

export interface Capture {
  readonly name: string;
  /** The variable takes the text between this mark and the next. */
  readonly mark: number;
  /** Present for a numeric variable. */
  readonly format?: NumberFormat;
}

export interface Pattern {
  readonly parts: readonly (Step | Substitution)[];
  readonly captures: readonly Capture[];
}

/** What all the patterns of one check file share. */
export class PatternContext {
  /** The same few expressions, such as `%.*`, stand on most lines. */
  private readonly known = new Map<string, readonly Step[]>();

  constructor(
    readonly declarations: Declarations,
    readonly ignoreCase: boolean,
  ) {}

  regex(cursor: Cursor): readonly Step[] {
    const source = cursor.rest;
    const steps = this.known.get(source) ?? regexSteps(cursor, this.ignoreCase);
    this.known.set(source, steps);
    return steps;
  }
}

export class PatternBuilder implements Pattern {
  readonly parts: (Step | Substitution)[] = [];
  readonly captures: Capture[] = [];

  constructor(
    private readonly context: PatternContext,
    private readonly line: number | undefined,
  ) {}

  addText(text: string): this {
    this.addStep({ kind: 'text', text: this.context.ignoreCase ? lowerCase(text) : text });
    return this;
  }

  addRegex(source: Cursor | string): this {
    const cursor = typeof source === 'string' ? new Cursor(source, 0) : source;
    for (const step of this.context.regex(cursor)) this.addStep(step);
    return this;
  }

  addPattern(cursor: Cursor): this {
    while (!cursor.isDone) {
      const { offset } = cursor;
      if (cursor.accept('{{')) {
        const length = cursor.rest.indexOf('}}');
        if (length < 0) cursor.fail("this '{{' has no closing '}}'", offset);
        this.addRegex(cursor.split(length));
        cursor.accept('}}');
      } else if (cursor.match(/\[\[(?!\[)/y)) {
        this.addBlock(cursor.split(blockLength(cursor, offset)));
        cursor.accept(']]');
      } else {
        const length = cursor.rest.slice(1).search(/\{\{|\[\[|$/) + 1;
        this.addText(cursor.take(length));
      }
    }
    return this;
  }

  private addStep(step: Step): void {
    const last = this.parts.at(-1);
    if (step.kind === 'text' && last?.kind === 'text') {
      this.parts[this.parts.length - 1] = { kind: 'text', text: last.text + step.text };
    } else this.parts.push(step);
  }

  /** What stands between `[[` and `]]`. */
  private addBlock(cursor: Cursor): void {
    if (cursor.accept('#') || /^@LINE([+-]\d+)?$/.test(cursor.rest)) return this.addNumber(cursor);
    const colon = cursor.rest.indexOf(':');
    if (colon < 0) return this.addUse(cursor);
    const name = this.context.declarations.declareString(cursor.split(colon));
    cursor.accept(':');
    this.addCapture(name, undefined, () => {
      if (!cursor.isDone) this.addRegex(cursor);
    });
  }

  private addUse(cursor: Cursor): void {
    const { offset, rest: name } = cursor;
    if (!cursor.match(VARIABLE_NAME) || !cursor.isDone || name.startsWith('@')) {
      cursor.fail(`'${name}' is not a variable; to match '[[' itself, write {{\\[\\[}}`, offset);
    }
    const capture = this.captures.findLast((other) => other.name === name && !other.format);
    this.parts.push(
      capture ? { kind: 'again', mark: capture.mark } : { kind: 'string', name, offset },
    );
  }

  private addNumber(cursor: Cursor): void {
    const { offset, rest: name } = cursor;
    const { declarations } = this.context;
    const { format, defines, expression } = readNumericBlock(cursor, declarations, this.line);
    const addValue = (): void => {
      if (expression.length === 0) this.addRegex(wildcardOf(format));
      else this.parts.push({ kind: 'number', name, offset, expression, format });
    };
    if (defines === undefined) addValue();
    else this.addCapture(defines, format, addValue);
  }

  private addCapture(name: string, format: NumberFormat | undefined, addBody: () => void): void {
    const mark = 2 * this.captures.length;
    this.parts.push({ kind: 'mark', mark });
    addBody();
    this.parts.push({ kind: 'mark', mark: mark + 1 });
    this.captures.push({ name, mark, format });
  }
}

/** The distance to the closing `]]`, which is not the one in `[[X:[[:alpha:]]+]]`. */
function blockLength(cursor: Cursor, opening: number): number {
  const { rest } = cursor;
  let depth = 0;
  for (let at = 0; at < rest.length && depth >= 0; at++) {
    if (depth === 0 && rest.startsWith(']]', at)) return at;
    if (rest[at] === '\\') at++;
    else if (rest[at] === '[') depth++;
    else if (rest[at] === ']') depth--;
  }
  return cursor.fail("this '[[' has no closing ']]'", opening);
}
