// Writes src/core/facts/library/functions.generated.ts from an installed LLVM 22 with its headers
// (Debian's llvm-22 and llvm-22-dev). Prototypes come
// from llvm-tblgen, availability from llvm-tli-checker, and attributes from what
// `opt -passes=inferattrs` puts on a bare declaration of each function.
import { writeFileSync } from 'node:fs';
import { llvmOutput, tableGenRecords } from './llvm.mjs';

/** One triple for each C library that differs from the others. platforms.ts sorts the rest. */
const PLATFORMS = {
  unknown: 'unknown-unknown-unknown',
  glibc: 'x86_64-unknown-linux-gnu',
  musl: 'x86_64-unknown-linux-musl',
  linux: 'x86_64-unknown-linux',
  android: 'aarch64-unknown-linux-android',
  android28: 'aarch64-unknown-linux-android28',
  macos: 'x86_64-apple-macosx10.4',
  'macos10.5': 'x86_64-apple-macosx10.5',
  'macos10.9': 'x86_64-apple-macosx10.9',
  'macos10.9-x86': 'i386-apple-macosx10.9',
  darwin13: 'x86_64-apple-darwin13',
  ios3: 'armv7-apple-ios3',
  ios7: 'arm64-apple-ios7',
  msvc: 'x86_64-pc-windows-msvc',
  msvc18: 'x86_64-pc-windows-msvc18',
  'msvc-x86': 'i686-pc-windows-msvc',
  'msvc18-x86': 'i686-pc-windows-msvc18',
  'msvc-arm': 'aarch64-pc-windows-msvc',
  mingw: 'x86_64-w64-windows-gnu',
  freebsd: 'x86_64-unknown-freebsd',
  solaris: 'sparcv9-sun-solaris',
  playstation: 'x86_64-scei-ps4',
  aix: 'powerpc64-ibm-aix',
  emscripten: 'wasm32-unknown-emscripten',
  amdgpu: 'amdgcn-amd-amdhsa',
  nvptx: 'nvptx64-nvidia-cuda',
  dxil: 'dxil-pc-shadermodel6.0',
  xcore: 'xcore-unknown-unknown',
};

/** LLVM's name for a type, ours as prototypes.ts reads it, and one type that fits on x86-64. */
const TYPES = [
  ['Void', 'void', 'void'],
  ['Bool', 'i8', 'i8'],
  ['Int16', 'i16', 'i16'],
  ['Int32', 'i32', 'i32'],
  ['Int64', 'i64', 'i64'],
  ['LLong', 'i64', 'i64'],
  ['Int', 'int', 'i32'],
  ['Long', 'long', 'i64'],
  ['IntPlus', 'long', 'i64'],
  ['IntX', 'anyint', 'i32'],
  ['SizeT', 'size_t', 'i64'],
  ['SSizeT', 'size_t', 'i64'],
  ['Flt', 'float', 'float'],
  ['Dbl', 'double', 'double'],
  ['LDbl', 'anyfloat', 'x86_fp80'],
  ['Floating', 'anyfloat', 'double'],
  ['Ptr', 'ptr', 'ptr'],
  ['Ellip', '...', '...'],
  ['Same', 'same', 'double'],
  [undefined, 'sized', '{ ptr, i64 }'],
  [undefined, 'pair', '{ double, double }'],
  [undefined, 'complex', '[2 x x86_fp80]'],
];

/** The functions that pass or return a struct, for which LLVM's table has no prototype. */
const WITH_STRUCTS = {
  cabs: 'anyfloat complex',
  cabsf: 'anyfloat complex',
  cabsl: 'anyfloat complex',
  __sincospi_stret: 'pair double',
  __sincospif_stret: 'pair float',
  __size_returning_new: 'sized size_t',
  __size_returning_new_hot_cold: 'sized size_t i8',
  __size_returning_new_aligned: 'sized size_t size_t',
  __size_returning_new_aligned_hot_cold: 'sized size_t size_t i8',
};

const records = tableGenRecords('llvm/Analysis/TargetLibraryInfo.td');
const functions = records['!instanceof'].TargetLibCall.map((key) => {
  const { String: name, ReturnType: result, ArgumentTypes: parameters } = records[key];
  const wordOf = ({ def }) => TYPES.find(([theirs]) => theirs === def)[1];
  return { name, words: WITH_STRUCTS[name]?.split(' ') ?? [result, ...parameters].map(wordOf) };
});

function declarationOf({ name, words }) {
  const exampleOf = (word) => TYPES.find(([, ours]) => ours === word)[2];
  const types = words.map((word) => exampleOf(word === 'same' ? words[0] : word));
  if (words[0] === 'pair') types[0] = `{ ${types[1]}, ${types[1]} }`;
  return `declare ${types[0]} @"${name}"(${types.slice(1).join(', ')})`;
}

const inferred = llvmOutput(
  'opt',
  ['-S', '-passes=inferattrs', ...functions.map(({ name }) => `-enable-builtin=${name}`)],
  functions.map(declarationOf).join('\n'),
);
const declarations = [...inferred.matchAll(/^declare (.*?) @[^(]*\((.*)\)(?: #(\d+))?$/gm)];
const groups = [...inferred.matchAll(/^attributes #\d+ = \{ (.*) \}$/gm)].map(([, text]) => text);

/** Those of the function, of its result and of each parameter. */
function attributesOf(index) {
  const [, head, list, group] = declarations[index];
  const parameters = list.split(', ').map((part) => part.replace(/^(\[.*\]|\S+) ?/, ''));
  // inferattrs derives these two from the others. A pass that declares the function does not.
  const fn = (groups[group] ?? '').replace(/\b(mustprogress|nosync) /g, '');
  const all = [fn, head.replace(/ ?(\{.*\}|\S+)$/, ''), ...parameters];
  return all.slice(0, all.findLastIndex(Boolean) + 1);
}

const availableOn = Object.values(PLATFORMS).map((triple) => {
  const listing = llvmOutput('llvm-tli-checker', ['--dump-tli', `--triple=${triple}`]);
  return new Set([...listing.matchAll(/^ *available: '([^']*)'/gm)].map(([, name]) => name));
});

/** Keeps one copy of each JSON value, and gives its position. */
function positionIn(list, value) {
  const text = JSON.stringify(value);
  return list.includes(text) ? list.indexOf(text) : list.push(text) - 1;
}

const [attributeRows, availabilityRows] = [[], []];
const rows = functions.map(({ name, words }, index) => {
  const attributes = positionIn(attributeRows, attributesOf(index));
  const marks = availableOn.map((names) => (names.has(name) ? 'x' : '-')).join('');
  const row = [words.join(' '), attributes, positionIn(availabilityRows, marks)];
  return `${JSON.stringify(name)}: ${JSON.stringify(row)}`;
});
const lines = (items) => items.map((item) => `  ${item},`).join('\n');

writeFileSync(
  new URL('../src/core/facts/library/functions.generated.ts', import.meta.url),
  `// Written by scripts/generate-library.mjs; do not edit. The prototypes and platforms are those that
// LLVM ${llvmOutput('llvm-config', ['--version']).trim()} reports, and the attributes those that its opt infers.

export const PLATFORMS = ${JSON.stringify(Object.keys(PLATFORMS))} as const;

/** An x for each of the platforms that has the function. */
export const AVAILABILITY_ROWS: readonly string[] = [
${lines(availabilityRows)}
];

/** The attributes of a function, then those of its result, then those of each parameter. */
export const ATTRIBUTE_ROWS: readonly (readonly string[])[] = [
${lines(attributeRows)}
];

/** The result and parameters, the index of the attributes, and the index of the availability. */
export const LIBRARY_ROWS = {
${lines(rows)}
} satisfies Record<string, [string, number, number]>;
`,
);
