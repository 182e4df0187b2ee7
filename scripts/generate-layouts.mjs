// Writes src/core/target/layouts.generated.ts by asking an installed LLVM 22's opt which data
// layout it gives an empty module, for each architecture on each kind of system.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { llvmProgram } from './llvm.mjs';

const opt = llvmProgram('opt');

const ARCHITECTURES = `
  aarch64 aarch64_be aarch64_32 amdgcn arm armeb armv7k armv7m avr bpfeb bpfel hexagon i386 lanai
  loongarch32 loongarch64 m68k mips mipsel mips64 mips64el msp430 nvptx nvptx64 powerpc powerpcle
  powerpc64 powerpc64le r600 riscv32 riscv64 riscv32be riscv64be s390x sparc sparcel sparcv9 spirv
  spirv32 spirv64 ve wasm32 wasm64 x86_64 xcore xtensa`
  .trim()
  .split(/\s+/);

/** The systems that triple.ts tells apart, each with the rest of a triple for it. */
const SYSTEMS = {
  darwin: 'apple-macosx',
  watchos: 'apple-watchos',
  macho: 'unknown-none-macho',
  msvc: 'pc-windows-msvc',
  mingw: 'pc-windows-gnu',
  aix: 'ibm-aix',
  zos: 'ibm-zos',
  ps3: 'scei-lv2',
  iamcu: 'intel-elfiamcu',
  emscripten: 'unknown-emscripten',
  amdhsa: 'amd-amdhsa',
  netbsd: 'unknown-netbsd',
  x32: 'unknown-linux-gnux32',
  ilp32: 'unknown-linux-gnu_ilp32',
  n32: 'unknown-linux-gnuabin32',
  musl: 'unknown-linux-musl',
};

function layoutOf(triple) {
  const input = `target triple = "${triple}"`;
  const { stdout } = spawnSync(opt, ['-S'], { input, encoding: 'utf8' });
  return /^target datalayout = "(.*)"$/m.exec(stdout)?.[1];
}

const rows = ARCHITECTURES.flatMap((architecture) => {
  const usual = layoutOf(`${architecture}-unknown-linux-gnu`) ?? layoutOf(architecture);
  if (!usual) return [];
  const isPortable = /^(aarch64|arm|i386|x86|powerpc|mips|s390|wasm|spirv|riscv)/.test(
    architecture,
  );
  const others = Object.entries(isPortable ? SYSTEMS : {})
    .map(([system, rest]) => [`${architecture} ${system}`, layoutOf(`${architecture}-${rest}`)])
    .filter(([, layout]) => layout && layout !== usual);
  return [[architecture, usual], ...others];
});

writeFileSync(
  new URL('../src/core/target/layouts.generated.ts', import.meta.url),
  `// Written by scripts/generate-layouts.mjs from the answers of LLVM 22's opt; do not edit.

/** By architecture, and by architecture and system where that makes a difference. */
export const TARGET_LAYOUTS: ReadonlyMap<string, string> = new Map([
${rows.map((row) => `  ${JSON.stringify(row)},`).join('\n')}
]);
`,
);
