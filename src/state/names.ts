/** The names of C++ and Rust functions as their source has them. The demangler loads on first use. */
import { useCallback, useEffect } from 'react';
import { create } from 'zustand';
import { namesWorker } from '../workers/client/names-client';

/** The prefixes of the Itanium ABI, of Rust, and of MSVC. Mach-O adds an underscore. */
const MANGLED = /@(?:"(?:\\01)?((?:__?[ZR]|\?)[^"]*)"|(__?[ZR][-\w$.]*[\w$]))/g;

/** By the mangled symbol. */
const useNames = create<ReadonlyMap<string, string>>(() => new Map());

const asked = new Set<string>();
let waiting: string[] = [];
let lastAnswer = Promise.resolve();

async function demangleWaiting(): Promise<void> {
  const symbols = waiting;
  waiting = [];
  // Without the demangler, as when offline before its first use, names stay as they are.
  const names = await namesWorker.call((remote) => remote.demangle(symbols)).catch(() => symbols);
  const found = symbols.flatMap((symbol, at) =>
    names[at] === symbol ? [] : [[symbol, names[at]] as const],
  );
  useNames.setState((known) => new Map([...known, ...found]), true);
}

function askFor(text: string): void {
  for (const [, quoted, bare] of text.matchAll(MANGLED)) {
    const symbol = quoted ?? bare;
    if (asked.has(symbol)) continue;
    asked.add(symbol);
    if (waiting.push(symbol) === 1) lastAnswer = lastAnswer.then(demangleWaiting);
  }
}

function demangledWith(names: ReadonlyMap<string, string>, text: string): string {
  return text.replace(MANGLED, (whole, quoted?: string, bare?: string) => {
    return names.get(quoted ?? bare ?? '') ?? whole;
  });
}

/** Each text with its functions' names as their source has them. */
export async function demangled(texts: readonly string[]): Promise<string[]> {
  texts.forEach(askFor);
  await lastAnswer;
  return texts.map((text) => demangledWith(useNames.getState(), text));
}

/** The text with `triangle(int)` in the place of each `@_Z8trianglei`, once that is known. */
export function useDemangled(text: string): string {
  useEffect(() => askFor(text), [text]);
  return useNames((names) => demangledWith(names, text));
}

/** The same for many texts. The function that it gives is a new one whenever it knows more. */
export function useDemangler(texts: readonly string[]): (text: string) => string {
  useEffect(() => texts.forEach(askFor), [texts]);
  const names = useNames();
  return useCallback((text) => demangledWith(names, text), [names]);
}
