/**
 * One line for a family of rules. A header names placeholders, and each rule that is indented under
 * it is written out once for each of their values:
 *
 *   for $P in == !=:
 *     (x ^ y) $P 0 = x $P y
 *   for ($op $unit) in (+ 0) (* 1):
 *     c ? {x $op y} : x = x $op (c ? y : $unit)
 *   for $s in u s:
 *     (x <$s y) ? x : y = $smin(x, y)
 *
 * The values may be one of the {@link SETS}. `$P.inverse` and the other {@link RELATIVES} give a
 * related operator. Headers nest.
 */
import { inverseFloatPredicate, inverseIntegerPredicate, swappedPredicate } from '../ir/predicates';
import { FLOAT_PREDICATES } from '../numeric/float-arithmetic';
import type { IntegerPredicate } from '../numeric/integer';
import { COMPARISONS } from '../pattern/pattern';

const SETS = new Map([
  ['equalities', '== !='],
  ['unsigned', '<u <=u >u >=u'],
  ['signed', '<s <=s >s >=s'],
  ['orders', '<u <=u >u >=u <s <=s >s >=s'],
  ['comparisons', '== != <u <=u >u >=u <s <=s >s >=s'],
  /** One of each pair that mirror each other, for a rule whose two sides are alike. */
  ['relations', '== != <u <=u <s <=s'],
  /** All that a comparison with a constant is left with. */
  ['strict', '== != <u >u <s >s'],
  ['logic', '& | ^'],
  ['shifts', '<< >>u >>s'],
  ['extrema', 'umin umax smin smax'],
]);

function symbolOf(predicate: IntegerPredicate): string | undefined {
  return [...COMPARISONS].find(([, own]) => own === predicate)?.[0];
}

const DUALS = [
  '& |',
  '&& ||',
  'umin umax',
  'smin smax',
  'zext sext',
  'minnum maxnum',
  'minimum maximum',
];

const RELATIVES: Readonly<Record<string, (word: string) => string | undefined>> = {
  /** The comparison with the other result. */
  inverse(word) {
    const float = FLOAT_PREDICATES.find((name) => name === word);
    const integer = COMPARISONS.get(word) as IntegerPredicate | undefined;
    return float
      ? inverseFloatPredicate(float)
      : integer && symbolOf(inverseIntegerPredicate(integer));
  },
  /** The same comparison for the operands in the other order. */
  swapped(word) {
    const float = FLOAT_PREDICATES.find((name) => name === word);
    const integer = COMPARISONS.get(word) as IntegerPredicate | undefined;
    return float ? swappedPredicate(float) : integer && symbolOf(swappedPredicate(integer));
  },
  signed: (word) => word.replace(/u$/, 's').replace(/^u(?=min|max)/, 's'),
  unsigned: (word) => word.replace(/s$/, 'u').replace(/^s(?=min|max)/, 'u'),
  /** `<` for `<=`, and the reverse. */
  flipped: (word) => word.replace(/^([<>])(=?)/, (_, sign, equal) => (equal ? sign : `${sign}=`)),
  dual(word) {
    const pair = DUALS.map((both) => both.split(' ')).find((both) => both.includes(word));
    return pair?.find((other) => other !== word);
  },
};

export interface RuleLine {
  readonly text: string;
  /** The first line that it was made from, as it is written. */
  readonly source: string;
}

type Filling = ReadonlyMap<string, string>;
type Refusal = (problem: string, source: string) => Error;

const MAX_FILLINGS = 500;
const CONTINUATION = /^(=|if|and|or|unless|where)\s/;
const HEADER = /^for \(?(.+?)\)? in (.+):$/;
const PLACEHOLDER = new RegExp(
  String.raw`\$(\w+)((?:\.(?:${Object.keys(RELATIVES).join('|')}))*)`,
  'g',
);

/** The rules of a text, each on one line and written out in full. */
export function expandLines(text: string, refusal: Refusal): RuleLine[] {
  const lines: { text: string; source: string; indent: number }[] = [];
  for (const written of text.split('\n')) {
    const source = written.trim();
    const line = source
      .replace(/\/\/.*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    const last = lines.at(-1);
    if (last && (CONTINUATION.test(line) || last.text.endsWith(','))) last.text += ` ${line}`;
    else if (line !== '') lines.push({ text: line, source, indent: written.search(/\S/) });
  }

  const headers: { indent: number; fillings: Filling[] }[] = [];
  return lines.flatMap(({ text: line, source, indent }) => {
    while (indent <= (headers.at(-1)?.indent ?? -1)) headers.pop();
    const fail = (problem: string): never => {
      throw refusal(problem, source);
    };
    const outer = headers.at(-1)?.fillings ?? [new Map<string, string>()];
    if (!line.startsWith('for ')) {
      const texts = new Set(outer.map((filling) => filled(line, filling, fail)));
      return Array.from(texts, (own) => ({ text: own, source }));
    }
    const [, names, values] = HEADER.exec(line) ?? fail("a header reads 'for $P in == !=:'");
    const fillings = outer.flatMap((known) => {
      const added = fillingsOf(names.split(' '), filled(values, known, fail), fail);
      return added.map((filling) => new Map([...known, ...filling]));
    });
    if (fillings.length > MAX_FILLINGS)
      fail(`the headers make over ${MAX_FILLINGS} rules of a line`);
    headers.push({ indent, fillings });
    return [];
  });
}

function fillingsOf(
  names: readonly string[],
  text: string,
  fail: (problem: string) => never,
): Filling[] {
  if (!names.every((name) => /^\$\w+$/.test(name))) fail("a placeholder starts with '$'");
  const rows =
    names.length === 1
      ? text
          .split(' ')
          .flatMap((word) => SETS.get(word)?.split(' ') ?? word)
          .map((word) => [word])
      : text
          .slice(1, -1)
          .split(') (')
          .map((row) => row.split(' '));
  if (rows.some((row) => row.length !== names.length))
    fail(`each row needs ${names.length} values`);
  return rows.map((row) => new Map(row.map((value, at) => [names[at].slice(1), value])));
}

function filled(line: string, filling: Filling, fail: (problem: string) => never): string {
  return line.replace(PLACEHOLDER, (_, word: string, suffixes: string) => {
    // In `$smin`, the placeholder is `$s`.
    let name = word;
    while (name !== '' && !filling.has(name)) name = name.slice(0, -1);
    let value = (filling.get(name) ?? fail(`no header names $${word}`)) + word.slice(name.length);
    for (const suffix of suffixes.split('.').slice(1)) {
      value = RELATIVES[suffix](value) ?? fail(`'${value}' has no ${suffix}`);
    }
    return value;
  });
}
