import { LanguageService } from '../../src/language';
import type { Span } from '../../src/language/answers';
import { SourceText } from '../../src/core/support/diagnostic';
import { loadModule } from '../../src/core/verify/load';

/** Opens a text in which `‸` marks the cursor. */
export function atCursor(marked: string) {
  const text = marked.replace('‸', '');
  const service = new LanguageService();
  service.open(text);
  const lineOf = ({ start }: Span) => new SourceText(text).lineOf(start);
  return { service, text, offset: marked.indexOf('‸'), lineOf };
}

export function errorsIn(text: string) {
  return loadModule(new SourceText(text), '').diagnostics.map(({ message }) => message);
}

/** A function of `%a`, `%wide`, `%d` and `%p` with these lines. */
export function inFunction(...lines: string[]) {
  const body = lines.map((line) => (line.endsWith(':') ? line : `  ${line}`)).join('\n');
  return `define i32 @f(i32 %a, i64 %wide, double %d, ptr %p) {\n${body}\n}\n`;
}
