/** Variables, aliases, ifuncs and the headers of functions. */
import { AttributeList, AttributeSet } from '../../ir/attributes';
import {
  setFunctionAttributes,
  setGlobalAttachments,
  setGlobalOperand,
  setGlobalProperties,
  setSourceOffset,
} from '../../ir/edit';
import { IRFunction } from '../../ir/function';
import {
  GlobalAlias,
  GlobalOperand,
  GlobalVariable,
  LINKAGES,
  SANITIZER_KEYWORDS,
  type Comdat,
  type GlobalProperties,
  type GlobalValue,
} from '../../ir/globals';
import type { Attachment } from '../../ir/metadata';
import { functionType, type Type } from '../../ir/types';
import { typeText } from '../print/types';
import {
  parseAlignment,
  parseFunctionAttributes,
  parseValueAttributes,
  whenAttributesKnown,
} from './attributes';
import { noName, parseBody } from './body';
import { parseCallingConvention } from './calls';
import { LocalScope } from './local-scope';
import { parseAttachment } from './metadata';
import { failAt, readReference, type Reference } from './reference';
import type { Parser } from './state';
import {
  checkResultType,
  parseAddressSpace,
  parseParameterList,
  parseResultType,
  parseType,
} from './types';
import { parseConstant, parseTypedConstant, parseUntypedExpression } from './values';

type Properties = { -readonly [Key in keyof GlobalProperties]?: GlobalProperties[Key] };

const CODE_MODELS = ['tiny', 'small', 'kernel', 'medium', 'large'];

function parseLinkage(p: Parser): Properties {
  const { start } = p;
  const linkage = p.acceptOneOf(LINKAGES) ?? 'external';
  const saysLocal = p.acceptOneOf(['dso_local', 'dso_preemptable']) === 'dso_local';
  const written = p.acceptOneOf(['default', 'hidden', 'protected']) ?? 'default';
  const visibility = written === 'default' ? '' : written;
  const dllStorage = p.acceptOneOf(['dllimport', 'dllexport']) ?? '';
  const isLocal = linkage === 'private' || linkage === 'internal';
  if (isLocal && (visibility || dllStorage)) {
    p.fail(`a global that is ${linkage} cannot also be ${visibility || dllStorage}`, start);
  }
  if (saysLocal && dllStorage === 'dllimport') p.fail('a dllimport cannot be dso_local', start);
  return { linkage, visibility, dllStorage, dsoLocal: saysLocal };
}

function parseThreadLocal(p: Parser): GlobalProperties['threadLocal'] {
  if (!p.accept('thread_local')) return '';
  if (!p.is('(')) return 'generaldynamic';
  const models = ['localdynamic', 'initialexec', 'localexec'] as const;
  return p.inParentheses(() => p.expectOneOf(models, 'a thread-local model'));
}

function parseUnnamedAddress(p: Parser): GlobalProperties['unnamedAddress'] {
  return p.acceptOneOf(['unnamed_addr', 'local_unnamed_addr']) ?? '';
}

/** What follows `comdat`: `($name)`, or nothing for the global's own name. */
function parseComdatUse(p: Parser, owner: Reference): Comdat {
  if (!p.accept('(')) {
    const isNamed = typeof owner.key === 'string' && owner.key !== '';
    if (!isNamed) p.fail('a global without a name must name its comdat', p.previousEnd - 1);
    return p.comdats.get({ ...owner, start: p.previousEnd - 'comdat'.length, end: p.previousEnd });
  }
  if (!p.isKind('comdat')) p.expected('the name of a comdat, such as $f');
  const comdat = p.comdats.get(readReference(p));
  p.expect(')');
  return comdat;
}

function nameOf({ key }: Reference): string {
  return typeof key === 'string' ? key : '';
}

function define(p: Parser, name: Reference, global: GlobalValue, start: number): void {
  setSourceOffset(global, start);
  p.globals.define(name, global);
}

function attach(p: Parser, global: GlobalValue, attachments: readonly Attachment[]): void {
  if (attachments.length === 0) return;
  p.nodes.whenMerged.push(() => {
    const merged = attachments.map(({ kind, node }) => ({ kind, node: p.nodes.canonical(node) }));
    setGlobalAttachments(global, merged);
  });
}

/** `@name = ...` */
export function parseGlobal(p: Parser): void {
  const name = readReference(p);
  p.expect('=', 'after the name');
  const isDeclaration = p.is('external') || p.is('extern_weak');
  const properties = parseLinkage(p);
  properties.threadLocal = parseThreadLocal(p);
  properties.unnamedAddress = parseUnnamedAddress(p);
  const kind = p.acceptOneOf(['alias', 'ifunc']);
  if (kind) parseAlias(p, kind, name, properties);
  else parseVariable(p, name, properties, isDeclaration);
}

function parseVariable(
  p: Parser,
  name: Reference,
  properties: Properties,
  isDeclaration: boolean,
): void {
  const addressSpace = parseAddressSpace(p);
  properties.externallyInitialized = p.accept('externally_initialized');
  properties.isConstant = p.accept('constant');
  if (!properties.isConstant && !p.accept('global')) p.expected("'global' or 'constant'");
  const { start } = p;
  const type = parseType(p);
  if (['function', 'label', 'metadata', 'token', 'x86_amx'].includes(type.kind)) {
    p.fail(`a global variable cannot have the type ${typeText(type)}`, start);
  }
  const initializer = isDeclaration ? undefined : parseConstant(p, type);
  const variable = new GlobalVariable(nameOf(name), type, addressSpace);
  define(p, name, variable, name.start);
  setGlobalOperand(variable, GlobalOperand.initializer, initializer);

  const attachments: Attachment[] = [];
  while (p.accept(',')) {
    if (p.isKind('metadataName')) attachments.push(parseAttachment(p));
    else parseVariableProperty(p, name, properties);
  }
  attach(p, variable, attachments);
  setGlobalProperties(variable, properties);
  whenAttributesKnown(p, parseFunctionAttributes(p), (variableAttributes) => {
    setGlobalProperties(variable, { variableAttributes });
  });
}

function parseVariableProperty(p: Parser, name: Reference, properties: Properties): void {
  const sanitizer = p.acceptOneOf(SANITIZER_KEYWORDS);
  if (sanitizer) properties.sanitizers = [...(properties.sanitizers ?? []), sanitizer];
  else if (p.accept('section')) properties.section = p.string('the name of the section');
  else if (p.accept('partition')) properties.partition = p.string('the name of the partition');
  else if (p.accept('align')) properties.align = parseAlignment(p);
  else if (p.accept('comdat')) properties.comdat = parseComdatUse(p, name);
  else if (p.accept('code_model')) {
    if (!CODE_MODELS.includes(p.text)) p.expected(`a code model (${CODE_MODELS.join(', ')})`);
    properties.codeModel = p.string();
  } else p.expected("a property of the variable, such as 'align 4'");
}

function parseAlias(
  p: Parser,
  kind: 'alias' | 'ifunc',
  name: Reference,
  properties: Properties,
): void {
  if (
    kind === 'alias' &&
    ['common', 'appending', 'extern_weak'].includes(properties.linkage ?? '')
  ) {
    failAt(name, `an alias cannot have ${properties.linkage} linkage`);
  }
  const valueType = parseType(p);
  p.expect(',', 'after the type');
  const { start } = p;
  const target = parseUntypedExpression(p) ?? parseTypedConstant(p);
  if (target.type.kind !== 'pointer') p.fail(`the target of an ${kind} must be a pointer`, start);
  const alias = new GlobalAlias(kind, nameOf(name), valueType, target.type.addressSpace);
  define(p, name, alias, name.start);
  setGlobalOperand(alias, GlobalOperand.target, target);
  const attachments: Attachment[] = [];
  while (p.accept(',')) {
    if (kind === 'ifunc' && p.isKind('metadataName')) {
      attachments.push(parseAttachment(p));
    } else {
      p.expect('partition');
      properties.partition = p.string('the name of the partition');
    }
  }
  attach(p, alias, attachments);
  setGlobalProperties(alias, properties);
}

interface Parameter {
  readonly type: Type;
  readonly attributes: AttributeSet;
  readonly name: Reference;
}

function parseAttachments(p: Parser): Attachment[] {
  const attachments: Attachment[] = [];
  while (p.isKind('metadataName')) attachments.push(parseAttachment(p));
  return attachments;
}

function checkFunctionLinkage(
  p: Parser,
  { linkage }: Properties,
  hasBody: boolean,
  at: number,
): void {
  if (linkage === 'external') return;
  const isForVariables = linkage === 'common' || linkage === 'appending';
  if (isForVariables || hasBody === (linkage === 'extern_weak')) {
    p.fail(`a function ${hasBody ? 'definition' : 'declaration'} cannot be ${linkage}`, at);
  }
}

/** From `declare` or `define` to the end of the function. */
export function parseFunction(p: Parser): void {
  const { start } = p;
  const hasBody = p.is('define');
  const scope = parseFunctionHeader(p, (fn) => new LocalScope(fn));
  if (!hasBody) return;
  const body = p.start;
  parseBody(p, scope);
  p.spans.set(scope.fn, { start, body, end: p.previousEnd });
}

/** From `declare` or `define` up to the body. Gives the scope that holds the parameters. */
export function parseFunctionHeader<Scope extends LocalScope>(
  p: Parser,
  scopeOf: (fn: IRFunction) => Scope,
): Scope {
  const { start } = p;
  const hasBody = p.take() === 'define';
  const attachments = hasBody ? [] : parseAttachments(p);
  const properties = parseLinkage(p);
  checkFunctionLinkage(p, properties, hasBody, start);
  properties.callingConvention = parseCallingConvention(p);
  const resultAttributes = parseValueAttributes(p, 'r');
  const resultStart = p.start;
  const result = parseResultType(p);
  checkResultType(p, result, resultStart);
  if (!p.isKind('global') && !p.isKind('globalNumber')) {
    p.expected("the function's name, such as @f");
  }
  const name = readReference(p);

  const parameters: Parameter[] = [];
  const variadic = parseParameterList(p, (type) => {
    const attributes = parseValueAttributes(p, 'p');
    const isNamed = p.isKind('local') || p.isKind('localNumber');
    parameters.push({ type, attributes, name: isNamed ? readReference(p) : noName(p) });
  });
  properties.unnamedAddress = parseUnnamedAddress(p);
  const addressSpace = parseAddressSpace(p, p.module.layout.programSpace);
  const types = parameters.map(({ type }) => type);
  const fn = new IRFunction(nameOf(name), functionType(result, types, variadic), addressSpace);
  define(p, name, fn, start);
  setGlobalProperties(fn, properties);
  const parameterAttributes = parameters.map(({ attributes }) => attributes);
  setFunctionAttributes(
    fn,
    new AttributeList(AttributeSet.EMPTY, resultAttributes, parameterAttributes),
  );
  parseFunctionProperties(p, fn, name);

  const scope = scopeOf(fn);
  parameters.forEach((parameter, index) => scope.define(parameter.name, fn.args[index]));
  attach(p, fn, hasBody ? parseAttachments(p) : attachments);
  return scope;
}

/** What may follow the parameters, in its fixed order. */
function parseFunctionProperties(p: Parser, fn: IRFunction, name: Reference): void {
  const attributes = parseFunctionAttributes(p);
  setGlobalProperties(fn, {
    section: p.accept('section') ? p.string('the name of the section') : '',
    partition: p.accept('partition') ? p.string('the name of the partition') : '',
    comdat: p.accept('comdat') ? parseComdatUse(p, name) : undefined,
    align: p.accept('align') ? parseAlignment(p) : 0,
    garbageCollector: p.accept('gc') ? p.string('the name of the collector') : undefined,
  });
  for (const keyword of ['prefix', 'prologue', 'personality'] as const) {
    if (p.accept(keyword)) setGlobalOperand(fn, GlobalOperand[keyword], parseTypedConstant(p));
  }
  whenAttributesKnown(p, attributes, (set) => {
    // A function's alignment may be written among its attributes, but is not one of them.
    if (set.has('align')) setGlobalProperties(fn, { align: Number(set.number('align')) });
    setFunctionAttributes(fn, fn.attributes.withFunction(set.without('align')));
  });
}
