/** Turns a check file into something that can be matched against any number of inputs. */
import { bytesOfText, textOfBytes } from '../core/support/bytes';
import { SourceText, type Diagnostic } from '../core/support/diagnostic';
import { Cursor } from './cursor';
import { directivesIn, isPrefix, type Directive, type DirectiveKind } from './directives';
import { evaluate, readNumericBlock } from './expression';
import { Malformed } from './malformed';
import { normalize } from './normalize';
import { PatternBuilder, PatternContext, type Pattern } from './pattern';
import { Declarations, Unmatchable, Variables } from './variables';

/** FileCheck's options, by the same names. */
export interface CheckOptions {
  readonly checkPrefixes?: readonly string[];
  readonly commentPrefixes?: readonly string[];
  readonly implicitCheckNot?: readonly string[];
  /** What follows each `-D`: `NAME=text` or `#NAME=expression`. */
  readonly defines?: readonly string[];
  readonly allowUnusedPrefixes?: boolean;
  readonly allowDagOverlap?: boolean;
  readonly enableVarScope?: boolean;
  readonly ignoreCase?: boolean;
  readonly matchFullLines?: boolean;
  readonly strictWhitespace?: boolean;
}

export interface Check {
  /** Such as `CHECK-NEXT`. */
  readonly name: string;
  readonly kind: DirectiveKind;
  readonly count: number;
  readonly pattern: Pattern;
  /** The pattern as it was written. */
  readonly text: string;
  /** Where the pattern is in the check file. One from the command line is nowhere. */
  readonly offset?: number;
}

export interface CompiledChecks {
  /** The check file, normalized. */
  readonly source: SourceText;
  readonly checks: readonly Check[];
  readonly implicitNots: readonly Check[];
  readonly predefined: Variables;
  readonly options: CheckOptions;
}

export interface CompileError {
  readonly message: string;
  /** Present when the mistake is on one line of the check file. */
  readonly diagnostic?: Diagnostic;
}

/** A mistake in the options, which has no place in the check file. */
class BadOption extends Error {}

export function compileChecks(
  text: string,
  options: CheckOptions = {},
): CompiledChecks | { readonly error: CompileError } {
  const source = new SourceText(normalize(text, options.strictWhitespace));
  try {
    return compile(source, options);
  } catch (error) {
    if (!(error instanceof Malformed || error instanceof BadOption)) throw error;
    const message = textOfBytes(error.message);
    if (error instanceof BadOption) return { error: { message } };
    return { error: { message, diagnostic: source.diagnostic('error', message, error.offset) } };
  }
}

function compile(source: SourceText, options: CheckOptions): CompiledChecks {
  const prefixes = options.checkPrefixes?.length ? options.checkPrefixes : ['CHECK'];
  const comments = options.commentPrefixes?.length ? options.commentPrefixes : ['COM', 'RUN'];
  validatePrefixes([...prefixes, ...comments]);

  const context = new PatternContext(new Declarations(), options.ignoreCase ?? false);
  const predefined = new Variables();
  for (const define of options.defines ?? []) {
    inOption(`-D${define}`, () => predefine(bytesOfText(define), context.declarations, predefined));
  }
  const implicitNots = (options.implicitCheckNot ?? []).map((text) => {
    return inOption(`--implicit-check-not=${text}`, () => implicitNot(bytesOfText(text), context));
  });

  const checks: Check[] = [];
  const unused = new Set(prefixes);
  let hasPrevious = false;
  for (const directive of directivesIn(source.text, prefixes, comments)) {
    const { name, kind, start } = directive;
    checks.push(compileDirective(directive, source.lineOf(start), context, options));
    if (!hasPrevious && (kind === 'NEXT' || kind === 'SAME' || kind === 'EMPTY')) {
      throw new Malformed(`${name} needs a '${directive.prefix}:' line before it`, start);
    }
    hasPrevious ||= kind !== 'DAG' && kind !== 'NOT';
    unused.delete(directive.prefix);
  }

  const needsNoLines = implicitNots.length > 0 && !options.checkPrefixes?.length;
  if (!needsNoLines && (checks.length === 0 || (unused.size > 0 && !options.allowUnusedPrefixes))) {
    const missing = [...unused].map((prefix) => `'${prefix}:'`).join(' or ');
    throw new BadOption(`the check file has no line with ${missing}`);
  }
  return { source, checks, implicitNots, predefined, options };
}

function validatePrefixes(prefixes: readonly string[]): void {
  const seen = new Set<string>();
  for (const prefix of prefixes) {
    if (!isPrefix(prefix)) {
      const written = bytesOfText(prefix);
      throw new BadOption(`'${written}' cannot be a prefix: use letters, digits, '-' and '_'`);
    }
    if (seen.has(prefix)) throw new BadOption(`'${prefix}' is already a check or comment prefix`);
    seen.add(prefix);
  }
}

function inOption<T>(option: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Malformed || error instanceof Unmatchable)) throw error;
    throw new BadOption(`${bytesOfText(option)}: ${error.message}`);
  }
}

function predefine(define: string, declarations: Declarations, variables: Variables): void {
  const equals = define.indexOf('=');
  if (equals < 0) throw new Malformed("a definition needs an '='", 0);
  const [name, value] = [define.slice(0, equals), define.slice(equals + 1)];
  if (!name.startsWith('#')) {
    return variables.set(declarations.declareString(new Cursor(name, 0)), value);
  }
  const block = new Cursor(`${name.slice(1)}:==${value}`, 0);
  const { defines = '', expression } = readNumericBlock(block, declarations, undefined);
  variables.set(defines, evaluate(expression, variables));
}

function implicitNot(written: string, context: PatternContext): Check {
  const text = written.slice(0, lengthWithoutTrailingSpace(written));
  if (text === '') throw new Malformed('the pattern is empty', 0);
  const pattern = new PatternBuilder(context, undefined).addPattern(new Cursor(text, 0));
  return { name: '--implicit-check-not', kind: 'NOT', count: 1, pattern, text };
}

function compileDirective(
  { name, kind, count, isLiteral, body, bodyStart }: Directive,
  line: number,
  context: PatternContext,
  { matchFullLines, strictWhitespace }: CheckOptions,
): Check {
  const isExact = matchFullLines && strictWhitespace;
  const indent = isExact ? 0 : body.search(/[^ \t]|$/);
  const text = isExact ? body : body.slice(indent, lengthWithoutTrailingSpace(body));
  const offset = bodyStart + indent;
  if ((text === '') !== (kind === 'EMPTY')) {
    throw new Malformed(`${name} ${text === '' ? 'needs a' : 'takes no'} pattern`, offset);
  }

  const pattern = new PatternBuilder(context, line);
  if (kind === 'EMPTY') pattern.addText('\n').addRegex('$');
  else if (isLiteral) pattern.addText(text);
  else if (matchFullLines && kind !== 'NOT') {
    const margin = strictWhitespace ? '' : ' *';
    pattern.addRegex(`^${margin}`).addPattern(new Cursor(text, offset)).addRegex(`${margin}$`);
  } else pattern.addPattern(new Cursor(text, offset));

  // Labels are found before the lines between them are matched, when no variable is set yet.
  const usesVariable = pattern.parts.some((part) => 'name' in part);
  if (kind === 'LABEL' && (usesVariable || pattern.captures.some(({ format }) => !format))) {
    throw new Malformed(`${name} cannot set or use a variable`, bodyStart - name.length - 1);
  }
  return { name, kind, count, pattern, text, offset };
}

function lengthWithoutTrailingSpace(text: string): number {
  let length = text.length;
  while (text[length - 1] === ' ' || text[length - 1] === '\t') length--;
  return length;
}
