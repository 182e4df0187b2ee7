/** Takes out of a text what `clang -O0` adds to keep the optimizer away. */

const STRING_OR_COMMENT = /("[^"]*"|;.*)/.source;
const EMPTY_GROUP = /^attributes #\d+ = \{\s*\}.*\n?/gm;

/** The user's text without these attributes, and otherwise exactly as it was. A group cannot be empty, and goes. */
export function withoutAttributes(
  source: string,
  names: readonly ('optnone' | 'noinline')[],
): string {
  const attribute = new RegExp(
    `${STRING_OR_COMMENT}|[ \\t]+(?:${names.join('|')})(?![-\\w$.:])`,
    'g',
  );
  return source.replace(attribute, '$1').replace(EMPTY_GROUP, '');
}
