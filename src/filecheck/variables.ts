/** String and numeric variables: what is known of them when compiling, and when matching. */
import { didYouMean } from '../core/support/nearest-names';
import type { Cursor } from './cursor';
import { formatText, UNSIGNED, type NumberFormat } from './number-format';

/** A name with `$` outlives its label's block; one with `@` is built in. */
export const VARIABLE_NAME = /[$@]?[A-Za-z_]\w*/y;

/** A pattern that cannot even be looked for, such as one that uses a variable with no value. */
export class Unmatchable extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(message);
  }
}

interface DeclaredNumber {
  readonly format: NumberFormat;
  /** The line that introduced it, if that line set it. */
  readonly line?: number;
}

/** The variables that the lines compiled so far mention. A name is of one kind for good. */
export class Declarations {
  private readonly strings = new Set<string>();
  private readonly numbers = new Map<string, DeclaredNumber>();

  /** Reads the name, which must be all that the cursor holds. */
  declareString(cursor: Cursor): string {
    const { offset } = cursor;
    const name = readDefinedName(cursor);
    if (this.numbers.has(name)) cursor.fail(`${name} is already a numeric variable`, offset);
    this.strings.add(name);
    return name;
  }

  declareNumber(cursor: Cursor, format: NumberFormat, line: number | undefined): string {
    cursor.skipSpaces();
    const { offset } = cursor;
    const name = readDefinedName(cursor.split(cursor.rest.trimEnd().length));
    if (this.strings.has(name)) cursor.fail(`${name} is already a string variable`, offset);
    const earlier = formatText(this.numbers.get(name)?.format ?? format);
    if (earlier !== formatText(format)) cursor.fail(`${name} already has the format ${earlier}`);
    if (!this.numbers.has(name)) this.numbers.set(name, { format, line });
    return name;
  }

  useNumber(name: string): DeclaredNumber {
    const declared = this.numbers.get(name) ?? { format: UNSIGNED };
    this.numbers.set(name, declared);
    return declared;
  }
}

function readDefinedName(cursor: Cursor): string {
  const { offset, rest } = cursor;
  const [name = '@'] = cursor.match(VARIABLE_NAME) ?? [];
  if (name.startsWith('@') || !cursor.isDone) {
    cursor.fail(`'${rest}' cannot name a variable`, offset);
  }
  return name;
}

/** The values that variables have at some point of a match. */
export class Variables {
  constructor(private readonly values = new Map<string, string | bigint>()) {}

  copy(): Variables {
    return new Variables(new Map(this.values));
  }

  set(name: string, value: string | bigint): void {
    this.values.set(name, value);
  }

  string(name: string, offset: number): string {
    const value = this.values.get(name);
    if (typeof value === 'string') return value;
    throw this.unset(name, offset, `[[#${name}]]`);
  }

  number(name: string, offset: number): bigint {
    const value = this.values.get(name);
    if (typeof value === 'bigint') return value;
    throw this.unset(name, offset, `[[${name}]]`);
  }

  forgetLocals(): void {
    for (const name of this.values.keys()) if (!name.startsWith('$')) this.values.delete(name);
  }

  private unset(name: string, offset: number, asOtherKind: string): Unmatchable {
    const hint = this.values.has(name)
      ? ` of this kind; write ${asOtherKind}`
      : didYouMean(name, this.values.keys());
    return new Unmatchable(`the variable ${name} has no value${hint}`, offset);
  }
}
