/**
 * Patterns: shapes of IR, written as formulas.
 *
 *   x  y  c                  any value; the same letter twice means the same value
 *   C  D                     an integer constant, or a vector of one
 *   0  -1  true  MIN  MAX    that constant; MIN and MAX are the signed limits
 *   1.0  -0.0  inf  nan      that float
 *   undef  poison
 *   ~x  -x                   x ^ -1 and 0 - x
 *   x + y   x >>s y          an operation; `u` and `s` say unsigned or signed
 *   x <u y  x == y           an `icmp`
 *   x fadd y  x olt y        a float operation or an `fcmp`, by its own name
 *   x +[nuw] y               the same, with at least these flags
 *   c ? x : y                a `select`
 *   a && b  a || b           `and` or `or` of booleans, or the `select` that stands for it
 *   zext(x)  umax(x, y)      any other opcode, or an intrinsic; later operands may be left out
 *
 * There is no precedence: an operand that is itself an operation stands in parentheses.
 */
import { FLOAT_PREDICATES } from '../numeric/float-arithmetic';
import { invariant, present } from '../support/invariant';
import { FLAG_KEYWORDS } from '../ir/flags';
import { INTRINSICS } from '../ir/intrinsics';
import { OPCODES } from '../ir/opcodes';
import type { Predicate } from '../ir/predicates';

export type Pattern = { readonly kind: 'variable' | 'literal'; readonly text: string } | Compound;

export interface Compound {
  readonly kind: 'compound';
  /** Equal for equal patterns. */
  readonly text: string;
  /** An opcode, an intrinsic without its `llvm.`, `&&` or `||`. */
  readonly operator: string;
  readonly predicate: Predicate | undefined;
  readonly flags: number;
  readonly operands: readonly Pattern[];
  /**
   * Whether the first two operands may be exchanged. A comparison then turns its predicate round.
   */
  readonly commutes: boolean;
}

const OPERATORS: Readonly<Record<string, string>> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/u': 'udiv',
  '/s': 'sdiv',
  '%u': 'urem',
  '%s': 'srem',
  '<<': 'shl',
  '>>u': 'lshr',
  '>>s': 'ashr',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
};

const COMPARISONS: Readonly<Record<string, Predicate>> = {
  '==': 'eq',
  '!=': 'ne',
  '<u': 'ult',
  '<=u': 'ule',
  '>u': 'ugt',
  '>=u': 'uge',
  '<s': 'slt',
  '<=s': 'sle',
  '>s': 'sgt',
  '>=s': 'sge',
};

const TOKEN = /\[[a-z ]+\]|-?\d+(\.\d+)?|-?inf\b|[A-Za-z][\w.]*|[<>/%=!&|]+[us]?|\S/g;
const LITERAL = /^(-?\d.*|-?inf|nan|true|false|undef|poison|MIN|MAX)$/;

function compound(word: string, operands: readonly Pattern[], flags: number): Compound {
  const floatPredicate = FLOAT_PREDICATES.find((name) => name === word);
  const predicate = floatPredicate ?? COMPARISONS[word];
  const comparison = floatPredicate ? 'fcmp' : 'icmp';
  const operator = predicate ? comparison : (OPERATORS[word] ?? word);
  const commutes =
    predicate !== undefined ||
    ['&&', '||'].includes(operator) ||
    (OPCODES.get(operator)?.commutative ??
      INTRINSICS.get(`llvm.${operator}`)?.commutative ??
      false);
  const text = `${word} ${flags}(${operands.map((operand) => operand.text).join()})`;
  return { kind: 'compound', text, operator, predicate, flags, operands, commutes };
}

class PatternReader {
  private readonly tokens: string[];

  constructor(private readonly text: string) {
    this.tokens = (text.match(TOKEN) ?? []).toReversed();
  }

  whole(): Pattern {
    const pattern = this.formula();
    invariant(this.tokens.length === 0, `all of "${this.text}" is a pattern`);
    return pattern;
  }

  private formula(): Pattern {
    const left = this.operand();
    if ([undefined, ')', ',', ':'].includes(this.tokens.at(-1))) return left;
    const word = this.next();
    const flags = this.flags();
    const right = this.operand();
    if (word !== '?') return compound(word, [left, right], flags);
    this.expect(':');
    return compound('select', [left, right, this.operand()], flags);
  }

  private operand(): Pattern {
    const word = this.next();
    if (LITERAL.test(word)) return { kind: 'literal', text: word };
    if (/^[A-Za-z]$/.test(word)) return { kind: 'variable', text: word };
    if (word === '~') return compound('^', [this.operand(), { kind: 'literal', text: '-1' }], 0);
    if (word === '-') return compound('-', [{ kind: 'literal', text: '0' }, this.operand()], 0);
    const flags = this.flags();
    if (word !== '(') this.expect('(');
    const operands = [this.formula()];
    while (this.accept(',')) operands.push(this.formula());
    this.expect(')');
    return word === '(' ? operands[0] : compound(word, operands, flags);
  }

  private flags(): number {
    if (!this.tokens.at(-1)?.startsWith('[')) return 0;
    const words = this.next().slice(1, -1).split(' ');
    return words.reduce((all, word) => all | present(FLAG_KEYWORDS.get(word), `flag ${word}`), 0);
  }

  private next(): string {
    return present(this.tokens.pop(), `the end of "${this.text}"`);
  }

  private accept(token: string): boolean {
    return this.tokens.at(-1) === token && this.tokens.pop() !== undefined;
  }

  private expect(token: string): void {
    invariant(this.accept(token), `"${this.text}" has its ${token}`);
  }
}

const parsed = new Map<string, Pattern>();

export function parsePattern(text: string): Pattern {
  let pattern = parsed.get(text);
  if (!pattern) parsed.set(text, (pattern = new PatternReader(text).whole()));
  return pattern;
}
