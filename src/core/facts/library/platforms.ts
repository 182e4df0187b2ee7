/** Which C library a target triple implies, as far as that decides which functions exist. */
import { architectureOf } from '../../target/triple';
import type { PLATFORMS } from './functions.generated';

export type Platform = (typeof PLATFORMS)[number];

/** A triple taken apart: `arm64-apple-ios17.2` has the system `ios` in version 17.02. */
interface Target {
  readonly architecture: string;
  readonly system: string;
  readonly version: number;
  readonly environment: string;
  readonly environmentVersion: number;
}

/** Targets whose architecture alone decides. */
const BY_ARCHITECTURE: readonly [RegExp, Platform][] = [
  [/^(amdgcn|r600)$/, 'amdgpu'],
  [/^nvptx/, 'nvptx'],
  [/^dxil/, 'dxil'],
  [/^xcore$/, 'xcore'],
];

const BY_SYSTEM: readonly [RegExp, Platform | ((target: Target) => Platform)][] = [
  [/^linux/, linuxPlatform],
  [/^(darwin|macosx?)$/, macPlatform],
  [/^(ios|tvos)$/, ({ version }) => (version >= 7 ? 'ios7' : version >= 3 ? 'ios3' : 'linux')],
  [/^(watchos|xros|visionos)$/, 'ios7'],
  [/^win(dows)?$/, windowsPlatform],
  [/^freebsd$/, 'freebsd'],
  [/^solaris$/, 'solaris'],
  [/^ps$/, 'playstation'],
  [/^aix$/, 'aix'],
  [/^emscripten$/, 'emscripten'],
];

function linuxPlatform({ environment, environmentVersion }: Target): Platform {
  if (environment.startsWith('android')) return environmentVersion >= 28 ? 'android28' : 'android';
  if (environment.startsWith('gnu')) return 'glibc';
  return environment.startsWith('musl') ? 'musl' : 'linux';
}

function macPlatform({ architecture, system, version }: Target): Platform {
  // Darwin 9 is the kernel of Mac OS X 10.5.
  if (system === 'darwin') return version >= 13 ? 'darwin13' : version >= 9 ? 'macos10.5' : 'macos';
  if (version >= 10.09) return architecture === 'i386' ? 'macos10.9-x86' : 'macos10.9';
  return version >= 10.05 ? 'macos10.5' : 'macos';
}

function windowsPlatform({ architecture, environment, environmentVersion }: Target): Platform {
  if (environment === 'gnu') return 'mingw';
  if (environment === 'cygnus') return 'unknown';
  if (/^(aarch64|arm)$/.test(architecture)) return 'msvc-arm';
  // Most of C99's mathematics came with version 19 of the compiler.
  const isOld = environment === 'msvc' && environmentVersion > 0 && environmentVersion < 19;
  if (architecture === 'x86_64') return isOld ? 'msvc18' : 'msvc';
  return isOld ? 'msvc18-x86' : 'msvc-x86';
}

function nameAndVersion(part = ''): [string, number] {
  const [, name, major = '0', minor = '0'] = /^(\D*)(\d+)?(?:\.(\d+))?/.exec(part) ?? [];
  return [name, Number(`${major}.${minor.padStart(2, '0')}`)];
}

export function platformOf(triple: string): Platform {
  const architecture = architectureOf(triple);
  const [, , systemPart, environmentPart] = triple.split('-');
  const [system, version] = nameAndVersion(systemPart);
  const [environment, environmentVersion] = nameAndVersion(environmentPart);
  const rule =
    BY_ARCHITECTURE.find(([pattern]) => pattern.test(architecture)) ??
    BY_SYSTEM.find(([pattern]) => pattern.test(system));
  const platform = rule?.[1] ?? 'unknown';
  if (typeof platform === 'string') return platform;
  return platform({ architecture, system, version, environment, environmentVersion });
}
