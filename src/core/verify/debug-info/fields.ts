/** What each field of a debug node may refer to. */
import { DEBUG_NODE_TAGS, debugNodeKind } from '../../ir/debug-node-table';
import { numberField } from '../../ir/debug-nodes';
import { SUBPROGRAM_FLAGS, TAGS } from '../../ir/dwarf';
import type { MDNode, MDOperand } from '../../ir/metadata';
import { present } from '../../support/invariant';
import type { Complaint } from '../report';
import { lazy } from '../../support/lazy';

interface Expectation {
  readonly what: string;
  readonly fits: (operand: MDOperand) => boolean;
}

export function isDefinition(node: MDNode): boolean {
  return (numberField(node, 'spFlags') & SUBPROGRAM_FLAGS.of('Definition')) !== 0;
}

export function hasTag(node: MDNode, ...names: string[]): boolean {
  return names.some((name) => numberField(node, 'tag') === TAGS.of(name));
}

function nodeThat(what: string, fits: (node: MDNode) => boolean): Expectation {
  return {
    what,
    fits: (operand) => operand === null || (operand.kind === 'node' && fits(operand)),
  };
}

function oneOf(what: string, kinds: RegExp): Expectation {
  const tags = new Set(['DIExpression', ...DEBUG_NODE_TAGS].filter((tag) => kinds.test(tag)));
  return nodeThat(what, ({ tag }) => tags.has(tag));
}

function only(tag: string): Expectation {
  return nodeThat(`a !${tag}`, (node) => node.tag === tag);
}

function required({ what, fits }: Expectation): Expectation {
  return { what, fits: (operand) => operand !== null && fits(operand) };
}

function listOf({ what, fits }: Expectation): Expectation {
  return nodeThat(`a list in which each entry is ${what}`, ({ tag, operands }) => {
    return tag === '' && operands.every(fits);
  });
}

const FILE = only('DIFile');
export const TYPE = oneOf('a type', /Type$/);
const SCOPE = oneOf('a scope', /(Type|Unit|program|Block|BlockFile|Namespace|Module|^DIFile)$/);
const LOCAL_SCOPE = required(oneOf('a subprogram or a lexical block', /^DI(Subprogram|Lexical)/));
const DEFINED_SCOPE = required(
  nodeThat('a lexical block or the definition of a subprogram', (node) => {
    return node.tag.startsWith('DILexical') || isDefinition(node);
  }),
);
const COMPUTED = oneOf('a constant, a variable or an expression', /(Variable|^DIExpression)$/);
const BOUND: Expectation = {
  what: COMPUTED.what,
  fits: (operand) => operand?.kind === 'value' || COMPUTED.fits(operand),
};
const CONSTANT: Expectation = {
  what: 'a constant',
  fits: (operand) => operand === null || operand.kind === 'value',
};
const BOUNDS = { count: BOUND, lowerBound: BOUND, upperBound: BOUND, stride: BOUND };
const TEMPLATE_PARAMETERS = listOf(required(oneOf('a template parameter', /^DITemplate/)));
const MACROS = listOf(required(oneOf('a macro or a macro file', /^DIMacro/)));
const DECLARATION = nodeThat('the declaration of a subprogram', (node) => {
  return node.tag === 'DISubprogram' && !isDefinition(node);
});
const ENUMERATION = nodeThat('an enumeration', (node) => hasTag(node, 'enumeration_type'));
const RETAINED = nodeThat('a type', (node) => TYPE.fits(node) || DECLARATION.fits(node));
const NOT_ENTITIES = /^(|DILocation|DIExpression|DIGlobalVariableExpression|DIMacro.*|DIAssignID)$/;

const FIELDS: Readonly<Record<string, Readonly<Record<string, Expectation>>>> = {
  DILocation: { scope: DEFINED_SCOPE, inlinedAt: only('DILocation') },
  DISubrange: BOUNDS,
  DIGenericSubrange: { ...BOUNDS, lowerBound: required(BOUND), stride: required(BOUND) },
  DISubrangeType: { baseType: TYPE },
  DIBasicType: { size: CONSTANT },
  DIDerivedType: { file: FILE, scope: SCOPE, baseType: TYPE, size: BOUND },
  DICompositeType: {
    file: FILE,
    scope: SCOPE,
    baseType: TYPE,
    elements: listOf({ what: 'a node', fits: (operand) => operand !== null }),
    size: BOUND,
    vtableHolder: TYPE,
    templateParams: TEMPLATE_PARAMETERS,
    discriminator: only('DIDerivedType'),
  },
  DISubroutineType: { types: listOf(TYPE) },
  DICompileUnit: {
    file: required(FILE),
    enums: listOf(required(ENUMERATION)),
    retainedTypes: listOf(required(RETAINED)),
    globals: listOf(required(only('DIGlobalVariableExpression'))),
    imports: listOf(required(only('DIImportedEntity'))),
    macros: MACROS,
  },
  DISubprogram: {
    file: FILE,
    scope: SCOPE,
    type: only('DISubroutineType'),
    containingType: TYPE,
    templateParams: TEMPLATE_PARAMETERS,
    declaration: DECLARATION,
    unit: only('DICompileUnit'),
    retainedNodes: listOf(
      required(oneOf('a variable, a label or an import', /^DI(LocalVariable|Label|Imported)/)),
    ),
    thrownTypes: listOf(required(TYPE)),
  },
  DILexicalBlock: { scope: DEFINED_SCOPE },
  DILexicalBlockFile: { scope: DEFINED_SCOPE },
  DINamespace: { scope: SCOPE },
  DICommonBlock: { scope: SCOPE, declaration: only('DIGlobalVariable') },
  DIMacroFile: { file: FILE, nodes: MACROS },
  DITemplateTypeParameter: { type: TYPE },
  DITemplateValueParameter: { type: TYPE },
  DIGlobalVariable: { file: FILE, scope: SCOPE, type: TYPE, declaration: only('DIDerivedType') },
  DILocalVariable: {
    file: FILE,
    scope: LOCAL_SCOPE,
    type: oneOf('a type, but not that of a subroutine', /(?<!Subroutine)Type$/),
  },
  DILabel: { file: FILE, scope: LOCAL_SCOPE },
  DIGlobalVariableExpression: {
    var: required(only('DIGlobalVariable')),
    expr: only('DIExpression'),
  },
  DIObjCProperty: { file: FILE, type: TYPE },
  DIImportedEntity: {
    scope: SCOPE,
    entity: nodeThat('something that can be imported', ({ tag }) => !NOT_ENTITIES.test(tag)),
  },
};

const checksByTag = lazy(
  () =>
    new Map(
      Object.entries(FIELDS).map(([tag, row]) => {
        const checks = Object.entries(row).map(([name, { what, fits }]) => {
          const { index } = present(debugNodeKind(tag)?.fields.get(name), name);
          return { index, fits, complaint: `needs its '${name}' to be ${what}` };
        });
        return [tag, checks];
      }),
    ),
);

export function fieldsComplaint({ tag, operands }: MDNode): Complaint {
  return checksByTag()
    .get(tag)
    ?.find(({ index, fits }) => !fits(operands[index]))?.complaint;
}
