/** What can be wrong with one node of debug info, taken alone. */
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
import { DEBUG_FLAGS, ENCODINGS, SUBPROGRAM_FLAGS, TAGS } from '../../ir/dwarf';
import type { MDNode, MDOperand } from '../../ir/metadata';

/** A sentence, or nothing if all is well. */
export type Fault = string | false | undefined;

const TYPES = 'BasicType|FixedPointType|StringType|DerivedType|CompositeType|Subr(outine|ange)Type';
const LOCAL_SCOPES = 'Subprogram|LexicalBlock|LexicalBlockFile';
const SCOPES = `${TYPES}|${LOCAL_SCOPES}|File|CompileUnit|Namespace|Module|CommonBlock`;

/** A kind of node, a field, and the kinds of node that it may name, alone or in a list. */
const FIELD_CONTENTS = [
  ['(?!Module).*', 'file', 'File'],
  ['(?!Module|SubrangeType).*', 'scope', SCOPES],
  ['Location|LexicalBlock.*|LocalVariable|Label', 'scope', LOCAL_SCOPES],
  ['Location', 'inlinedAt', 'Location'],
  ['.*Variable|Template.*|ObjCProperty', 'type', TYPES],
  ['.*Type', 'baseType', TYPES],
  ['CompositeType', 'vtableHolder', TYPES],
  ['CompositeType', 'elements', '.*', 'list'],
  ['CompositeType|Subprogram', 'templateParams', 'Template.*', 'list'],
  ['SubroutineType', 'types', `${TYPES}|null`, 'list'],
  ['Subprogram', 'type', 'SubroutineType'],
  ['Subprogram', 'containingType', TYPES],
  ['Subprogram', 'unit', 'CompileUnit'],
  ['Subprogram', 'declaration', 'Subprogram'],
  ['Subprogram', 'retainedNodes', 'LocalVariable|Label|ImportedEntity', 'list'],
  ['Subprogram', 'thrownTypes', TYPES, 'list'],
  ['CompileUnit', 'enums', 'CompositeType', 'list'],
  ['CompileUnit', 'retainedTypes', `${TYPES}|Subprogram`, 'list'],
  ['CompileUnit', 'globals', 'GlobalVariableExpression', 'list'],
  ['CompileUnit', 'imports', 'ImportedEntity', 'list'],
  ['CompileUnit', 'macros', 'Macro|MacroFile', 'list'],
  ['MacroFile', 'nodes', 'Macro|MacroFile', 'list'],
  ['GlobalVariable', 'declaration', 'DerivedType'],
  ['GlobalVariableExpression', 'var', 'GlobalVariable'],
  ['GlobalVariableExpression', 'expr', 'Expression'],
].map(([owners, field, kinds, list]) => ({
  owners: new RegExp(`^DI(${owners})$`),
  field,
  kinds: new RegExp(`^DI(${kinds})$`),
  isList: list !== undefined,
  allowsNull: kinds.endsWith('null'),
}));

/** The `tag:` that each kind of node may have. */
const ALLOWED_TAGS = new Map(
  Object.entries({
    DIBasicType: 'base_type unspecified_type string_type',
    DIStringType: 'string_type',
    DIFixedPointType: 'base_type',
    DIDerivedType: `typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type
      const_type immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type member
      variable inheritance friend set_type template_alias`,
    DICompositeType: `array_type structure_type union_type enumeration_type class_type variant_part
      variant namelist`,
    DITemplateValueParameter:
      'template_value_parameter GNU_template_template_param GNU_template_parameter_pack',
    DIImportedEntity: 'imported_module imported_declaration',
  }).map(([kind, tags]) => [kind, tags.split(/\s+/)]),
);

const contentsByKind = new Map<string, typeof FIELD_CONTENTS>();

export function nodeFault(node: MDNode): Fault {
  const { tag } = node;
  const rules = contentsByKind.get(tag) ?? FIELD_CONTENTS.filter(({ owners }) => owners.test(tag));
  contentsByKind.set(tag, rules);
  for (const { field, kinds, isList, allowsNull } of rules) {
    const operand = operandField(node, field);
    const fits = (item: MDOperand): boolean =>
      item ? item.kind === 'node' && kinds.test(item.tag) : allowsNull;
    const isTuple = operand?.kind === 'node' && operand.tag === '';
    if (!operand || (isList ? isTuple && operand.operands.every(fits) : fits(operand))) continue;
    return `the '${field}' of this !${tag} names the wrong kind of node`;
  }
  if (ALLOWED_TAGS.get(tag)?.includes(tagOf(node)) === false)
    return `a !${tag} cannot have this tag`;
  return OWN_RULES.get(tag)?.(node);
}

/** Without `DW_TAG_`. */
function tagOf(node: MDNode): string {
  return TAGS.names.get(numberField(node, 'tag'))?.slice(TAGS.prefix.length) ?? '';
}

function isDefinition(subprogram: MDNode): boolean {
  return (numberField(subprogram, 'spFlags') & SUBPROGRAM_FLAGS.of('Definition')) !== 0;
}

function hasFlag(node: MDNode, name: string): boolean {
  return (numberField(node, 'flags') & DEBUG_FLAGS.of(name)) !== 0;
}

export function fragmentFault(variable: MDNode | undefined, expression: MDNode | undefined): Fault {
  const fragment = expression?.tag === 'DIExpression' ? fragmentOf(expression) : undefined;
  const size = fragment && variable && variableSize(variable);
  if (!fragment || !size) return undefined;
  const isPart = fragment.size < size && fragment.offset + fragment.size <= size;
  return !isPart && 'a fragment must be a part of its variable';
}

const OWN_RULES = new Map<string, (node: MDNode) => Fault>([
  ['DIExpression', (node) => !isValidExpression(node) && 'this !DIExpression is malformed'],
  ['DILocation', scopeFault],
  ['DILexicalBlock', scopeFault],
  ['DILexicalBlockFile', scopeFault],
  ['DIFile', checksumFault],
  ['DISubprogram', subprogramFault],
  ['DICompositeType', compositeFault],
  ['DIDerivedType', derivedFault],
  ['DISubrange', boundsFault],
  ['DIGenericSubrange', boundsFault],
  ['DIGlobalVariableExpression', (n) => fragmentFault(nodeField(n, 'var'), nodeField(n, 'expr'))],
  [
    'DIGlobalVariable',
    (node) =>
      scalarField(node, 'isDefinition') === true &&
      !nodeField(node, 'type') &&
      'the definition of a global variable needs a type',
  ],
  [
    'DILocalVariable',
    (node) =>
      nodeField(node, 'type')?.tag === 'DISubroutineType' &&
      'a variable cannot have the type of a function',
  ],
]);

function scopeFault(node: MDNode): Fault {
  const scope = nodeField(node, 'scope');
  const isDeclared = scope?.tag === 'DISubprogram' && !isDefinition(scope);
  return isDeclared && 'code cannot be in a subprogram that is only declared';
}

function checksumFault(file: MDNode): Fault {
  const digits = [0, 32, 40, 64][numberField(file, 'checksumkind')];
  const checksum = stringField(file, 'checksum');
  const fits = checksum.length === digits && /^[\da-f]*$/i.test(checksum);
  return !fits && `this checksum must be ${digits} hexadecimal digits`;
}

function subprogramFault(node: MDNode): Fault {
  const declaration = nodeField(node, 'declaration');
  if (numberField(node, 'line') !== 0 && !nodeField(node, 'file')) return 'a line needs a file';
  if (declaration && (isDefinition(declaration) || !isDefinition(node))) {
    return "'declaration' leads from a definition to a declaration";
  }
  if (isDefinition(node) !== Boolean(nodeField(node, 'unit'))) {
    return "a subprogram has a 'unit' if, and only if, it is a definition";
  }
  if (hasFlag(node, 'AllCallsDescribed') && !isDefinition(node)) {
    return 'only a definition can describe its calls';
  }
  const isForeign = (kept: MDOperand): boolean =>
    kept?.kind === 'node' && subprogramOf(kept) !== node;
  const retained = nodeField(node, 'retainedNodes')?.operands;
  return retained?.some(isForeign) && "'retainedNodes' names something of another subprogram";
}

function compositeFault(node: MDNode): Fault {
  const tag = tagOf(node);
  const elements = nodeField(node, 'elements');
  const hasOneRange = elements?.operands.length === 1 && elements.nodeAt(0)?.tag.includes('Subr');
  if (hasFlag(node, 'Vector') && !hasOneRange) return 'the elements of a vector are one subrange';
  if (operandField(node, 'discriminator') && tag !== 'variant_part') {
    return "only a variant part has a 'discriminator'";
  }
  if (tag === 'array_type') return !operandField(node, 'baseType') && "an array needs a 'baseType'";
  const misplaced = ['dataLocation', 'associated', 'allocated', 'rank'].find((field) => {
    return operandField(node, field);
  });
  return misplaced && `only an array has '${misplaced}'`;
}

function derivedFault(node: MDNode): Fault {
  const tag = tagOf(node);
  if (scalarField(node, 'dwarfAddressSpace') !== undefined && !/pointer|reference/.test(tag)) {
    return 'only a pointer or reference has an address space';
  }
  const base = tag === 'set_type' ? nodeField(node, 'baseType') : undefined;
  if (!base || base.tag === 'DISubrangeType' || tagOf(base) === 'enumeration_type')
    return undefined;
  const countable = ['boolean', 'signed', 'signed_char', 'unsigned', 'unsigned_char'];
  const isCountable = countable.some(
    (name) => ENCODINGS.of(name) === numberField(base, 'encoding'),
  );
  return !isCountable && 'a set holds integers, characters or enumerators';
}

function boundsFault(node: MDNode): Fault {
  const bounds = ['count', 'upperBound', 'lowerBound', 'stride'].map((f) => operandField(node, f));
  const [count, upper, lower, stride] = bounds;
  if (count && upper) return "a subrange has a 'count' or an 'upperBound', not both";
  if (node.tag === 'DIGenericSubrange' && !(lower && stride)) {
    return "a generic subrange needs a 'lowerBound' and a 'stride'";
  }
  const isOdd = (bound: MDOperand): boolean =>
    bound?.kind === 'string' ||
    (bound?.kind === 'node' && !/(Variable|DIExpression)$/.test(bound.tag));
  return bounds.some(isOdd) && 'a bound is a number, a variable or an expression';
}
