/** Reads and writes what stands between a pass's `<` and `>`. */
import { didYouMean } from '../core/support/nearest-names';
import type { Level, Pass, PassOption } from '../passes/pass';
import { MalformedPipeline } from './syntax';
import type { Step } from './tree';

/** The values of pass flags such as `-hoist-common-insts`, by name. */
export type FlagValues = ReadonlyMap<string, boolean | number>;

export function readOptions(
  pass: Pass,
  parameters: string,
  flags: FlagValues,
  level?: Level,
  earlier?: ReadonlySet<string>,
): Pick<Step, 'options' | 'given'> {
  const all = Object.entries(pass.options ?? {});
  const set = new Map(parameters.split(';').flatMap((text) => (text ? [read(pass, text)] : [])));
  for (const [key, { flag = '', isOnAfter = '', parameterWins }] of all) {
    const value = earlier?.has(isOnAfter) ? true : flags.get(flag);
    if (value !== undefined && !(parameterWins && set.has(key))) set.set(key, value);
  }
  const options = Object.fromEntries(
    all.map(([key, own]) => [key, set.get(key) ?? (level && own.byLevel?.[level]) ?? own.default]),
  );
  return { options, given: new Set(set.keys()) };
}

const usualOptions = new WeakMap<Pass, Pick<Step, 'options' | 'given'>>();

/** For a pass that an adaptor runs by itself, as `loop(...)` runs `lcssa`. */
export function usualOptionsOf(pass: Pass): Pick<Step, 'options' | 'given'> {
  const options = usualOptions.get(pass) ?? readOptions(pass, '', new Map());
  usualOptions.set(pass, options);
  return options;
}

function read(pass: Pass, written: string): [key: string, value: boolean | number] {
  const all = Object.entries(pass.options ?? {});
  const [, negated, name, value] = /^(no-)?([^=]*)(?:=(.*))?$/s.exec(written) ?? [];
  for (const [key, option] of all) {
    const { parameter, opposite, isJoined } = option;
    if (written === opposite) return [key, false];
    const joined = isJoined && /^(\D+)(\d+)$/.exec(written);
    if (joined && joined[1] === parameter) return [key, Number(joined[2])];
    if (name === parameter) return [key, valueOf(option, negated !== undefined, value)];
  }
  const known = all.flatMap(([, option]) => [option.parameter ?? [], option.opposite ?? []].flat());
  throw new MalformedPipeline(`${pass.name} has no parameter '${name}'${didYouMean(name, known)}`);
}

function valueOf(option: PassOption, isNegated: boolean, text?: string): boolean | number {
  const { parameter, default: usual } = option;
  if (typeof usual === 'boolean') {
    if (text === undefined) return !isNegated;
    throw new MalformedPipeline(`write '${parameter}' or 'no-${parameter}', without a value`);
  }
  if (!isNegated && /^-?\d+$/.test(text ?? '')) return Number(text);
  const example = parameterText(option, usual);
  throw new MalformedPipeline(`'${parameter}' needs a number, as in '${example}'`);
}

function parameterText(option: PassOption, value: boolean | number): string {
  const { parameter = '', opposite = `no-${parameter}`, isJoined } = option;
  if (typeof value === 'number') return `${parameter}${isJoined ? '' : '='}${value}`;
  return value ? parameter : opposite;
}

/** The step as `-print-pipeline-passes` shows it. */
export function fullText({ pass, text, options, given }: Step): string {
  if (pass.omission) return text;
  const shown = Object.entries(pass.options ?? {}).filter(([key, option]) => {
    if (option.parameter === undefined || option.printed === 'never') return false;
    return option.printed !== 'if changed' || options[key] !== option.default;
  });
  if (shown.length === 0) return pass.name;
  const texts = shown.flatMap(([key, option]) => {
    return option.printed === 'if given' && !given.has(key)
      ? []
      : parameterText(option, options[key]);
  });
  return `${pass.name}<${texts.join(';')}>`;
}
