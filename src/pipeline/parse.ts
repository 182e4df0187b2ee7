/** The syntax of `-passes=`: names, `<parameters>` and `function(...)` nesting. */
import { didYouMean } from '../core/support/nearest-names';
import { PASSES } from '../passes';
import type { OptionValues, Pass, PassOption } from '../passes/pass';
import { LLVM_PASSES } from './llvm-passes.generated';

/** One pass in a pipeline. */
export interface Step {
  readonly pass: Pass;
  /** As it was written, with its parameters. */
  readonly text: string;
  readonly options: OptionValues;
}

interface PipelineError {
  readonly error: string;
  /** If all that is wrong is that irlab lacks some of LLVM's passes: the pipeline without them. */
  readonly rest?: string;
}

export type ParsedPipeline = { readonly steps: readonly Step[] } | PipelineError;

/** The values of pass flags such as `-hoist-common-insts`, by name. */
export type FlagValues = ReadonlyMap<string, boolean | number>;

class Malformed extends Error {}

const ELEMENT = /\s*([^\s,()<>]*)(?:<([^>]*)>)?\s*/y;

/** `plugins` are the user's own passes, which may be named beside the built-in ones. */
export function parsePipeline(
  text: string,
  flags: FlagValues = new Map(),
  plugins: readonly Pass[] = [],
): ParsedPipeline {
  try {
    return text.trim() === '' ? { steps: [] } : readSteps(text, flags, [...plugins, ...PASSES]);
  } catch (error) {
    if (error instanceof Malformed) return { error: error.message };
    throw error;
  }
}

/** Every pass runs on each function in turn, so nesting only needs to be checked. */
function readSteps(text: string, flags: FlagValues, passes: readonly Pass[]): ParsedPipeline {
  const findPass = (name: string): Pass | undefined => passes.find((pass) => pass.name === name);
  const steps: Step[] = [];
  const lacking = new Set<string>();
  const open: string[] = [];
  for (let at = 0; ; at++) {
    ELEMENT.lastIndex = at;
    const [element = '', name = '', parameters = ''] = ELEMENT.exec(text) ?? [];
    at += element.length;
    if (text[at] === '<') throw new Malformed(`the '<' after '${name}' has no closing '>'`);
    if (name === '') throw new Malformed(`expected the name of a pass at character ${at + 1}`);
    if (text[at] === '(') {
      checkAdaptor(name, open);
      open.push(name);
      continue;
    }
    // The `<domtree>` of `print<domtree>` is part of its name.
    const named = findPass(element.trim());
    const pass = named ?? findPass(name);
    if (pass) {
      checkNesting(pass, open);
      const options = readOptions(pass, named ? '' : parameters, flags);
      steps.push({ pass, text: element.trim(), options });
    } else {
      checkIsInLlvm(name, passes);
      lacking.add(element.trim());
    }

    for (; /[\s)]/.test(text[at] ?? ''); at++) {
      if (text[at] === ')' && !open.pop()) throw new Malformed("there is a ')' too many");
    }
    if (at === text.length) break;
    if (text[at] !== ',') throw new Malformed(`expected ',' after '${name}'`);
  }
  if (open.length > 0) throw new Malformed(`'${open.at(-1)}(' has no closing ')'`);
  if (lacking.size === 0) return { steps };
  return {
    error: `irlab does not have LLVM's ${[...lacking].join(', ')}`,
    rest: steps.map((step) => step.text).join(),
  };
}

/** From the outside in. */
const ADAPTORS = ['module', 'cgscc', 'function', 'loop', 'loop-mssa'];
const isLoopAdaptor = (name = ''): boolean => name.startsWith('loop');

function checkAdaptor(name: string, enclosing: readonly string[]): void {
  if (!ADAPTORS.includes(name)) {
    throw new Malformed(`irlab has no '${name}(...)': passes nest in ${ADAPTORS.join(', ')}`);
  }
  const outer = enclosing.at(-1) ?? 'module';
  if (ADAPTORS.indexOf(name) < ADAPTORS.indexOf(outer) && !isLoopAdaptor(name)) {
    throw new Malformed(`'${name}(...)' cannot be inside '${outer}(...)'`);
  }
}

function checkNesting({ name, isLoopPass }: Pass, enclosing: readonly string[]): void {
  if (isLoopPass || !isLoopAdaptor(enclosing.at(-1))) return;
  throw new Malformed(
    `${name} is not a loop pass, so it cannot be inside '${enclosing.at(-1)}(...)'`,
  );
}

function checkIsInLlvm(name: string, passes: readonly Pass[]): void {
  if (LLVM_PASSES.includes(name)) return;
  const names = passes.map((candidate) => candidate.name);
  const hint = didYouMean(name, names) || `; irlab has ${names.join(', ')}`;
  throw new Malformed(`unknown pass '${name}'${hint}`);
}

function readOptions(pass: Pass, parameters: string, flags: FlagValues): OptionValues {
  const options = Object.entries(pass.options ?? {});
  const values = Object.fromEntries(options.map(([key, option]) => [key, option.default]));
  for (const written of parameters.split(';').filter(Boolean)) {
    const [, negated, name, value] = /^(no-)?([^=]*)(?:=(.*))?$/s.exec(written) ?? [];
    const found = options.find(([, option]) => option.parameter === name);
    if (!found) {
      const known = options.flatMap(([, option]) => option.parameter ?? []);
      throw new Malformed(`${pass.name} has no parameter '${name}'${didYouMean(name, known)}`);
    }
    const [key, option] = found;
    values[key] = parameterValue(option, negated !== undefined, value);
  }
  for (const [key, { flag = '' }] of options) values[key] = flags.get(flag) ?? values[key];
  return values;
}

function parameterValue(
  { parameter, default: usual }: PassOption,
  negated: boolean,
  value: string | undefined,
): boolean | number {
  if (typeof usual === 'boolean') {
    if (value === undefined) return !negated;
    throw new Malformed(`write '${parameter}' or 'no-${parameter}', without a value`);
  }
  if (!negated && /^-?\d+$/.test(value ?? '')) return Number(value);
  throw new Malformed(`'${parameter}' needs a number, as in '${parameter}=${usual}'`);
}
