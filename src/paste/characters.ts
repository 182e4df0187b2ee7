/** Characters that web pages, word processors and mail archives put in the place of others. */
import { decodeHTMLStrict } from 'entities';
import { mended, type Mender } from './mender';
import { codeOnly, replaceInCode } from './recognize';

export const byteOrderMark: Mender = (text) =>
  text.startsWith('\ufeff') ? mended(text.slice(1), 'Removed the byte order mark') : undefined;

export const lineEnds: Mender = (text) => {
  const result = text.replace(/\r\r?\n|[\r\u0085\u2028\u2029]/g, '\n');
  return result === text ? undefined : mended(result, 'Changed the line endings to LF');
};

/**
 * A string may hold any character, so only one in the code itself is a sign of damage. But
 * whatever did that damage did not spare the strings, so then they are mended too.
 */
function substitution(pattern: RegExp, replacement: string, repair: string): Mender {
  return (text) => {
    if (text.search(pattern) < 0 || codeOnly(text).search(pattern) < 0) return undefined;
    return mended(text.replace(pattern, replacement), repair);
  };
}

export const oddSpaces = substitution(
  /[\u00a0\u2000-\u200a\u202f\u205f\u3000\f\v]/g,
  ' ',
  'Replaced non-breaking spaces by plain ones',
);

export const invisibleCharacters = substitution(
  /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g,
  '',
  'Removed zero-width characters',
);

export const curlyQuotes = substitution(/[“”„]/g, '"', 'Straightened curly quotes');

export const longDashes = substitution(/[\u2010-\u2013\u2212]/g, '-', 'Replaced dashes by hyphens');

export const terminalColours: Mender = (text) => {
  const [first, ...rest] = text.split('\u001b[');
  if (rest.length === 0) return undefined;
  const plain = rest.map((piece) => piece.replace(/^[\d;]*[mK]/, ''));
  return mended(first + plain.join(''), "Removed a terminal's colour codes");
};

const TAG = /<\/?(?:span|code|div|font|strong|em|[abip])(?: [^<>\n]{0,300})?>/g;

export const htmlTags: Mender = (text) => {
  if (!/<\/(span|code|div|font|p)>|<br ?\/?>/.test(codeOnly(text))) return undefined;
  return mended(text.replace(/<br ?\/?>\n?/g, '\n').replace(TAG, ''), 'Removed HTML tags');
};

/** IR has no `&` outside strings and comments. The entity's own `;` looks like a comment. */
export const htmlEntities: Mender = (text) => {
  if (!text.includes('&') || !/&#?\w+ /.test(codeOnly(text))) return undefined;
  const decoded = decodeHTMLStrict(text);
  return decoded === text ? undefined : mended(decoded, 'Decoded HTML entities such as &lt;');
};

/** Mail archives take `+@name` for an address, and hide it from spammers as `+ at name`. */
export const hiddenAtSigns: Mender = (text) => {
  const result = replaceInCode(text, /(^|[([{<])? at (?=[-\w$."])|^at /gm, ([found, before]) => {
    return before === undefined && found !== 'at ' ? ' @' : `${before ?? ''}@`;
  });
  return result === text ? undefined : mended(result, "Turned a mail archive's ' at ' back into @");
};
