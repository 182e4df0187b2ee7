/** Why a user's pattern could never match. The built-in passes have tests to tell them that. */
import { FLAG_KEYWORDS } from '../core/ir/flags';
import { OPCODES } from '../core/ir/opcodes';
import { PatternError, PatternReader, type Pattern } from '../core/pattern/pattern';
import { didYouMean } from '../core/support/nearest-names';

const LETTERS = 'x y z a b c are any values, and C D E are integer constants';

/** Operators of C that are two operations in IR. */
const NEEDS_SIGN = / (>>|[/%]|[<>]=?) /;

const known = new Map<string, string | undefined>();

/** Follows "the pattern '...', ". */
export function objectionToPattern(text: string): string | undefined {
  if (!known.has(text)) known.set(text, objectionToText(text));
  return known.get(text);
}

function objectionToText(text: string): string | undefined {
  const flags = text.match(/(?<=\[)[^\]]*/g)?.flatMap((list) => list.split(' ')) ?? [];
  const oddFlag = flags.find((flag) => !FLAG_KEYWORDS.has(flag));
  if (oddFlag !== undefined) {
    return `in which '${oddFlag}' is no flag${didYouMean(oddFlag, FLAG_KEYWORDS.keys())}`;
  }
  const unsigned = NEEDS_SIGN.exec(text)?.[1];
  if (unsigned) {
    return `but '${unsigned}' must say signed or unsigned: '${unsigned}s' or '${unsigned}u'`;
  }
  try {
    const reader = new PatternReader(text);
    const pattern = reader.formula();
    reader.finish();
    return objectionToPart(pattern);
  } catch (error) {
    if (error instanceof PatternError) return `which cannot be read: ${error.message}`;
    throw error;
  }
}

function objectionToPart(pattern: Pattern): string | undefined {
  if (pattern.kind !== 'compound') {
    const { kind, text } = pattern;
    if (kind === 'variable') {
      return /^[xyzabcCDE]$/.test(text)
        ? undefined
        : `but there is no letter '${text}': ${LETTERS}`;
    }
    return /\.\d*[1-9]/.test(text) ? `but a float such as ${text} must be whole` : undefined;
  }
  const { operator, operands } = pattern;
  const most = { binary: 2, compare: 2, cast: 1 }[OPCODES.get(operator)?.form as 'binary'];
  if (operands.length > most) return `which gives '${operator}' too many operands`;
  return operands.map(objectionToPart).find(Boolean);
}
