// Writes src/core/ir/dwarf.generated.ts: the names and numbers of DWARF's constants and of LLVM's
// debug-info flags, as listed in the headers of an installed LLVM 22 (Debian's llvm-22-dev).
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { llvmProgram } from './llvm.mjs';

const config = llvmProgram('llvm-config');
const include = execFileSync(config, ['--includedir'], { encoding: 'utf8' }).trim();
const header = (path) => readFileSync(join(include, 'llvm', path), 'utf8');
const listed = header('BinaryFormat/Dwarf.def') + header('IR/DebugInfoFlags.def');
const enumerated = header('BinaryFormat/Dwarf.h');

/** `0x11`, `(1u << 2)` or `(1 << 2) | (1 << 5)`. */
function valueOf(text) {
  return text.split('|').reduce((all, part) => {
    const [base, shift = 0] = part.replace(/[()u]/g, '').split('<<').map(Number);
    return all | (base << shift);
  }, 0);
}

function family(macro, prefix) {
  const rows = [...listed.matchAll(new RegExp(`^HANDLE_${macro}\\(([^,]+),\\s*(\\w+)`, 'gm'))];
  const more = [...enumerated.matchAll(new RegExp(`^ +${prefix}(\\w+) = (0x\\w+)`, 'gm'))];
  const entries = [
    ...rows.map(([, value, name]) => [name, valueOf(value)]),
    ...more.map(([, name, value]) => [name, Number(value)]),
  ].filter(([name]) => !/^(Largest|lo_user|hi_user|max|user_base)$/.test(name));
  const text = entries.map(([name, value]) => `${name}=${value}`).join(' ');
  return `  ${prefix}: \`\n    ${text.replace(/(.{1,94})(?: |$)/g, '$1\n    ').trimEnd()}\`,`;
}

const DWARF = [
  'TAG',
  'OP',
  'ATE',
  'LANG',
  'LNAME',
  'CC',
  'VIRTUALITY',
  'MACINFO',
  'APPLE_ENUM_KIND',
];
const families = [
  ...DWARF.map((name) => family(`DW_${name}`, `DW_${name}_`)),
  family('DI_FLAG', 'DIFlag'),
  family('DISP_FLAG', 'DISPFlag'),
];

writeFileSync(
  new URL('../src/core/ir/dwarf.generated.ts', import.meta.url),
  `// Written by scripts/generate-dwarf.mjs from the lists in LLVM 22's headers; do not edit.

/** For each prefix, the rest of each name and its number. */
export const DWARF_FAMILIES = {
${families.join('\n')}
};
`,
);
