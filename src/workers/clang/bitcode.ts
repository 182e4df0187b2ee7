/** Bitcode to text. Clang gives a module the target that it was told, so the module's own is found out first. */
import { invoke } from './invoke';

/** No module is for this, so to link any into it draws a warning that quotes its triple and its layout. */
const DECOY = 'wasm64-irlab-unknown';

export async function disassemble(bitcode: Uint8Array): Promise<string> {
  const files = { 'input.bc': bitcode, 'empty.c': '' };
  const asText = [
    '-Xclang',
    '-disable-llvm-passes',
    '-fno-discard-value-names',
    '-S',
    '-emit-llvm',
    '-o',
    '-',
  ];
  const linked = await invoke(
    [
      `--target=${DECOY}`,
      '-Xclang',
      '-mlink-bitcode-file',
      '-Xclang',
      'input.bc',
      'empty.c',
      ...asText,
    ],
    files,
  );
  const [triple, layout] = ['target triples', 'data layouts'].map(
    (what) => new RegExp(`different ${what}: '[^']*' is '([^']*)'`).exec(linked.stderr)?.[1] ?? '',
  );
  const { ending, stdout, stderr } = await invoke(
    [`--target=${triple || DECOY}`, 'input.bc', ...asText],
    files,
  );
  if (ending !== 'succeeded') throw new Error(/error: (.*)/.exec(stderr)?.[1] ?? 'clang crashed');
  const lineOf = (name: string, value: string) => (): string =>
    value && `target ${name} = "${value}"\n`;
  return stdout
    .replace(/^target datalayout = .*\n/m, lineOf('datalayout', layout))
    .replace(/^target triple = .*\n/m, lineOf('triple', triple));
}
