/** Input that is not IR text at all. Each kind gets one sentence, with the command that helps. */
import { hasStrayBytes } from '../core/support/bytes';
import { hasSwallowedCode } from './line-breaks';
import { hasTopLevelLine, hasMachineBody } from './recognize';

/** What most decoders of UTF-8 give for other bytes. irlab's own keeps them, as stray bytes. */
const UNREADABLE = '\ufffd';

function headOf(text: string): string {
  return text.slice(0, HEAD_LENGTH).replace(/[\udc80-\udcff]/gu, UNREADABLE);
}

const convert = (encoding: string): string => `iconv -f ${encoding} -t UTF-8 FILE > NEW-FILE`;

/** The first characters are enough to tell. */
const HEAD_LENGTH = 400;
const MIN_ZEROS = 3;

const zerosIn = (text: string): number => text.split('\0').length - 1;

export function isBitcode(text: string): boolean {
  const head = headOf(text);
  return /^BC(\ufffd|ÀÞ)/.test(head) || head.startsWith(`${UNREADABLE}${UNREADABLE}\u0017\v`);
}

/** Says what the bytes were, if they were not UTF-8 text. */
export function diagnoseBytes(text: string): string | undefined {
  const head = headOf(text);
  if (isBitcode(text)) {
    return 'This is LLVM bitcode, and irlab reads IR as text: llvm-dis FILE -o out.ll converts it.';
  }
  if (zerosIn(head) < MIN_ZEROS) return undefined;
  return (
    diagnoseEncoding(head) ??
    'This is a binary file, not IR text: clang -S -emit-llvm writes IR from source code.'
  );
}

/** Says so if the bytes were UTF-16 or UTF-32, as some Windows shells write any text. */
export function diagnoseEncoding(text: string): string | undefined {
  const head = headOf(text);
  const zeros = zerosIn(head);
  if (zeros < MIN_ZEROS || zeros * 3 < head.length) return undefined;
  const body = head.replace(/^(\0\0)?\ufffd+/, '');
  if (/[^\t\n\r -\uffff]/.test(body.replaceAll('\0', ''))) return undefined;
  const hasByteOrderMark = body.length < head.length;
  const guessedOrder = head.startsWith('\0') ? 'BE' : 'LE';
  const order = hasByteOrderMark ? '' : guessedOrder;
  const encoding = `UTF-${zeros * 3 > head.length * 2 ? 32 : 16}${order}`;
  return `This text is encoded as ${encoding}, not UTF-8: ${convert(encoding)} converts it.`;
}

/** Says why text that may well load does not mean what its author wrote. */
export function diagnoseMisreading(text: string): string | undefined {
  if (hasSwallowedCode(text)) {
    return 'The line breaks of this text were lost, so a comment has swallowed the code after it.';
  }
  const withoutComments = (): string => text.replace(/("[^"\n]*")|;.*/g, '$1');
  const hasLostBytes = text.includes(UNREADABLE) && withoutComments().includes(UNREADABLE);
  // In a comment, a name or a string, any byte is legal.
  const isInCode = hasStrayBytes(text) && hasStrayBytes(text.replace(/"[^"\n]*"|;.*/g, ''));
  if (!hasLostBytes && !isInCode) return undefined;
  return `This text is not UTF-8: if it is from Windows, ${convert('CP1252')} converts it.`;
}

const KEEP_OPTIMIZABLE = '-S -emit-llvm -O1 -Xclang -disable-llvm-passes';

const LANGUAGES: readonly [name: string, sign: RegExp, command: string][] = [
  ['Rust', /^ *(pub )?fn \w+[(<]/m, 'rustc --emit=llvm-ir --crate-type=lib FILE.rs'],
  [
    'C++',
    /^ *(#include <\w+>|template ?<|(namespace|class) \w+ ?[{:]|using namespace )|\bstd::/m,
    `clang++ ${KEEP_OPTIMIZABLE} FILE.cpp`,
  ],
  [
    'C',
    /^ *(# *(include|define|pragma)\b|typedef |(\w+[ *]+){1,6}\w+ ?\([^()\n]*\)\s?\{)/m,
    `clang ${KEEP_OPTIMIZABLE} FILE.c`,
  ],
];

export function diagnoseLanguage(text: string): string | undefined {
  const head = text.slice(0, 100_000).replace(/[^\S\n]/g, ' ');
  const language = LANGUAGES.find(([, sign]) => sign.test(head));
  if (!language || hasTopLevelLine(text) || hasMachineBody(text)) return undefined;
  const [name, , command] = language;
  return `This is ${name} source code, not LLVM IR: ${command} compiles it to IR.`;
}
