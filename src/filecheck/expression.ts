/** What stands in `[[#...]]`: a format, a variable to define and an expression, all optional. */
import type { Cursor } from './cursor';
import { formatText, readFormat, UNSIGNED, type NumberFormat } from './number-format';
import { Unmatchable, VARIABLE_NAME, type Declarations, type Variables } from './variables';

type Operation = (left: bigint, right: bigint) => bigint | undefined;

/** An expression is its terms in postfix order, so that evaluating it needs only a stack. */
type Term =
  | { readonly kind: 'literal'; readonly value: bigint }
  | { readonly kind: 'variable'; readonly name: string; readonly offset: number }
  | { readonly kind: 'operation'; readonly apply: Operation; readonly offset: number };

export type Expression = readonly Term[];

export interface NumericBlock {
  readonly format: NumberFormat;
  readonly defines: string | undefined;
  /** Empty when any number will do. */
  readonly expression: Expression;
}

const add: Operation = (left, right) => left + right;
const subtract: Operation = (left, right) => left - right;

const FUNCTIONS = new Map<string, Operation>([
  ['add', add],
  ['sub', subtract],
  ['mul', (left, right) => left * right],
  ['div', (left, right) => (right === 0n ? undefined : left / right)],
  ['min', (left, right) => (left < right ? left : right)],
  ['max', (left, right) => (left > right ? left : right)],
]);

const MAX_EXPRESSION_DEPTH = 100;

/** `line` is the value of `@LINE`, and is absent on the command line. */
export function readNumericBlock(
  cursor: Cursor,
  declarations: Declarations,
  line: number | undefined,
): NumericBlock {
  cursor.skipSpaces();
  const formatLength = /^[^,(]*(?=,)/.exec(cursor.rest)?.[0].length;
  const written = formatLength === undefined ? undefined : readFormat(cursor.split(formatLength));
  if (written) cursor.accept(',');
  const colon = cursor.rest.indexOf(':');
  const definition = colon < 0 ? undefined : cursor.split(colon);
  cursor.match(/:?[ \t]*/y);
  const isConstrained = cursor.match(/==[ \t]*/y) !== undefined;

  const { offset } = cursor;
  const reader = new ExpressionReader(cursor, declarations, line);
  if (isConstrained || !cursor.isDone) reader.sum(0);
  if (!cursor.isDone) cursor.fail(`expected '+' or '-', but found '${cursor.rest}'`);

  const implied = [...reader.formats.values()];
  if (!written?.conversion && implied.length > 1) {
    const both = [...reader.formats.keys()].join(' and ');
    cursor.fail(`this mixes the formats ${both}: choose one, as in [[#%x,...]]`, offset);
  }
  const format = written?.conversion
    ? written
    : (implied[0] ?? { ...UNSIGNED, precision: written?.precision ?? 0 });
  const defines = definition && declarations.declareNumber(definition, format, line);
  return { format, defines, expression: reader.terms };
}

class ExpressionReader {
  readonly terms: Term[] = [];
  /** The formats of the variables used, by how they are written. */
  readonly formats = new Map<string, NumberFormat>();

  constructor(
    private readonly cursor: Cursor,
    private readonly declarations: Declarations,
    private readonly line: number | undefined,
  ) {}

  sum(depth: number): void {
    const { cursor } = this;
    if (depth > MAX_EXPRESSION_DEPTH) cursor.fail('this expression nests too deeply');
    this.operand(depth);
    for (;;) {
      cursor.skipSpaces();
      const { offset } = cursor;
      const sign = cursor.match(/[+-]/y);
      if (!sign) return;
      this.operand(depth);
      this.terms.push({ kind: 'operation', apply: sign[0] === '+' ? add : subtract, offset });
    }
  }

  private operand(depth: number): void {
    const { cursor } = this;
    cursor.skipSpaces();
    const { offset } = cursor;
    if (cursor.accept('(')) return this.argument(depth, ')');
    const [name] = cursor.match(VARIABLE_NAME) ?? [];
    if (name === undefined) return this.literal();
    if (!cursor.match(/[ \t]*\(/y)) return this.variable(name, offset);
    const known = [...FUNCTIONS.keys()].join(', ');
    const apply =
      FUNCTIONS.get(name) ?? cursor.fail(`'${name}' is none of the functions ${known}`, offset);
    this.argument(depth, ',');
    this.argument(depth, ')');
    this.terms.push({ kind: 'operation', apply, offset });
  }

  private argument(depth: number, closer: string): void {
    this.sum(depth + 1);
    if (!this.cursor.accept(closer)) this.cursor.fail(`expected '${closer}'`);
  }

  private literal(): void {
    const [, minus, digits] =
      this.cursor.match(/(-?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)/iy) ??
      this.cursor.fail('expected a number or a numeric variable');
    const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    this.terms.push({ kind: 'literal', value: minus ? -value : value });
  }

  private variable(name: string, offset: number): void {
    const { cursor, line } = this;
    if (name.startsWith('@')) {
      if (name !== '@LINE' || line === undefined) cursor.fail(`there is no '${name}' here`, offset);
      this.formats.set(formatText(UNSIGNED), UNSIGNED);
      this.terms.push({ kind: 'literal', value: BigInt(line ?? 0) });
      return;
    }
    const declared = this.declarations.useNumber(name);
    if (line !== undefined && declared.line === line) {
      cursor.fail(`the numeric variable ${name} cannot be used on the line that sets it`, offset);
    }
    this.formats.set(formatText(declared.format), declared.format);
    this.terms.push({ kind: 'variable', name, offset });
  }
}

/** Throws {@link Unmatchable} if a variable has no value or a divisor is zero. */
export function evaluate(expression: Expression, variables: Variables): bigint {
  const stack: bigint[] = [];
  for (const term of expression) {
    if (term.kind === 'literal') stack.push(term.value);
    else if (term.kind === 'variable') stack.push(variables.number(term.name, term.offset));
    else {
      const [left, right] = stack.splice(-2);
      const result = term.apply(left, right);
      if (result === undefined) throw new Unmatchable('this divides by zero', term.offset);
      stack.push(result);
    }
  }
  return stack[0];
}
