/**
 * The few rules of specialized nodes that tie one field to another, and old spellings of fields.
 */
import { numbersOfOperations, operation } from '../../ir/debug-expression';
import { SUBPROGRAM_FLAGS } from '../../ir/dwarf';
import { refillNode } from '../../ir/metadata';
import type { Parser } from './state';
import type { WrittenFields } from './written-fields';

/** A node that has just been read. */
export interface Written {
  readonly p: Parser;
  readonly tag: string;
  readonly distinct: boolean;
  readonly values: WrittenFields;
  readonly start: number;
}

/** Checks the fields against each other, and puts them in their one canonical form. */
export function settleFields(written: Written): void {
  RULES.get(written.tag)?.(written);
}

const RULES = new Map<string, (written: Written) => void>([
  ['DIAssignID', requireDistinct],
  ['DICompileUnit', settleUnit],
  ['DISubprogram', settleSubprogram],
  ['DIDerivedType', settleDerivedType],
  ['DIGenericSubrange', settleGenericBounds],
  ['DIFile', checkFile],
  ['DIEnumerator', checkEnumerator],
]);

function requireDistinct({ p, tag, distinct, start }: Written): void {
  if (!distinct) p.fail(`this !${tag} must be written 'distinct !${tag}(...)'`, start);
}

function settleUnit(written: Written): void {
  const { p, values, start } = written;
  requireDistinct(written);
  if (values.has('language') === values.has('sourceLanguageName')) {
    p.fail("a !DICompileUnit needs either 'language' or 'sourceLanguageName'", start);
  }
  if (values.has('sourceLanguageVersion') && values.has('language')) {
    p.fail("'sourceLanguageVersion' needs 'sourceLanguageName'", start);
  }
}

/** The fields that `spFlags` replaced, the flag for each, and its value when it is not written. */
const OLD_SUBPROGRAM_FIELDS = [
  ['isLocal', SUBPROGRAM_FLAGS.of('LocalToUnit'), false],
  ['isDefinition', SUBPROGRAM_FLAGS.of('Definition'), true],
  ['isOptimized', SUBPROGRAM_FLAGS.of('Optimized'), false],
  ['virtuality', SUBPROGRAM_FLAGS.of('Virtual'), 0],
] as const;

function settleSubprogram(written: Written): void {
  const { values } = written;
  let oldFlags = 0;
  for (const [name, flag, usual] of OLD_SUBPROGRAM_FIELDS) {
    oldFlags |= flag * Number(values.get(name) ?? usual);
    values.delete(name);
  }
  const flags = Number(values.get('spFlags') ?? oldFlags);
  values.set('spFlags', flags);
  if (flags & SUBPROGRAM_FLAGS.of('Definition')) requireDistinct(written);
  const isVirtual = flags & (SUBPROGRAM_FLAGS.of('Virtual') | SUBPROGRAM_FLAGS.of('PureVirtual'));
  values.set('virtualIndex', values.get('virtualIndex') || (isVirtual ? 0 : undefined));
}

const SIGNING_SWITCHES = [
  'ptrAuthIsAddressDiscriminated',
  'ptrAuthIsaPointer',
  'ptrAuthAuthenticatesNullValues',
];

/** How a pointer is signed counts only if it has a key, and is then spelled out in full. */
function settleDerivedType({ values }: Written): void {
  if (values.get('dwarfAddressSpace') === 2 ** 32 - 1) values.delete('dwarfAddressSpace');
  if (values.get('ptrAuthKey')) {
    for (const name of SIGNING_SWITCHES) values.set(name, values.get(name) ?? false);
  } else {
    for (const name of [...SIGNING_SWITCHES, 'ptrAuthExtraDiscriminator']) values.delete(name);
  }
}

/** Here a number is short for an expression that gives it. */
function settleGenericBounds({ p, values }: Written): void {
  for (const name of values.kind.fields.keys()) {
    const bound = values.get(name);
    if (typeof bound !== 'object' || bound?.kind !== 'value' || bound.value.kind !== 'int') {
      continue;
    }
    const expression = p.nodes.create();
    const scalars = numbersOfOperations([operation('consts', bound.value.signed)]);
    refillNode(expression, { tag: 'DIExpression', scalars });
    values.set(name, expression);
  }
}

function checkFile({ p, values, start }: Written): void {
  if (values.has('checksumkind') === values.has('checksum')) return;
  p.fail("'checksumkind' and 'checksum' must be given together", start);
}

function checkEnumerator({ p, values, start }: Written): void {
  if (values.get('isUnsigned') && Number(values.get('value')) < 0) {
    p.fail('an unsigned enumerator cannot be negative', start);
  }
}
