// Writes src/core/ir/intrinsics.generated.ts from an installed LLVM 22 with its headers (Debian's
// llvm-22 and llvm-22-dev). Signatures come from llvm-tblgen. Attributes come from asking opt
// what it puts on a bare declaration of each intrinsic.
import { writeFileSync } from 'node:fs';
import { llvmOutput, tableGenRecords } from './llvm.mjs';

const records = tableGenRecords('llvm/IR/Intrinsics.td');
const all = records['!instanceof'].Intrinsic.map((name) => records[name]);

const RENAMED = { vararg: '...' };

/** One type of a signature, in the notation that intrinsics.ts reads. */
function patternOf({ def }) {
  const record = records[def];
  if (!record['!anonymous']) {
    const name = def.replace(/^llvm_|_ty$/g, '');
    return RENAMED[name] ?? name;
  }
  switch (record['!superclasses'].at(-1)) {
    case 'LLVMMatchType':
      return `same:${record.Number}`;
    case 'LLVMScalarOrSameVectorWidth':
      return `shaped:${record.Number}:${{ 1: 'i1', 4: 'i32' }[record.Sig[2]]}`;
    case 'LLVMVectorElementType':
      return `element:${record.Number}`;
    case 'LLVMVectorOfAnyPointersToElt':
      return `anypointers:${record.Number}`;
    case 'LLVMOneNthElementsVectorType':
      return `part:${record.Number}:${record.Sig[2]}`;
    default:
      throw new Error(`${def}: unknown kind of type`);
  }
}

const EXAMPLES = {
  any: 'i32',
  anyint: 'i32',
  anyfloat: 'float',
  anyptr: 'ptr',
  anyvector: '<840 x i32>',
  anypointers: '<840 x ptr>',
};

/** A declaration of one overload. */
function exampleOf(name, results, parameters) {
  const overloads = [...results, ...parameters].flatMap((p) => EXAMPLES[p.split(':')[0]] ?? []);
  const concrete = (pattern) => {
    const [kind, index, detail] = pattern.split(':');
    if (kind in EXAMPLES) return EXAMPLES[kind];
    if (kind === 'same') return overloads[index];
    if (kind === 'element') return 'i32';
    if (kind === 'part') return `<${840 / detail} x i32>`;
    if (kind !== 'shaped') return pattern;
    return overloads[index].startsWith('<') ? `<840 x ${detail}>` : detail;
  };
  const types = results.map(concrete);
  const result = types.length > 1 ? `{ ${types.join(', ')} }` : (types[0] ?? 'void');
  return `declare ${result} @${name}(${parameters.map(concrete).join(', ')})`;
}

function attributesOf(name, results, parameters) {
  const text = llvmOutput('opt', ['-S', '-disable-verify'], exampleOf(name, results, parameters));
  const [, head, list] = /^declare (.*?) @[^(]*\((.*)\)(?: #0)?$/m.exec(text) ?? [];
  // opt turns these into debug records and drops the declaration.
  if (head === undefined) return { fn: '', result: '', parameters: [] };
  const typePattern = /^(<[^>]*>|\S+) ?/;
  const attributes = list.split(/, (?![^(]*\))/).map((part) => part.replace(typePattern, ''));
  return {
    fn: /^attributes #0 = \{ (.*) \}$/m.exec(text)?.[1] ?? '',
    result: head.replace(/ ?(\{.*\}|<[^>]*>|\S+)$/, ''),
    parameters: attributes.slice(0, attributes.findLastIndex(Boolean) + 1),
  };
}

const groups = [];
const names = [];
const rows = all
  .filter((record) => record.TargetPrefix === '')
  .map((record) => {
    const name = record.LLVMName || record['!name'].replace('int_', 'llvm.').replaceAll('_', '.');
    names.push(name);
    const [results, parameters] = [record.RetTypes, record.ParamTypes].map((t) => t.map(patternOf));
    const attributes = attributesOf(name, results, parameters);
    if (!groups.includes(attributes.fn)) groups.push(attributes.fn);
    const row = [name, results.join(' '), parameters.join(' '), groups.indexOf(attributes.fn)];
    return `  ${JSON.stringify([...row, attributes.result, ...attributes.parameters])},`;
  });
const prefixes = [...new Set(all.map((record) => record.TargetPrefix))].filter(Boolean);

writeFileSync(
  new URL('../src/core/ir/intrinsics.generated.ts', import.meta.url),
  `// Written by scripts/generate-intrinsics.mjs; do not edit. The signatures are those that
// llvm-tblgen reports for LLVM ${llvmOutput('llvm-config', ['--version']).trim()}, and the attributes those that its opt adds.

export type IntrinsicName =
${names.map((name) => `  | ${JSON.stringify(name)}`).join('\n')};

export const TARGET_PREFIXES: readonly string[] = ${JSON.stringify(prefixes)};

export const FUNCTION_ATTRIBUTES: readonly string[] = ${JSON.stringify(groups, null, 2)};

/** Name, results, parameters, index of its function attributes, result and parameter attributes. */
export const INTRINSIC_ROWS: readonly [IntrinsicName, string, string, number, string, ...string[]][] = [
${rows.join('\n')}
];
`,
);
