/** The innermost arguments of a template. Those of an operator such as `<<` never close. */
const ARGUMENTS = /(?<=\w)<[^<>]*>/g;

/**
 * A demangled name cut to about this length. It loses its template arguments, then its parameters,
 * then its outer namespaces, so that the function's own name stays.
 */
export function shortened(name: string, length: number): string {
  let text = name;
  for (let longer = ''; text.length > length && text !== longer;) {
    longer = text;
    text = text.replace(ARGUMENTS, '‹…›');
  }
  if (text.length > length) text = text.replace(/(?<=\w|›)\([^]+\)/, '(…)');
  const parts = text.split('::');
  const tail = (count: number): string => `…::${parts.slice(-count).join('::')}`;
  if (text.length > length && parts.length > 1) {
    let count = parts.length - 1;
    while (count > 1 && tail(count).length > length) count--;
    text = tail(count);
  }
  return text.replaceAll('‹…›', '<…>');
}
