/**
 * The declarations and definitions of one query.
 *
 * What a function is free to choose is a variable. A *fixed* one, such as the result of a `freeze`,
 * is chosen once. An *undef* one is chosen again at each use, so every use of a value gets new
 * copies of the undef variables in it. To make that cheap, a definition takes its variables as
 * parameters: a use is the same call with other arguments.
 */
import { present } from '../../core/support/invariant';
import { apply, bitSort, NoProof, number, type Lanes, type Term } from './terms';

export interface Variable {
  readonly name: string;
  readonly kind: 'fixed' | 'undef';
  readonly width: number;
  /** What it stands for. Variables of one origin are likely to answer each other. */
  readonly origin: string;
}

const VARIABLE = /\$\d+/g;
const MAX_VARIABLES = 400;
const MAX_CHARACTERS = 1_000_000;
/** A term no longer than this is written out wherever it is used. */
const SHORT_TERM = 40;

export class Script {
  private readonly lines: string[] = [];
  private length = 0;
  private readonly variables = new Map<string, Variable>();
  private readonly names = new Map<string, string>();
  /** Whether its models are sure to be real: nothing was left more general than it is. */
  isExact = true;
  /** Whether some input could have been undef, had that been allowed. */
  hasUndefInputs = false;

  constructor(readonly allowsUndefInputs: boolean) {}

  get text(): string {
    return this.lines.join('\n');
  }

  get variableCount(): number {
    return this.variables.size;
  }

  add(line: string): void {
    this.length += line.length;
    if (this.length > MAX_CHARACTERS) throw new NoProof('the functions are too large');
    this.lines.push(line);
  }

  /** A constant or function that the solver picks. Both sides get the same one for one key. */
  unknown(key: string, sort: string, args: readonly (readonly [Term, string])[] = []): Term {
    const signature = `(${args.map(([, argumentSort]) => argumentSort).join(' ')}) ${sort}`;
    let name = this.names.get(key + signature);
    if (!name) {
      this.names.set(key + signature, (name = `k${this.names.size}`));
      this.add(`(declare-fun ${name} ${signature})`);
    }
    return apply(name, ...args.map(([term]) => term));
  }

  variable(kind: Variable['kind'], width: number, origin: string): Term {
    const name = `$${this.variables.size}`;
    this.variables.set(name, { name, kind, width, origin });
    return name;
  }

  variablesIn(text: string): Variable[] {
    const names = [...new Set(text.match(VARIABLE))];
    if (names.length > MAX_VARIABLES) throw new NoProof('there are too many ways to pick undef');
    return names.map((name) => present(this.variables.get(name), 'a variable'));
  }

  /** A short term for a long one. */
  define(term: Term, sort: string): Term {
    if (term.length <= SHORT_TERM) return term;
    const variables = this.variablesIn(term);
    const name = `d${this.lines.length}`;
    this.add(`(define-fun ${name} ${binders(variables)} ${sort} ${term})`);
    return apply(name, ...variables.map((variable) => variable.name));
  }

  bits(term: Term, width: number): Term {
    return this.define(term, bitSort(width));
  }

  truth(term: Term): Term {
    return this.define(term, 'Bool');
  }

  /** The value with new variables of this kind for its undef ones: another use, or a freeze. */
  renewed(lanes: Lanes, kind: Variable['kind']): Lanes {
    const copies = new Map<string, Term>();
    const renew = (term: Term): Term =>
      this.replaceUndef(term, ({ name, width, origin }) => {
        const copy = copies.get(name) ?? this.variable(kind, width, origin);
        copies.set(name, copy);
        return copy;
      });
    return lanes.map(({ bits, poison }) => ({ bits: renew(bits), poison: renew(poison) }));
  }

  /** The term with every undef taken to be zero. */
  settled(term: Term): Term {
    return this.replaceUndef(term, ({ width }) => number(0, width));
  }

  private replaceUndef(term: Term, replacement: (variable: Variable) => Term): Term {
    return term.replace(VARIABLE, (name) => {
      const variable = present(this.variables.get(name), 'a variable');
      return variable.kind === 'undef' ? replacement(variable) : name;
    });
  }
}

export function binders(variables: readonly Variable[]): string {
  return `(${variables.map(({ name, width }) => `(${name} ${bitSort(width)})`).join(' ')})`;
}
