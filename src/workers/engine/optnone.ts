const STRING_COMMENT_OR_OPTNONE = /("[^"]*"|;.*)|[ \t]+optnone(?![-\w$.:])/g;

/** The user's text without its `optnone` attributes, and otherwise exactly as it was. */
export function withoutOptnone(source: string): string {
  // A group cannot be empty, but `optnone` is valid only beside `noinline`, so none is left so.
  return source.replace(STRING_COMMENT_OR_OPTNONE, '$1');
}
