/** The string attributes whose values LLVM reads, and what each may say. */
import type { AttributeSet } from '../ir/attributes';
import { firstComplaint, unless, type Complaint } from './report';

interface ValueRule {
  readonly expected: string;
  readonly fits: (text: string) => boolean;
}

function oneOf(...words: string[]): ValueRule {
  const expected = words.map((word) => `"${word}"`).join(' or ');
  return { expected, fits: (text) => words.includes(text) };
}

function matching(pattern: RegExp, expected: string): ValueRule {
  return { expected, fits: (text) => pattern.test(text) };
}

const SWITCH = matching(/^(true|false|)$/, '"true" or "false"');
const PROTECTION = oneOf('', 'true', 'false');
const COUNT: ValueRule = {
  expected: 'a whole number that fits in 32 bits',
  fits: (text) => /^\d+$/.test(text) && Number(text) < 2 ** 32,
};
const NOT_EMPTY = matching(/[^]/, 'a name');
const DENORMALS = matching(
  /^(ieee|preserve-sign|positive-zero|dynamic|)(,(ieee|preserve-sign|positive-zero|dynamic|))?$/,
  'one or two of ieee, preserve-sign, positive-zero and dynamic',
);

const RULES: Readonly<Record<string, ValueRule>> = {
  'alloc-variant-zeroed': NOT_EMPTY,
  'branch-protection-pauth-lr': PROTECTION,
  'branch-target-enforcement': PROTECTION,
  'denormal-fp-math': DENORMALS,
  'denormal-fp-math-f32': DENORMALS,
  'frame-pointer': oneOf('all', 'non-leaf', 'non-leaf-no-reserve', 'none', 'reserved'),
  'guarded-control-stack': PROTECTION,
  'less-precise-fpmad': SWITCH,
  'modular-format': matching(/^[^,]*,\d+,\d+,[^,]*,/, 'five or more parts with commas between'),
  'no-infs-fp-math': SWITCH,
  'no-inline-line-tables': SWITCH,
  'no-jump-tables': SWITCH,
  'no-nans-fp-math': SWITCH,
  'no-signed-zeros-fp-math': SWITCH,
  'patchable-function-entry': COUNT,
  'patchable-function-entry-section': NOT_EMPTY,
  'patchable-function-prefix': COUNT,
  'profile-sample-accurate': SWITCH,
  'sign-return-address': oneOf('none', 'all', 'non-leaf'),
  'sign-return-address-key': oneOf('a_key', 'b_key'),
  'use-sample-profile': SWITCH,
  'warn-stack-size': COUNT,
};

export function stringAttributesComplaint(set: AttributeSet): Complaint {
  return firstComplaint(set.all, ({ name, text }) => {
    const key = name.slice(1);
    if (text === undefined || !Object.hasOwn(RULES, key)) return undefined;
    if (!RULES[key].fits(text)) return `"${key}" must be ${RULES[key].expected}, not "${text}"`;
    if (key !== 'sign-return-address-key') return undefined;
    return unless(set.has('"sign-return-address'), `"${key}" needs "sign-return-address" too`);
  });
}

/** An instruction set, a mask or none, a length, a letter for each parameter, and a name. */
const VARIANT = /^_ZGV(?:_LLVM_|.)[MN](?:\d+|x)((?:[vulRLU][sna\d]*)+)_[^(]+(?:\(.+\))?$/;

export function vectorVariantComplaint(set: AttributeSet, parameterCount: number): Complaint {
  const name = set.string('vector-function-abi-variant');
  if (name === undefined) return undefined;
  const letters = VARIANT.exec(name.split(',')[0])?.[1].match(/[vulRLU]/g);
  if (letters?.length === parameterCount) return undefined;
  return `"${name}" does not name a variant of this function as the vector function ABI says`;
}
