/**
 * What Alive2 prints for a transformation: two functions with `=>` between them, in a syntax that
 * is close to LLVM's. They become `@src` and `@tgt`, which is what Check compares.
 *
 *   #0:                                  _0:
 *     %#1 = umax i8 %x, 2        =>        %_1 = call i8 @llvm.umax(i8 %x, i8 2)
 */
import { counted } from '../core/support/words';
import { inLlvmSyntax } from './alive2-syntax';
import { mended, type Mender } from './mender';
import { NAME } from './recognize';

const HEADER = new RegExp(String.raw`^(define [^@]*)@(${NAME})(\(.*\{)$`);
const OWN_NAMES = /^\s*(#\d+:\s*$|%#\d+ = )/m;
const MODULE_LEVEL = /^(declare |@\S+ = )/;

interface Side {
  readonly lines: string[];
  /** Whether `=>` came before it. */
  readonly isTarget: boolean;
}

/** The functions of the text, and the declarations that are repeated above each. */
function partsOf(text: string): { sides: Side[]; shared: Set<string> } {
  const [sides, shared] = [[] as Side[], new Set<string>()];
  let open: string[] | undefined;
  let isTarget = false;
  for (const line of text.split('\n').map((written) => written.trim())) {
    if (open) open.push(line);
    else if (HEADER.test(line)) sides.push({ lines: (open = [line]), isTarget });
    else if (MODULE_LEVEL.test(line)) shared.add(line);
    else if (line === '=>') isTarget = true;
    if (line === '}') [open, isTarget] = [undefined, false];
  }
  return { sides, shared };
}

function textOf({ lines: [header, ...body] }: Side, name?: string): string {
  const renamed = name ? header.replace(HEADER, `$1@${name}$3`) : header;
  return inLlvmSyntax([renamed, ...body]).join('\n');
}

export const alive2Output: Mender = (text) => {
  if (!/^[ \t]*=>[ \t]*$/m.test(text) && !OWN_NAMES.test(text)) return undefined;
  const { sides, shared } = partsOf(text);
  const pairs = sides.flatMap((side, at) =>
    side.isTarget && at > 0 ? [[sides[at - 1], side]] : [],
  );
  const joined = (functions: string[]): string =>
    [inLlvmSyntax([...shared]).join('\n'), ...functions].filter(Boolean).join('\n\n');
  if (pairs.length === 0) {
    if (sides.length === 0 || !OWN_NAMES.test(text)) return undefined;
    return mended(joined(sides.map((side) => textOf(side))), "Put Alive2's syntax into LLVM's");
  }
  const functions = pairs.flatMap(([source, target], at) => {
    const suffix = pairs.length > 1 ? `_${at + 1}` : '';
    return [textOf(source, `src${suffix}`), textOf(target, `tgt${suffix}`)];
  });
  const what = pairs.length > 1 ? counted(pairs.length, 'pair') : 'the pair';
  return mended(joined(functions), `Made @src and @tgt of ${what} that Alive2 printed`);
};
