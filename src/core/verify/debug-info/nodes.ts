/** The rules for one debug node, beyond the kinds of node that its fields refer to. */
import { fragmentOf, isValidExpression } from '../../ir/debug-expression';
import {
  nodeField,
  numberField,
  operandField,
  scalarField,
  stringField,
  subprogramOf,
  variableSize,
} from '../../ir/debug-nodes';
import { DEBUG_FLAGS, ENCODINGS, FIXED_POINT_KINDS, MACRO_KINDS, TAGS } from '../../ir/dwarf';
import type { MDNode } from '../../ir/metadata';
import { unless, type Complaint } from '../report';
import { fieldsComplaint, hasTag, isDefinition, TYPE } from './fields';

const ALLOWED_TAGS: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries({
    DIBasicType: 'base_type unspecified_type string_type',
    DIFixedPointType: 'base_type',
    DIStringType: 'string_type',
    DIDerivedType: `typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type
      const_type immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type member
      variable inheritance friend set_type template_alias`,
    DICompositeType: `array_type structure_type union_type enumeration_type class_type variant_part
      variant namelist`,
    DITemplateValueParameter: `template_value_parameter GNU_template_template_param
      GNU_template_parameter_pack`,
    DIImportedEntity: 'imported_module imported_declaration',
  }).map(([kind, names]) => [kind, names.split(/\s+/).map((name) => TAGS.of(name))]),
);

const has = (node: MDNode, field: string): boolean => operandField(node, field) !== null;

function hasFlags(node: MDNode, ...names: string[]): boolean {
  return names.every((name) => (numberField(node, 'flags') & DEBUG_FLAGS.of(name)) !== 0);
}

function hasEncoding(node: MDNode, ...names: string[]): boolean {
  return names.some((name) => numberField(node, 'encoding') === ENCODINGS.of(name));
}

const oneEnd = (node: MDNode): Complaint =>
  unless(!has(node, 'count') || !has(node, 'upperBound'), 'cannot have both count and upperBound');

const named = (node: MDNode): Complaint => unless(has(node, 'name'), 'needs a name');

const oneReference = (node: MDNode): Complaint =>
  unless(
    !hasFlags(node, 'LValueReference', 'RValueReference') &&
      !hasFlags(node, 'TypePassByValue', 'TypePassByReference'),
    'has two flags about references that contradict each other',
  );

const CHECKSUM_DIGITS = [0, 32, 40, 64];

const RULES: Readonly<Record<string, (node: MDNode) => Complaint>> = {
  DICompileUnit: (unit) =>
    unless(has(nodeField(unit, 'file') ?? unit, 'filename'), 'needs a file that has a name'),
  DICompositeType: (type) => oneReference(type) ?? compositeComplaint(type),
  DIDerivedType: derivedComplaint,
  DIExpression: (expression) =>
    unless(isValidExpression(expression), 'has an operation that is incomplete or out of place'),
  DIFile: (file) => {
    const digits = CHECKSUM_DIGITS[numberField(file, 'checksumkind')];
    const checksum = stringField(file, 'checksum');
    const fits = checksum.length === digits && /^[\da-f]*$/i.test(checksum);
    return unless(fits, `needs a checksum of ${digits} hexadecimal digits`);
  },
  DIFixedPointType: (type) => {
    if (!hasEncoding(type, 'signed_fixed', 'unsigned_fixed')) return 'needs a fixed-point encoding';
    const isRational = numberField(type, 'kind') === FIXED_POINT_KINDS.of('Rational');
    const unused = isRational ? ['factor'] : ['numerator', 'denominator'];
    const stray = unused.find((field) => numberField(type, field) !== 0);
    return stray && `is of a kind that has no ${stray}`;
  },
  DIGenericSubrange: oneEnd,
  DIGlobalVariable: (variable) =>
    unless(has(variable, 'type') || !scalarField(variable, 'isDefinition'), 'needs a type'),
  DIGlobalVariableExpression: (pair) => {
    const [variable, expression] = [nodeField(pair, 'var'), nodeField(pair, 'expr')];
    return variable && expression && fragmentComplaint(variable, expression);
  },
  DIMacro: (macro) => {
    const kind = numberField(macro, 'type');
    const fits = kind === MACRO_KINDS.of('define') || kind === MACRO_KINDS.of('undef');
    return named(macro) ?? unless(fits, 'must be DW_MACINFO_define or DW_MACINFO_undef');
  },
  DIModule: named,
  DIStringType: (type) =>
    unless(!hasFlags(type, 'BigEndian', 'LittleEndian'), 'cannot have both byte orders'),
  DISubprogram: (subprogram) => oneReference(subprogram) ?? subprogramComplaint(subprogram),
  DISubrange: oneEnd,
  DISubroutineType: oneReference,
};

/** Continues a sentence that starts with the node. */
export function nodeComplaint(node: MDNode): Complaint {
  if (node.tag === '') return undefined;
  const tag = numberField(node, 'tag');
  if (ALLOWED_TAGS.get(node.tag)?.includes(tag) === false) {
    return `cannot have the tag ${TAGS.names.get(tag) ?? tag}`;
  }
  return fieldsComplaint(node) ?? RULES[node.tag]?.(node);
}

function derivedComplaint(type: MDNode): Complaint {
  if (hasTag(type, 'variable') && !hasFlags(type, 'StaticMember')) {
    return 'can only be DW_TAG_variable with DIFlagStaticMember';
  }
  if (hasTag(type, 'ptr_to_member_type') && !TYPE.fits(operandField(type, 'extraData'))) {
    return "needs its 'extraData' to be the type that the member is in";
  }
  if (hasTag(type, 'member', 'inheritance', 'variable') && !isMemberData(type)) {
    return "needs its 'extraData' to be a constant, a string or a !DIObjCProperty";
  }
  const base = nodeField(type, 'baseType');
  if (base && hasTag(type, 'set_type') && !isCountable(base)) {
    return 'is a set, so its base type must be an integer, an enumeration or a subrange';
  }
  if (scalarField(type, 'dwarfAddressSpace') === undefined) return undefined;
  const isPointer = hasTag(type, 'pointer_type', 'reference_type', 'rvalue_reference_type');
  return unless(isPointer, "is not a pointer or a reference, so it has no 'dwarfAddressSpace'");
}

function isMemberData(type: MDNode): boolean {
  const data = nodeField(type, 'extraData');
  if (!data || data.tag === 'DIObjCProperty') return true;
  return data.tag === '' && data.operands.length === 1 && data.valueAt(0) !== undefined;
}

function isCountable(type: MDNode): boolean {
  if (type.tag === 'DISubrangeType' || hasTag(type, 'enumeration_type')) return true;
  return hasEncoding(type, 'signed', 'unsigned', 'signed_char', 'unsigned_char', 'boolean');
}

const ARRAY_FIELDS = ['dataLocation', 'associated', 'allocated', 'rank'];

function compositeComplaint(type: MDNode): Complaint {
  if (hasFlags(type, 'ReservedBit4')) return 'has a flag that LLVM no longer has';
  const elements = nodeField(type, 'elements');
  const isOneRange =
    elements?.operands.length === 1 && elements.nodeAt(0)?.tag.includes('Subrange');
  if (hasFlags(type, 'Vector') && !isOneRange) return 'is a vector, so it needs one subrange';
  if (has(type, 'discriminator') && !hasTag(type, 'variant_part')) {
    return "is not a variant part, so it has no 'discriminator'";
  }
  if (hasTag(type, 'array_type')) return unless(has(type, 'baseType'), "needs a 'baseType'");
  const stray = ARRAY_FIELDS.find((field) => has(type, field));
  return stray && `is not an array, so it has no '${stray}'`;
}

function subprogramComplaint(subprogram: MDNode): Complaint {
  if (!has(subprogram, 'file') && numberField(subprogram, 'line') !== 0) {
    return "has a 'line', so it needs a 'file'";
  }
  const retainsStranger = nodeField(subprogram, 'retainedNodes')?.operands.some((node) => {
    return node?.kind === 'node' && subprogramOf(node) !== subprogram;
  });
  if (retainsStranger) return "has one of its 'retainedNodes' in the scope of another subprogram";
  if (isDefinition(subprogram)) return unless(has(subprogram, 'unit'), "needs a 'unit'");
  const stray = ['unit', 'declaration'].find((field) => has(subprogram, field));
  if (stray) return `is not a definition, so it has no '${stray}'`;
  return unless(!hasFlags(subprogram, 'AllCallsDescribed'), 'has no calls to describe');
}

export function fragmentComplaint(variable: MDNode, expression: MDNode): Complaint {
  const fragment = isValidExpression(expression) ? fragmentOf(expression) : undefined;
  const size = fragment && variableSize(variable);
  if (!fragment || !size) return undefined;
  const fits = fragment.offset + fragment.size <= size && fragment.size < size;
  return unless(fits, `has a fragment that is not a part of the variable's ${size} bits`);
}
