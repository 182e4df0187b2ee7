/**
 * The specialized nodes of debug info, such as `!DILocation(line: 3, scope: !7)`, field by field.
 */
import { invariant } from '../support/invariant';
import * as dwarf from './dwarf';
import type { ConstantFamily } from './dwarf';
import type { MDScalar } from './metadata';

/**
 * These fields are operands of the node:
 * - `node`: any metadata, or `null`
 * - `string`: held as `null` when empty, unless it is `optional`
 * - `size`: an unsigned number or metadata, not printed when it is 0
 * - `bound`: a signed number or metadata
 * - `list`: the rest of the operands, in braces
 *
 * These are scalars: `integer` (a bigint if it can pass 32 bits), `boolean`, `constant` (a name
 * from a family, or its number) and `flags` (several of those, with `|` between them).
 */
type FieldKind =
  | 'node'
  | 'string'
  | 'size'
  | 'bound'
  | 'list'
  | 'integer'
  | 'boolean'
  | 'constant'
  | 'flags';

interface FieldSpec {
  readonly kind: FieldKind;
  /** It must be written. */
  readonly required?: boolean;
  /** It cannot be `null` or empty. */
  readonly filled?: boolean;
  /** It is printed even when it has its usual value. */
  readonly always?: boolean;
  /** Being absent is not the same as being 0 or empty. */
  readonly optional?: boolean;
  /** It is read, and then folded into another field or dropped. */
  readonly hidden?: boolean;
  /** A scalar's value when it is not written, if that is not 0 or false. */
  readonly usual?: MDScalar;
  readonly least?: bigint;
  readonly most?: bigint;
  readonly family?: ConstantFamily;
}

export interface DebugField extends FieldSpec {
  readonly name: string;
  /** What is printed before it, unless it comes first: `, line: `. */
  readonly laterLabel: string;
  readonly isOperand: boolean;
  /** Its place among the node's operands, or among its scalars. */
  readonly index: number;
  /** Stands for it in a set of the fields of one kind of node. */
  readonly bit: number;
  /** Whether its numbers can pass 32 bits. */
  readonly isWide: boolean;
}

export interface DebugNodeKind {
  /** In the order they are printed. */
  readonly fields: ReadonlyMap<string, DebugField>;
  /** The bits of those that must be written. */
  readonly requiredBits: number;
  /** The contents of a node of which no field is written. */
  readonly emptyOperands: readonly null[];
  readonly usualScalars: readonly MDScalar[];
}

const required = (spec: FieldSpec): FieldSpec => ({ ...spec, required: true });
const always = (spec: FieldSpec): FieldSpec => ({ ...spec, always: true });
const optional = (spec: FieldSpec): FieldSpec => ({ ...spec, optional: true });
const hidden = (spec: FieldSpec): FieldSpec => ({ ...spec, hidden: true });
const essential = (spec: FieldSpec): FieldSpec => required(always(spec));

const unsigned = (bits: bigint): FieldSpec => ({
  kind: 'integer',
  least: 0n,
  most: 2n ** bits - 1n,
});
const constant = (family: ConstantFamily, most: bigint, usual?: string): FieldSpec => {
  return { kind: 'constant', family, least: 0n, most, usual: usual && family.of(usual) };
};
const tag = (usual?: string): FieldSpec => constant(dwarf.TAGS, 0xffffn, usual);

const NODE: FieldSpec = { kind: 'node' };
const STRING: FieldSpec = { kind: 'string' };
const SIZE: FieldSpec = { ...unsigned(64n), kind: 'size' };
const BOUND: FieldSpec = { kind: 'bound', least: -(2n ** 63n), most: 2n ** 63n - 1n };
const BOOLEAN: FieldSpec = { kind: 'boolean' };
const TRUE: FieldSpec = { kind: 'boolean', usual: true };
const [U16, U32, U64] = [16n, 32n, 64n].map(unsigned);
const I32: FieldSpec = { kind: 'integer', least: -(2n ** 31n), most: 2n ** 31n - 1n };
const ANY_INTEGER: FieldSpec = { kind: 'integer' };
const FLAGS: FieldSpec = { ...U32, kind: 'flags', family: dwarf.DEBUG_FLAGS };
const ENCODING = constant(dwarf.ENCODINGS, 0xffn);
const LANGUAGE = constant(dwarf.LANGUAGES, 0xffffn);
const PARENT = essential({ kind: 'node', filled: true });

const PLACE = { file: NODE, line: U32 };
const BOUNDS = { lowerBound: BOUND, upperBound: BOUND, stride: BOUND };
const TYPE_OPERANDS = 'file scope name size offset';

/** The operands in the order that decides how the nodes they name are numbered, then the fields. */
type Row = [operands: string, fields: Record<string, FieldSpec>];

const ROWS: Record<string, Row> = {
  DILocation: [
    'scope inlinedAt',
    {
      line: always(U32),
      column: U16,
      scope: PARENT,
      inlinedAt: NODE,
      isImplicitCode: BOOLEAN,
      atomGroup: U64,
      atomRank: unsigned(8n),
    },
  ],
  DIAssignID: ['', {}],
  GenericDINode: [
    'header operands',
    { tag: essential(tag()), header: STRING, operands: { kind: 'list' } },
  ],
  DISubrange: [
    'count lowerBound upperBound stride',
    { count: { ...BOUND, least: -1n }, ...BOUNDS },
  ],
  DIGenericSubrange: ['count lowerBound upperBound stride', { count: BOUND, ...BOUNDS }],
  DIEnumerator: [
    'name',
    { name: essential(STRING), value: essential(ANY_INTEGER), isUnsigned: BOOLEAN },
  ],
  DIBasicType: [
    'name size',
    {
      tag: tag('base_type'),
      name: STRING,
      size: SIZE,
      align: U32,
      dataSize: U32,
      encoding: ENCODING,
      num_extra_inhabitants: U32,
      flags: FLAGS,
    },
  ],
  DIFixedPointType: [
    'name size',
    {
      tag: tag('base_type'),
      name: STRING,
      size: SIZE,
      align: U32,
      encoding: ENCODING,
      flags: FLAGS,
      kind: always(constant(dwarf.FIXED_POINT_KINDS, 2n)),
      factor: I32,
      numerator: ANY_INTEGER,
      denominator: ANY_INTEGER,
    },
  ],
  DIStringType: [
    'name size stringLength stringLengthExpression stringLocationExpression',
    {
      tag: tag('string_type'),
      name: STRING,
      stringLength: NODE,
      stringLengthExpression: NODE,
      stringLocationExpression: NODE,
      size: SIZE,
      align: U32,
      encoding: ENCODING,
    },
  ],
  DIDerivedType: [
    `${TYPE_OPERANDS} baseType extraData annotations`,
    {
      tag: essential(tag()),
      name: STRING,
      scope: NODE,
      ...PLACE,
      baseType: essential(NODE),
      size: SIZE,
      align: U32,
      offset: SIZE,
      flags: FLAGS,
      extraData: NODE,
      dwarfAddressSpace: optional(U32),
      annotations: NODE,
      ptrAuthKey: unsigned(3n),
      ptrAuthIsAddressDiscriminated: optional(BOOLEAN),
      ptrAuthExtraDiscriminator: U16,
      ptrAuthIsaPointer: optional(BOOLEAN),
      ptrAuthAuthenticatesNullValues: optional(BOOLEAN),
    },
  ],
  DISubrangeType: [
    'file scope name size baseType lowerBound upperBound stride bias',
    {
      name: STRING,
      scope: NODE,
      ...PLACE,
      size: SIZE,
      align: U32,
      flags: FLAGS,
      baseType: NODE,
      ...BOUNDS,
      bias: BOUND,
    },
  ],
  DICompositeType: [
    `${TYPE_OPERANDS} baseType elements vtableHolder templateParams identifier discriminator
      dataLocation associated allocated rank annotations specification bitStride`,
    {
      tag: essential(tag()),
      name: STRING,
      scope: NODE,
      ...PLACE,
      baseType: NODE,
      size: SIZE,
      align: U32,
      offset: SIZE,
      num_extra_inhabitants: U32,
      flags: FLAGS,
      elements: NODE,
      runtimeLang: LANGUAGE,
      vtableHolder: NODE,
      templateParams: NODE,
      identifier: STRING,
      discriminator: NODE,
      dataLocation: NODE,
      associated: NODE,
      allocated: NODE,
      rank: BOUND,
      annotations: NODE,
      specification: NODE,
      enumKind: optional(constant(dwarf.ENUM_KINDS, 1n)),
      bitStride: NODE,
    },
  ],
  DISubroutineType: [
    'types',
    { flags: FLAGS, cc: constant(dwarf.CONVENTIONS, 0xffn), types: essential(NODE) },
  ],
  DIFile: [
    'filename directory checksum source',
    {
      filename: essential(STRING),
      directory: essential(STRING),
      checksumkind: constant(dwarf.CHECKSUM_KINDS, 3n),
      checksum: optional(STRING),
      source: optional(STRING),
    },
  ],
  DICompileUnit: [
    `file producer flags splitDebugFilename enums retainedTypes globals imports macros sysroot sdk`,
    {
      language: optional(LANGUAGE),
      sourceLanguageName: optional(constant(dwarf.LANGUAGE_NAMES, 0xffffn)),
      sourceLanguageVersion: U32,
      file: PARENT,
      producer: STRING,
      isOptimized: always(BOOLEAN),
      flags: STRING,
      runtimeVersion: always(U32),
      splitDebugFilename: STRING,
      emissionKind: always(constant(dwarf.EMISSION_KINDS, 3n)),
      enums: NODE,
      retainedTypes: NODE,
      globals: NODE,
      imports: NODE,
      macros: NODE,
      dwoId: U64,
      splitDebugInlining: TRUE,
      debugInfoForProfiling: BOOLEAN,
      nameTableKind: constant(dwarf.NAME_TABLE_KINDS, 3n),
      rangesBaseAddress: BOOLEAN,
      sysroot: STRING,
      sdk: STRING,
    },
  ],
  DISubprogram: [
    `file scope name linkageName type unit declaration retainedNodes containingType templateParams
      thrownTypes annotations targetFuncName`,
    {
      name: STRING,
      linkageName: STRING,
      scope: always(NODE),
      ...PLACE,
      type: NODE,
      scopeLine: U32,
      containingType: NODE,
      virtualIndex: optional(U32),
      thisAdjustment: I32,
      flags: FLAGS,
      spFlags: always({ ...FLAGS, family: dwarf.SUBPROGRAM_FLAGS }),
      unit: NODE,
      templateParams: NODE,
      declaration: NODE,
      retainedNodes: NODE,
      thrownTypes: NODE,
      annotations: NODE,
      targetFuncName: STRING,
      keyInstructions: BOOLEAN,
      isLocal: hidden(BOOLEAN),
      isDefinition: hidden(BOOLEAN),
      isOptimized: hidden(BOOLEAN),
      virtuality: hidden(constant(dwarf.VIRTUALITIES, 2n)),
    },
  ],
  DILexicalBlock: ['file scope', { scope: PARENT, ...PLACE, column: U16 }],
  DILexicalBlockFile: ['file scope', { scope: PARENT, file: NODE, discriminator: essential(U32) }],
  DINamespace: ['scope name', { name: STRING, scope: essential(NODE), exportSymbols: BOOLEAN }],
  DICommonBlock: [
    'scope declaration name file',
    { scope: essential(NODE), declaration: always(NODE), name: STRING, ...PLACE },
  ],
  DIMacro: [
    'name value',
    {
      type: essential(constant(dwarf.MACRO_KINDS, 0xffn)),
      line: U32,
      name: required(STRING),
      value: STRING,
    },
  ],
  DIMacroFile: [
    'file nodes',
    {
      type: hidden(constant(dwarf.MACRO_KINDS, 0xffn, 'start_file')),
      line: U32,
      file: essential(NODE),
      nodes: NODE,
    },
  ],
  DIModule: [
    'file scope name configMacros includePath apinotes',
    {
      scope: essential(NODE),
      name: required(STRING),
      configMacros: STRING,
      includePath: STRING,
      apinotes: STRING,
      ...PLACE,
      isDecl: BOOLEAN,
    },
  ],
  DITemplateTypeParameter: [
    'name type',
    { name: STRING, type: essential(NODE), defaulted: BOOLEAN },
  ],
  DITemplateValueParameter: [
    'name type value',
    {
      tag: tag('template_value_parameter'),
      name: STRING,
      type: NODE,
      defaulted: BOOLEAN,
      value: essential(NODE),
    },
  ],
  DIGlobalVariable: [
    'scope name file type linkageName declaration templateParams annotations',
    {
      name: { ...STRING, filled: true },
      linkageName: STRING,
      scope: always(NODE),
      ...PLACE,
      type: NODE,
      isLocal: always(BOOLEAN),
      isDefinition: always(TRUE),
      declaration: NODE,
      templateParams: NODE,
      align: U32,
      annotations: NODE,
    },
  ],
  DILocalVariable: [
    'scope name file type annotations',
    {
      name: STRING,
      arg: U16,
      scope: PARENT,
      ...PLACE,
      type: NODE,
      flags: FLAGS,
      align: U32,
      annotations: NODE,
    },
  ],
  DILabel: [
    'scope name file',
    {
      scope: PARENT,
      name: required(STRING),
      file: required(NODE),
      line: required(U32),
      column: U16,
      isArtificial: BOOLEAN,
      coroSuspendIdx: optional(U32),
    },
  ],
  DIGlobalVariableExpression: ['var expr', { var: required(NODE), expr: required(NODE) }],
  DIObjCProperty: [
    'name file getter setter type',
    { name: STRING, ...PLACE, setter: STRING, getter: STRING, attributes: U32, type: NODE },
  ],
  DIImportedEntity: [
    'scope entity name file elements',
    {
      tag: essential(tag()),
      name: STRING,
      scope: essential(NODE),
      entity: NODE,
      ...PLACE,
      elements: NODE,
    },
  ],
};

function isWide({ most }: FieldSpec): boolean {
  return most === undefined || most >= 2n ** 32n;
}

function usualValue(spec: FieldSpec): MDScalar {
  if (spec.optional || spec.usual !== undefined) return spec.usual;
  if (spec.kind === 'boolean') return false;
  return isWide(spec) ? 0n : 0;
}

/** With every property there, all fields have one shape, which the engine reads fastest. */
const PLAIN: FieldSpec = {
  kind: 'node',
  required: false,
  filled: false,
  always: false,
  optional: false,
  hidden: false,
  usual: undefined,
  least: undefined,
  most: undefined,
  family: undefined,
};

function kindOfRow([operandText, specs]: Row): DebugNodeKind {
  const operands = operandText.split(/\s+/);
  const usualScalars: MDScalar[] = [];
  const fields = Object.entries(specs).map(([name, spec], position): DebugField => {
    const isOperand = operands.includes(name);
    const usual = isOperand ? undefined : usualValue(spec);
    const index = isOperand ? operands.indexOf(name) : usualScalars.push(usual) - 1;
    invariant(position < 32, 'the fields of a node fit the bits of a number');
    const bit = 1 << position;
    const laterLabel = [', ', name, ': '].join('');
    const place = { isOperand, index, bit };
    return { ...PLAIN, ...spec, name, laterLabel, ...place, usual, isWide: isWide(spec) };
  });
  return {
    fields: new Map(fields.map((field) => [field.name, field])),
    requiredBits: fields.reduce((bits, field) => bits | (field.required ? field.bit : 0), 0),
    emptyOperands: fields.filter((f) => f.isOperand && f.kind !== 'list').map(() => null),
    usualScalars,
  };
}

/** Every specialized node but `DIExpression` and `DIArgList`, which are lists and have no fields. */
export const DEBUG_NODE_TAGS: readonly string[] = Object.keys(ROWS);

const kinds = new Map<string, DebugNodeKind>();

export function debugNodeKind(tag: string): DebugNodeKind | undefined {
  let kind = kinds.get(tag);
  if (!kind && Object.hasOwn(ROWS, tag)) kinds.set(tag, (kind = kindOfRow(ROWS[tag])));
  return kind;
}
