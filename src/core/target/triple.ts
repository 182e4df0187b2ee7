/** Target triples: architecture, vendor, system and environment, as in `x86_64-pc-linux-gnu`. */
import { TARGET_LAYOUTS } from './layouts.generated';

/** The other spellings of each architecture. The first match counts. */
const ARCHITECTURE_SPELLINGS: readonly [RegExp, string][] = [
  [/^(amd64|x86_64h)$/, 'x86_64'],
  [/^i[3-9]86$/, 'i386'],
  [/^arm64(e|ec)?$/, 'aarch64'],
  [/^arm64_32$/, 'aarch64_32'],
  [/^(arm|thumb|xscale)(eb.*|(v.*)eb)$/, 'armeb'],
  [/^(arm|thumb)v7k$/, 'armv7k'],
  [/^(arm|thumb)v[\d.]+e?m/, 'armv7m'],
  [/^(arm|thumb|xscale)(v.*)?$/, 'arm'],
  [/^(ppc|ppc32|powerpcspe)$/, 'powerpc'],
  [/^ppc(32)?le$/, 'powerpcle'],
  [/^(ppc64|ppu)$/, 'powerpc64'],
  [/^ppc64le$/, 'powerpc64le'],
  [/^mips(eb|allegrex|isa32r6|r6)$/, 'mips'],
  [/^mips(allegrex|isa32r6|r6)el$/, 'mipsel'],
  [/^mips(64eb|isa64r6|64r6)$/, 'mips64'],
  [/^mips(isa)?64r6el$/, 'mips64el'],
  [/^systemz$/, 's390x'],
  [/^sparc64$/, 'sparcv9'],
  [/^bpf(_le)?$/, 'bpfel'],
  [/^bpf_be$/, 'bpfeb'],
  [/^spirv32v/, 'spirv32'],
  [/^spirv64v/, 'spirv64'],
  [/^spirv1\./, 'spirv'],
];

/** The systems that change a layout, told from what follows the vendor. The first match counts. */
const SYSTEMS: readonly [RegExp, string][] = [
  [/-elf$/, ''],
  [/^watchos/, 'watchos'],
  [/^(darwin|macos|ios|tvos|xros|visionos|bridgeos|driverkit)/, 'darwin'],
  [/-.*macho$/, 'macho'],
  [/^(windows|win32)[^-]*-(gnu|cygnus|itanium)/, 'mingw'],
  [/^(windows|win32|uefi)/, 'msvc'],
  [/^aix/, 'aix'],
  [/^zos/, 'zos'],
  [/^lv2/, 'ps3'],
  [/^elfiamcu/, 'iamcu'],
  [/^emscripten/, 'emscripten'],
  [/^amdhsa/, 'amdhsa'],
  [/^netbsd[^-]*$/, 'netbsd'],
  [/-(gnu|musl)x32/, 'x32'],
  [/-gnu_ilp32/, 'ilp32'],
  [/-(gnu|musl)abin32/, 'n32'],
  [/-musl|^openbsd|^freebsd($|-|1[3-9])/, 'musl'],
];

function firstMatch(table: readonly [RegExp, string][], text: string): string | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

/** The first part, in its usual spelling: `aarch64` for `arm64-apple-ios`. */
export function architectureOf(triple: string): string {
  const [written] = triple.split('-');
  return firstMatch(ARCHITECTURE_SPELLINGS, written) ?? written;
}

/** The data layout that `opt` gives a module with this triple and no layout of its own. */
export function layoutOfTriple(triple: string): string {
  const architecture = architectureOf(triple);
  const system = firstMatch(SYSTEMS, triple.split('-').slice(2).join('-'));
  return TARGET_LAYOUTS.get(`${architecture} ${system}`) ?? TARGET_LAYOUTS.get(architecture) ?? '';
}

/** What `opt -mtriple` and `-data-layout` put in the place of the module's own. */
export interface TargetOverride {
  readonly triple?: string;
  readonly layout?: string;
}

const SYSTEM_NAMES = `
  linux darwin macos ios tvos watchos win mingw cygwin \\w+bsd aix zos amdhsa amdpal mesa3d cuda
  wasi emscripten fuchsia solaris haiku uefi ps4 ps5 vulkan shadermodel`;
const SYSTEM = new RegExp(`^(${SYSTEM_NAMES.trim().split(/\s+/).join('|')})`);
const ENVIRONMENT = /^(eabi|gnu|musl|android|msvc|itanium|elf$|macho$|coff$)/;

/** Moves each part to its place, as `opt` does: `x86_64-linux` is `x86_64-unknown-linux`. */
export function normalizeTriple(triple: string): string {
  const parts = triple.split('-');
  for (const [pattern, place] of [
    [SYSTEM, 2],
    [ENVIRONMENT, 3],
  ] as const) {
    const at = parts.findIndex((part, index) => index > 0 && pattern.test(part));
    if (at < 0 || at >= place) continue;
    // `arm-none-eabi` has the system `none`, so what stands before an environment moves with it.
    const from = parts[at - 1] === 'none' && place === 3 ? at - 1 : at;
    parts.splice(from, 0, ...Array<string>(place - at).fill(''));
  }
  const whole = parts.map((part) => part || 'unknown').join('-');
  return whole.replace(/-(win32|windows)$/, '-windows-msvc').replace(/-mingw32$/, '-windows-gnu');
}
