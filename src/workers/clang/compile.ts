/** C or C++ to the IR that the optimizer is given. */
import { split } from 'shlex';
import { sourceLineOf } from '../../core/ir/source-places';
import { stripDebugInfo } from '../../core/ir/strip-debug-info';
import { SourceText, type Diagnostic } from '../../core/support/diagnostic';
import { printModule } from '../../core/syntax/print-module';
import { loadModule } from '../../core/verify/load';
import { withLineTable } from '../shared/line-table';
import { HEADERS_FOR_64_BITS } from './headers';
import { invoke } from './invoke';
import { DEFAULT_TARGET, type Compilation, type CompileRequest } from './protocol';

const LIBRARY = '/usr/include/wasm32-wasip1';
const DEBUG_FLAGS = ['Dwarf Version', 'Debug Info Version'];

function includeFlags({ language }: CompileRequest, target: string): string[] {
  const folders = [
    language === 'c++' && '/usr/include/c++/v1',
    '/usr/include',
    /^[^-]*64/.test(target) && '/wide',
    LIBRARY,
  ];
  return [
    '-nostdinc',
    '-D__wasi__',
    '-D__wasip1__',
    ...folders.flatMap((folder) => (folder ? ['-isystem', folder] : [])),
  ];
}

export async function compile(request: CompileRequest): Promise<Compilation> {
  const { source, language, level } = request;
  let own: string[];
  try {
    own = split(request.flags);
  } catch {
    return { diagnostics: [atTop('error', 'The flags of clang have a quote that is not closed.')] };
  }
  const file = language === 'c' ? 'input.c' : 'input.cpp';
  const target =
    own.findLast((flag) => flag.startsWith('--target='))?.slice('--target='.length) ??
    DEFAULT_TARGET;
  const wantsDebugInfo = own.some((flag) => /^-g(?!0)/.test(flag));
  // prettier-ignore
  const args = [
    `--target=${target}`, `-${level}`, '-fno-discard-value-names', '-Xclang', '-disable-O0-optnone',
    ...includeFlags(request, target), ...own, ...(wantsDebugInfo ? [] : ['-gline-tables-only']),
    '-Xclang', '-disable-llvm-passes', '-fno-caret-diagnostics', '-S', '-emit-llvm', file, '-o', '-',
  ];
  const files = { [file]: source, wide: HEADERS_FOR_64_BITS };
  const { ending, stdout, stderr } = await invoke(
    args,
    files,
    language === 'c' ? 'clang' : 'clang++',
  );
  const diagnostics = diagnosticsIn(stderr, file, new SourceText(source));
  if (ending === 'succeeded')
    return {
      diagnostics,
      ...(wantsDebugInfo
        ? { ir: stdout, located: withLineTable(stdout, []) }
        : withLinesAside(stdout)),
    };
  const isExplained =
    ending === 'refused' && diagnostics.some(({ severity }) => severity === 'error');
  const cause = stderr.trim().split('\n').at(-1) || 'it ran out of stack or memory';
  return { diagnostics: isExplained ? diagnostics : [atTop('error', `clang crashed: ${cause}`)] };
}

/** What is left is the IR that clang gives without `-g`. */
function withLinesAside(text: string): Pick<Compilation, 'ir' | 'located'> {
  const { module } = loadModule(new SourceText(text), 'input.ll');
  // The engine will say what is wrong with it.
  if (!module) return { ir: text, located: withLineTable(text, []) };
  const lines = module.definitions
    .flatMap((fn) => fn.instructions)
    .map((inst) => sourceLineOf(inst) ?? 0);
  stripDebugInfo(module);
  const flags = module.namedMetadata.get('llvm.module.flags') ?? [];
  module.namedMetadata.set(
    'llvm.module.flags',
    flags.filter((flag) => !DEBUG_FLAGS.includes(flag.stringAt(1) ?? '')),
  );
  const ir = printModule(module);
  return { ir, located: withLineTable(ir, lines) };
}

function atTop(severity: Diagnostic['severity'], message: string): Diagnostic {
  return { severity, message, line: 1, column: 1, endColumn: 2 };
}

const DIAGNOSTIC =
  /^(?:(.+?):(\d+):(\d+)|[\w+]+): (?:fatal )?(error|warning): (.*)$|^In file included from (.+?):(\d+)/gm;

/** One in a header is put on the line that includes it. Clang counts columns in bytes. */
function diagnosticsIn(stderr: string, file: string, source: SourceText): Diagnostic[] {
  let including = 1;
  return [...stderr.matchAll(DIAGNOSTIC)].flatMap(
    ([, where, row, byte, kind, message, includer, includerRow]) => {
      if (includer === file) including = Number(includerRow);
      if (!kind) return [];
      const severity = kind === 'error' ? 'error' : 'warning';
      if (!where) return atTop(severity, message);
      if (where !== file)
        return { ...atTop(severity, `${where.replace(/.*\//, '')}: ${message}`), line: including };
      const text = source.lineText(Number(row));
      const before = new TextDecoder().decode(
        new TextEncoder().encode(text).slice(0, Number(byte) - 1),
      ).length;
      const width = /^\w+/.exec(text.slice(before))?.[0].length ?? 1;
      return {
        severity,
        message,
        line: Number(row),
        column: before + 1,
        endColumn: before + 1 + width,
      };
    },
  );
}
