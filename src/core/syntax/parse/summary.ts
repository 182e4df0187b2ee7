import type { Parser } from './state';

const ENTRY_KINDS = ['gv', 'module', 'typeid', 'typeidCompatibleVTable', 'flags', 'blockcount'];

/** `^0 = module: (...)` is a note for the ThinLTO linker. Like `opt`, irlab reads past it. */
export function skipSummaryEntry(p: Parser): void {
  p.advance();
  p.expect('=', 'after the number');
  if (!ENTRY_KINDS.includes(p.text)) p.expected(`a summary entry (${ENTRY_KINDS.join(', ')})`);
  const hasColon = p.isKind('label');
  const kind = p.take();
  if (!hasColon) p.expect(':', `after '${kind}'`);
  if (kind === 'flags' || kind === 'blockcount') {
    p.unsigned64();
    return;
  }
  p.expect('(', 'to start the summary entry');
  for (let depth = 1; depth > 0; p.advance()) {
    if (p.isKind('end')) p.expected("')' to end the summary entry");
    depth += Number(p.is('(')) - Number(p.is(')'));
  }
}
