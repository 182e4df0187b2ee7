/** Whether a text is meant as Machine IR rather than LLVM IR. It need not be valid. */
export function looksLikeMir(text: string): boolean {
  // That is how every printed module begins, and it spares a search of megabytes.
  if (text.startsWith('; ModuleID')) return false;
  return /^[ \t]*(body:[ \t]*\||--- \||%[\w.]+:_\()/m.test(text);
}

/** `llc` tells the two apart by the name of the file. */
export function extensionOf(text: string): '.mir' | '.ll' {
  return looksLikeMir(text) ? '.mir' : '.ll';
}
