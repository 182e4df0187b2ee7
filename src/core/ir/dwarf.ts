/** The named constants of debug info: DWARF's own, and LLVM's flags. */
import { present } from '../support/invariant';
import { DWARF_FAMILIES } from './dwarf.generated';

/** Constants of one kind, such as all the `DW_TAG_`s. */
export class ConstantFamily {
  readonly numbers: ReadonlyMap<string, number>;
  readonly names: ReadonlyMap<number, string>;

  /** `listed` has the rest of each name after the prefix, as in `member=13 pointer_type=15`. */
  constructor(
    readonly prefix: string,
    listed: string,
  ) {
    const entries = listed
      .trim()
      .split(/\s+/)
      .map((entry) => entry.split('='))
      .map(([name, number]) => [prefix + name, Number(number)] as const);
    this.numbers = new Map(entries);
    this.names = new Map(entries.map(([name, number]) => [number, name]));
  }

  /** `TAGS.of('member')` is the number of `DW_TAG_member`. */
  of(name: string): number {
    return present(this.numbers.get(this.prefix + name), this.prefix + name);
  }
}

function family(prefix: keyof typeof DWARF_FAMILIES): ConstantFamily {
  return new ConstantFamily(prefix, DWARF_FAMILIES[prefix]);
}

export const TAGS = family('DW_TAG_');
export const OPERATIONS = family('DW_OP_');
export const ENCODINGS = family('DW_ATE_');
export const LANGUAGES = family('DW_LANG_');
export const LANGUAGE_NAMES = family('DW_LNAME_');
export const CONVENTIONS = family('DW_CC_');
export const VIRTUALITIES = family('DW_VIRTUALITY_');
export const MACRO_KINDS = family('DW_MACINFO_');
export const ENUM_KINDS = family('DW_APPLE_ENUM_KIND_');
export const DEBUG_FLAGS = family('DIFlag');
export const SUBPROGRAM_FLAGS = family('DISPFlag');
export const CHECKSUM_KINDS = new ConstantFamily('CSK_', 'MD5=1 SHA1=2 SHA256=3');
export const NAME_TABLE_KINDS = new ConstantFamily('', 'Default=0 GNU=1 None=2 Apple=3');
export const FIXED_POINT_KINDS = new ConstantFamily('', 'Binary=0 Decimal=1 Rational=2');
export const EMISSION_KINDS = new ConstantFamily(
  '',
  'NoDebug=0 FullDebug=1 LineTablesOnly=2 DebugDirectivesOnly=3',
);
