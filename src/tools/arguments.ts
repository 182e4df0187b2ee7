/** Command lines as LLVM's tools spell them: one dash or two, and a value after `=` or a space. */
import { didYouMean } from '../core/support/nearest-names';
import { ToolError, Unsupported } from './tool';

export interface OptionSpec {
  readonly name: string;
  /** A switch takes no value, or one after `=`: `-S`, `-keep-loops=false`. */
  readonly kind: 'switch' | 'number' | 'text';
  readonly summary: string;
  /** What to call the value in `--help`. */
  readonly placeholder?: string;
  /** Left out of `--help`. */
  readonly isUnlisted?: boolean;
  /** Whether the value follows the name directly, as in `-DNAME=1`. */
  readonly isJoined?: boolean;
  /** Whether the value, which then needs its `=`, may be left out to mean the empty text. */
  readonly isValueOptional?: boolean;
}

type OptionValue = boolean | number | string;

export class Arguments {
  readonly positionals: string[] = [];
  /** Every option given, in order. `words` is how it was written. */
  readonly given: { name: string; value: OptionValue; words: string[] }[] = [];

  /**
   * Throws {@link ToolError} on a word that fits no spec. With `passesOn`, such a word is a
   * positional if it comes after the first: it is meant for the program that the first one names.
   */
  constructor(words: readonly string[], specs: readonly OptionSpec[], passesOn = false) {
    for (let at = 0; at < words.length; at++) {
      const [, name, inline] = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(words[at]) ?? [];
      const isForProgram =
        passesOn && this.positionals.length > 0 && !specs.some((spec) => spec.name === name);
      if (name === undefined || isForProgram) {
        this.positionals.push(words[at]);
        continue;
      }
      const joined = specs.find((spec) => spec.isJoined && name.startsWith(spec.name));
      if (joined) {
        const value = valueOf(joined, words[at].replace(/^--?/, '').slice(joined.name.length));
        this.given.push({ name: joined.name, value, words: [words[at]] });
        continue;
      }
      const spec = findSpec(specs, name);
      const first = at;
      const implied = spec.isValueOptional ? '' : undefined;
      const text = inline ?? implied ?? (spec.kind === 'switch' ? 'true' : words[++at]);
      this.given.push({ name, value: valueOf(spec, text), words: words.slice(first, at + 1) });
    }
  }

  /** The last value given, if any. */
  private last(name: string): OptionValue | undefined {
    return this.given.findLast((option) => option.name === name)?.value;
  }

  isOn(name: string): boolean {
    return this.last(name) === true;
  }

  text(name: string): string | undefined {
    return this.last(name)?.toString();
  }

  /** Every value of an option that may be repeated. */
  texts(name: string): string[] {
    return this.given.filter((option) => option.name === name).map(({ value }) => String(value));
  }

  /** The items of an option that may be repeated, and takes several with commas between them. */
  list(name: string): string[] {
    return this.texts(name).flatMap((text) => text.split(',').filter(Boolean));
  }

  number(name: string): number | undefined {
    const value = this.last(name);
    return typeof value === 'number' ? value : undefined;
  }

  /** A number that must be at least `least`. */
  atLeast(name: string, least: number): number | undefined {
    const value = this.number(name);
    if (value !== undefined && value < least) throw new ToolError(`-${name} is at least ${least}`);
    return value;
  }

  /** The one input file; `-` stands for standard input. */
  inputPath(): string {
    if (this.positionals.length <= 1) return this.positionals[0] ?? '-';
    throw new ToolError(`expected one input file, but got ${this.positionals.join(' and ')}`);
  }
}

function findSpec(specs: readonly OptionSpec[], name: string): OptionSpec {
  const spec = specs.find((candidate) => candidate.name === name);
  if (spec) return spec;
  const known = specs.map((candidate) => `-${candidate.name}`);
  throw new Unsupported(
    `irlab does not have the option '-${name}'${didYouMean(`-${name}`, known)}`,
  );
}

function valueOf({ name, kind }: OptionSpec, text: string | undefined): OptionValue {
  if (text === undefined) throw new ToolError(`-${name} needs a value`);
  if (kind === 'text') return text;
  if (kind === 'number') {
    if (/^-?\d+$/.test(text)) return Number(text);
    throw new ToolError(`-${name} needs a number, not '${text}'`);
  }
  if (/^(true|1|false|0)$/i.test(text)) return /^(true|1)$/i.test(text);
  throw new ToolError(`-${name} is true or false, not '${text}'`);
}
