/** Text coming in from the user's files, and going out to files and the clipboard. */
import { decodeFile, encodeFile } from '../core/support/bytes';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { notify } from './notices';
import { repairIfNeeded } from './repair';
import { replacePass } from './my-pass/user-pass';
import { openSource } from './work';
import { loadCompiling } from './clang/start';

/** Bare, or in the wrapper that Darwin puts around it. */
function isBitcode(bytes: Uint8Array): boolean {
  return ['66,67,192,222', '222,192,23,11'].includes(bytes.subarray(0, 4).join());
}

export async function openFile(file: File): Promise<void> {
  if (file.size > MAX_TEXT_LENGTH) {
    const message = `${file.name} is larger than ${MAX_TEXT_MEGABYTES} MB, which is irlab's limit.`;
    notify({ tone: 'error', message });
    return;
  }
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = isBitcode(bytes)
      ? await (await loadCompiling()).disassemble(bytes)
      : decodeFile(bytes);
    if (text === undefined) return;
    if (typeof text !== 'string') {
      return notify({
        tone: 'error',
        message: `${file.name} is bitcode that LLVM 22 cannot read: ${text.message}`,
      });
    }
    const announcement = `Opened ${file.name}.`;
    if (file.name.endsWith('.ts')) return replacePass(text, announcement);
    openSource(text, announcement, file.name);
    repairIfNeeded();
  } catch {
    notify({ tone: 'error', message: `${file.name} could not be read.` });
  }
}

export function download(name: string, content: string | Blob, type = 'text/plain'): void {
  const bytes = typeof content === 'string' ? encodeFile(content) : content;
  const href = URL.createObjectURL(new Blob([bytes], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** `what` ends the sentence "Copied ...". */
export async function copyText(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify({ tone: 'info', message: `Copied ${what}.` });
  } catch {
    notify({ tone: 'error', message: `The browser did not let irlab copy ${what}.` });
  }
}
