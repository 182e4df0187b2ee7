import { looksLikeMir } from '../../core/support/looks-like-mir';

/** The RUN and CHECK lines of a file. Printing a module loses them, so they are put above it. */
export function directivesOf(source: string): string {
  if (looksLikeMir(source)) {
    const lines = source.matchAll(/^[ \t]*[#;]( *[A-Z][\w{}-]*:.*)$/gm);
    return Array.from(lines, ([, directive]) => `#${directive}\n`).join('');
  }
  const comments = source.matchAll(/^[^";\n]*(?:"[^"\n]*"[^";\n]*)*(;\s*[A-Z][\w{}-]*:.*)$/gm);
  return Array.from(comments, ([, comment]) => `${comment}\n`).join('');
}
