/**
 * Patterns: shapes of IR, written as formulas.
 *
 *   x  y  x1                 any value; the same name twice means the same value
 *   C  D  C1                 an integer constant, or a vector of one
 *   F  F1                    a float constant, or a vector of one
 *   K  K1                    any integer or float constant, even a vector whose lanes differ
 *   0  -1  true  MIN  MAX    that constant; MIN and MAX are the signed limits
 *   1.0  -0.5  inf  nan      that float
 *   undef  poison
 *   ~x  -x                   x ^ -1 and 0 - x
 *   x + y   x >>s y          an operation; `u` and `s` say unsigned or signed
 *   x <u y  x == y           an `icmp`
 *   x fadd y  x olt y        a float operation or an `fcmp`, by its own name
 *   x +[nuw] y               the same, with at least these flags
 *   c ? x : y                a `select`
 *   a && b  a || b           `and` or `or` of booleans, or the `select` that stands for it
 *   zext(x)  umax(x, y)      any other opcode, or an intrinsic; later operands may be left out
 *   result(t)  overflow(t)   the two fields of what `uadd.with.overflow` and its kin give
 *   t@(x + y)                `t` names the operation
 *
 * There is no precedence: an operand that is itself an operation stands in parentheses. Rules,
 * which also build, add to this notation: see `core/rules/index.ts`.
 */
import { FLAG_KEYWORDS } from '../ir/flags';
import { INTRINSICS, type Intrinsic } from '../ir/intrinsics';
import { OPCODES } from '../ir/opcodes';
import type { Predicate } from '../ir/predicates';
import { FLOAT_PREDICATES } from '../numeric/float-arithmetic';
import { didYouMean } from '../support/nearest-names';

export type Pattern = Leaf | Compound;

export interface Leaf {
  readonly kind: 'variable' | 'literal';
  readonly text: string;
  /** Its own number among the parts of what was read. */
  readonly index: number;
  /** Whether it matches only constants, as a literal and a capital letter do. */
  readonly isConstant: boolean;
}

export interface Compound {
  readonly kind: 'compound';
  /** Equal for equal patterns. */
  readonly text: string;
  readonly index: number;
  /** An opcode, an intrinsic without its `llvm.`, `&&`, `||`, `result` or `overflow`. */
  readonly operator: string;
  readonly predicate: Predicate | undefined;
  readonly flags: number;
  readonly operands: readonly Pattern[];
  /** Whether the first two operands may be exchanged. A comparison then turns its predicate round. */
  readonly commutes: boolean;
  readonly name: string | undefined;
}

/** Says what is wrong with a pattern or a rule. */
export class PatternError extends Error {}

const OPERATORS = new Map([
  ['+', 'add'],
  ['-', 'sub'],
  ['*', 'mul'],
  ['/u', 'udiv'],
  ['/s', 'sdiv'],
  ['%u', 'urem'],
  ['%s', 'srem'],
  ['<<', 'shl'],
  ['>>u', 'lshr'],
  ['>>s', 'ashr'],
  ['&', 'and'],
  ['|', 'or'],
  ['^', 'xor'],
]);

export const COMPARISONS: ReadonlyMap<string, Predicate> = new Map<string, Predicate>([
  ['==', 'eq'],
  ['!=', 'ne'],
  ['<u', 'ult'],
  ['<=u', 'ule'],
  ['>u', 'ugt'],
  ['>=u', 'uge'],
  ['<s', 'slt'],
  ['<=s', 'sle'],
  ['>s', 'sgt'],
  ['>=s', 'sge'],
]);

/** The field of its operand that each of these extracts. */
export const FIELDS: ReadonlyMap<string, number> = new Map([
  ['result', 0],
  ['overflow', 1],
]);

const TOKEN = /-?\d+(\.\d+)?|-?inf\b|[A-Za-z][\w.]*|[<>/%=!&|]+(?:[us]\b)?|\S/g;
const BRACKETS = /[([{][^()[\]{}]*[)\]}]/g;
const LITERAL = /^(-?\d.*|-?inf|nan|true|false|undef|poison|MIN|MAX)$/;
const VARIABLE = /^([A-Za-z]\d?|it)$/;

export function isConstantName(name: string): boolean {
  return name < 'a';
}

export function isLogical(operator: string): boolean {
  return operator === '&&' || operator === '||';
}

export function intrinsicNamed(operator: string): Intrinsic | undefined {
  if (OPCODES.has(operator)) return undefined;
  return INTRINSICS.get(operator.startsWith('llvm.') ? operator : `llvm.${operator}`);
}

/** The pattern and all within it, each after its operands. */
export function partsOf(pattern: Pattern): Pattern[] {
  const parts: Pattern[] = [];
  const visit = (part: Pattern): void => {
    if (part.kind === 'compound') for (const operand of part.operands) visit(operand);
    parts.push(part);
  };
  visit(pattern);
  return parts;
}

/** The operator that a symbol or a word stands for, with its predicate if it compares. */
function meaningOf(word: string): Pick<Compound, 'operator' | 'predicate'> {
  const floatPredicate = FLOAT_PREDICATES.find((name) => name === word);
  const predicate = floatPredicate ?? COMPARISONS.get(word);
  if (predicate) return { operator: floatPredicate ? 'fcmp' : 'icmp', predicate };
  const named = word === '?' ? 'select' : (OPERATORS.get(word) ?? word);
  // A string from a table compares more quickly than a piece of a text.
  const known = OPCODES.get(named)?.opcode ?? intrinsicNamed(named)?.operator;
  return { operator: known ?? named, predicate };
}

/**
 * The outermost operator of the formula that a text begins with, found by leaving out all that is
 * in brackets, which is much quicker than reading it. `undefined` unless it is the name of a call, or follows an operand.
 */
export function outermostOperator(text: string): string | undefined {
  let outside = text.split(' = ', 1)[0];
  for (let before = ''; before !== outside;)
    [before, outside] = [outside, outside.replace(BRACKETS, '#')];
  const words = tokensOf(outside);
  let at = 0;
  while (words[at] === '~' || words[at] === '-' || words[at] === '@' || words[at + 1] === '@') at++;
  const infix = words.slice(at + 1).find((word) => word !== '#');
  const word = infix ?? (at === 0 && words.length > 1 ? words[0] : undefined);
  return word && meaningOf(word).operator;
}

export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export class PatternReader {
  private readonly tokens: string[];
  private partCount = 0;

  constructor(text: string) {
    this.tokens = tokensOf(text).reverse();
  }

  formula(): Pattern {
    const left = this.operand();
    if (this.isAtEndOfFormula()) return left;
    const word = this.next();
    const formula = this.operation(word, () => {
      const right = this.operand();
      return word === '?' ? [left, right, this.after(':', () => this.operand())] : [left, right];
    });
    if (!this.isAtEndOfFormula())
      this.fail(`there is no precedence, so '${this.peek()}' needs parentheses`);
    return formula;
  }

  finish(): void {
    if (this.peek() !== undefined) this.fail(`'${this.peek()}' is out of place`);
  }

  protected isAtEndOfFormula(): boolean {
    return [undefined, ')', ',', ':'].includes(this.peek());
  }

  protected operand(): Pattern {
    const word = this.next();
    if (LITERAL.test(word)) return this.leaf('literal', word);
    if (VARIABLE.test(word)) {
      if (!this.accept('@')) return this.leaf('variable', word);
      const named = this.operand();
      if (named.kind === 'compound' && !isConstantName(word)) return { ...named, name: word };
      return this.fail(`'${word}@' takes a small letter, and an operation`);
    }
    if (word === '~') return this.compound('^', [this.operand(), this.leaf('literal', '-1')], 0);
    if (word === '-') return this.compound('-', [this.leaf('literal', '0'), this.operand()], 0);
    if (word === '(') return this.before(')', () => this.formula());
    if (!/^[A-Za-z]/.test(word)) this.fail(`expected an operand, not '${word}'`);
    if (this.peek() !== '(' && this.peek() !== '[') {
      this.fail(`'${word}' is no operand: a name is one letter, and perhaps a digit`);
    }
    return this.operation(word, () => this.after('(', () => this.before(')', () => this.list())));
  }

  protected list(): Pattern[] {
    const operands = [this.formula()];
    while (this.accept(',')) operands.push(this.formula());
    return operands;
  }

  /** Reads the flags that follow `word`, and then the operands. */
  protected operation(word: string, readOperands: () => Pattern[]): Pattern {
    let flags = 0;
    if (this.accept('[')) while (!this.accept(']')) flags |= this.flag();
    return this.compound(word, readOperands(), flags);
  }

  protected flag(): number {
    const word = this.next();
    const flag = FLAG_KEYWORDS.get(word) ?? this.fail(`there is no flag '${word}'`);
    this.accept(',');
    return flag;
  }

  protected leaf(kind: Leaf['kind'], text: string): Leaf {
    const isConstant = kind === 'literal' || isConstantName(text);
    return { kind, text, index: this.partCount++, isConstant };
  }

  protected compound(word: string, operands: readonly Pattern[], flags: number): Compound {
    const { operator, predicate } = meaningOf(word);
    const known = OPCODES.get(operator) ?? intrinsicNamed(operator);
    if (!known && !this.isOperator(operator)) {
      const hint = didYouMean(word, [
        ...OPERATORS.keys(),
        ...COMPARISONS.keys(),
        ...OPCODES.keys(),
      ]);
      this.fail(`there is no operation '${word}'${hint}`);
    }
    const commutes =
      predicate !== undefined || isLogical(operator) || (known?.commutative ?? false);
    const text = `${word} ${flags}(${operands.map((operand) => operand.text).join()})`;
    const index = this.partCount++;
    return {
      kind: 'compound',
      text,
      index,
      operator,
      predicate,
      flags,
      operands,
      commutes,
      name: undefined,
    };
  }

  /** For those that are neither opcodes nor intrinsics. */
  protected isOperator(operator: string): boolean {
    return isLogical(operator) || FIELDS.has(operator);
  }

  protected peek(ahead = 0): string | undefined {
    return this.tokens[this.tokens.length - 1 - ahead];
  }

  protected next(): string {
    return this.tokens.pop() ?? this.fail('it ends too soon');
  }

  /** Takes these tokens if they all come next. */
  protected accept(...tokens: readonly string[]): boolean {
    if (!tokens.every((token, ahead) => this.peek(ahead) === token)) return false;
    this.tokens.length -= tokens.length;
    return true;
  }

  /** Reads another text as if it stood here. */
  protected reading<T>(text: string, read: () => T): T {
    this.tokens.push(...tokensOf(text).reverse());
    return read();
  }

  protected after<T>(token: string, read: () => T): T {
    this.expect(token);
    return read();
  }

  protected before<T>(token: string, read: () => T): T {
    const result = read();
    this.expect(token);
    return result;
  }

  private expect(token: string): void {
    if (this.accept(token)) return;
    this.fail(
      `expected '${token}'${this.peek() === undefined ? ' at the end' : `, not '${this.peek()}'`}`,
    );
  }

  protected fail(problem: string): never {
    throw new PatternError(problem);
  }
}

const parsed = new Map<string, Pattern>();

/** Throws {@link PatternError}. */
export function parsePattern(text: string): Pattern {
  let pattern = parsed.get(text);
  if (pattern) return pattern;
  try {
    const reader = new PatternReader(text);
    pattern = reader.formula();
    reader.finish();
  } catch (error) {
    if (error instanceof PatternError) error.message = `in the pattern '${text}', ${error.message}`;
    throw error;
  }
  parsed.set(text, pattern);
  return pattern;
}
