/** Module flags whose name, value or way of merging has changed. */
import { constantInt } from '../../ir/constants';
import { mdString, ValueAsMetadata, type MDNode, type MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { MergeBehaviour } from '../../ir/module-flags';
import { I32, I8, type IntegerType } from '../../ir/types';

const NEW_MERGES: readonly [name: RegExp, old: readonly bigint[], today: bigint][] = [
  [/^PIC Level$/, [MergeBehaviour.error, MergeBehaviour.max], MergeBehaviour.min],
  [/^PIE Level$/, [MergeBehaviour.error], MergeBehaviour.max],
  [/^(branch-target-enforcement$|sign-return-address)/, [MergeBehaviour.error], MergeBehaviour.min],
];

/** Swift once kept these in the upper bytes of Objective-C's garbage collection flag. */
const SWIFT_VERSIONS = [
  ['Swift ABI Version', I32, 8n],
  ['Swift Major Version', I8, 24n],
  ['Swift Minor Version', I8, 16n],
] as const;

function integer(type: IntegerType, value: bigint): MDOperand {
  return new ValueAsMetadata(constantInt(type, value));
}

export function upgradeModuleFlags(module: Module): void {
  const flags = module.namedMetadata.get('llvm.module.flags');
  if (!flags) return;
  const added: MDNode[] = [];
  const flagOf = (merge: bigint, name: string, value: MDOperand): MDNode =>
    module.metadata.tuple([integer(I32, merge), mdString(name), value]);
  const has = (name: string): boolean => flags.some((flag) => flag.stringAt(1) === name);
  if (has('Objective-C Image Info Version') && !has('Objective-C Class Properties')) {
    added.push(flagOf(MergeBehaviour.override, 'Objective-C Class Properties', integer(I32, 0n)));
  }

  const upgraded = flags.map((flag) => {
    const [merge, name, value] = [flag.integerAt(0), flag.stringAt(1), flag.operands[2]];
    if (merge === undefined || name === undefined || flag.operands.length !== 3) return flag;
    const row = NEW_MERGES.find(([pattern, old]) => pattern.test(name) && old.includes(merge));
    const [, , today] = row ?? [];
    if (today) return flagOf(today, name, value);
    if (name === 'amdgpu_code_object_version') {
      return flagOf(merge, 'amdhsa_code_object_version', value);
    }
    if (name === 'Objective-C Image Info Section' && value?.kind === 'string') {
      return flagOf(merge, name, mdString(value.bytes.replaceAll(' ', '')));
    }
    const packed = name === 'Objective-C Garbage Collection' ? flag.valueAt(2) : undefined;
    if (packed?.kind !== 'int' || packed.type === I8) return flag;
    for (const [version, type, shift] of packed.value > 0xffn ? SWIFT_VERSIONS : []) {
      added.push(
        flagOf(MergeBehaviour.error, version, integer(type, (packed.value >> shift) & 0xffn)),
      );
    }
    return flagOf(MergeBehaviour.error, name, integer(I8, packed.value));
  });
  module.namedMetadata.set('llvm.module.flags', [...upgraded, ...added]);
}
