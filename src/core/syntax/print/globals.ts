/** The lines that introduce variables, aliases and functions. */
import { callingConventionName } from '../../ir/calling-conventions';
import type { IRFunction } from '../../ir/function';
import {
  SANITIZER_KEYWORDS,
  type GlobalAlias,
  type GlobalValue,
  type GlobalVariable,
} from '../../ir/globals';
import { isReserved, isTargetIntrinsicName } from '../../ir/intrinsics';
import { quoteBytes } from '../../support/bytes';
import { nameText } from '../names';
import type { Writer } from './writer';

type Word = string | false | 0 | undefined;

/** The words that are present, with a separator between them. */
function joined(separator: string, words: readonly Word[]): string {
  let text = '';
  for (const word of words) if (word) text += text === '' ? word : separator + word;
  return text;
}

function linkageText(global: GlobalValue): string {
  const { linkage, dsoLocal, visibility, dllStorage, threadLocal } = global.properties;
  const impliesLocal = global.hasLocalLinkage || (visibility !== '' && linkage !== 'extern_weak');
  const saysLinkage =
    linkage !== 'external' || (global.kind === 'variable' && global.isDeclaration);
  const model = threadLocal === 'generaldynamic' ? '' : `(${threadLocal})`;
  return joined(' ', [
    saysLinkage && linkage,
    dsoLocal && !impliesLocal && 'dso_local',
    visibility,
    dllStorage,
    threadLocal && `thread_local${model}`,
  ]);
}

function quoted(keyword: string, bytes: string): Word {
  return bytes && `${keyword} ${quoteBytes(bytes)}`;
}

function comdatWord({ name, properties: { comdat } }: GlobalValue): Word {
  return comdat && (comdat.name === name ? 'comdat' : `comdat($${nameText(comdat.name)})`);
}

export function variableText(w: Writer, variable: GlobalVariable): string {
  const { properties, initializer, type } = variable;
  const head = joined(' ', [
    `${w.value(variable)} =`,
    linkageText(variable),
    properties.unnamedAddress,
    type.addressSpace !== 0 && `addrspace(${type.addressSpace})`,
    properties.externallyInitialized && 'externally_initialized',
    properties.isConstant ? 'constant' : 'global',
    w.type(variable.valueType),
    initializer && w.value(initializer),
  ]);
  const text = joined(', ', [
    head,
    quoted('section', properties.section),
    quoted('partition', properties.partition),
    quoted('code_model', properties.codeModel),
    SANITIZER_KEYWORDS.filter((keyword) => properties.sanitizers.includes(keyword)).join(', '),
    comdatWord(variable),
    properties.align && `align ${properties.align}`,
  ]);
  return text + w.attachments(variable.attachments, ', ') + w.group(properties.variableAttributes);
}

export function aliasText(w: Writer, alias: GlobalAlias): string {
  const { properties, target } = alias;
  const text = joined(', ', [
    joined(' ', [
      `${w.value(alias)} =`,
      linkageText(alias),
      alias.kind === 'alias' && properties.unnamedAddress,
      alias.kind,
      w.type(alias.valueType),
    ]),
    target.kind === 'expression' ? w.value(target) : w.typed(target),
    quoted('partition', properties.partition),
  ]);
  return text + w.attachments(alias.attachments, ', ');
}

/** The comment lines above a function. */
export function functionComments(w: Writer, fn: IRFunction): string[] {
  const keywords = w.keywords(fn.attributes.fn);
  const comments = keywords ? [`; Function Attrs: ${keywords}`] : [];
  if (isReserved(fn) && !fn.intrinsic && !isTargetIntrinsicName(fn.name)) {
    comments.push('; Unknown intrinsic');
  }
  return comments;
}

/** From `declare` or `define` up to the `{`. */
export function functionHeader(w: Writer, fn: IRFunction): string {
  const { properties, attributes, functionType, isDeclaration } = fn;
  const parameters = fn.args.map((argument) => {
    const typed = `${w.type(argument.type)} ${w.attributes(argument.attributes)}`;
    return isDeclaration ? typed.trimEnd() : typed + w.value(argument);
  });
  if (functionType.variadic) parameters.push('...');
  const { addressSpace } = fn.type;
  const showsSpace = addressSpace !== 0 || w.module.layout.programSpace !== 0;
  const attachments = w.attachments(fn.attachments, ' ').trimStart();
  return joined(' ', [
    isDeclaration ? 'declare' : 'define',
    isDeclaration && attachments,
    linkageText(fn),
    properties.callingConvention && callingConventionName(properties.callingConvention),
    `${w.attributes(attributes.result)}${w.type(functionType.result)}`,
    `${w.value(fn)}(${parameters.join(', ')})`,
    properties.unnamedAddress,
    showsSpace && `addrspace(${addressSpace})`,
    w.group(attributes.fn).trimStart(),
    quoted('section', properties.section),
    quoted('partition', properties.partition),
    comdatWord(fn),
    properties.align && `align ${properties.align}`,
    properties.garbageCollector !== undefined && `gc "${properties.garbageCollector}"`,
    fn.prefix && `prefix ${w.typed(fn.prefix)}`,
    fn.prologue && `prologue ${w.typed(fn.prologue)}`,
    fn.personality && `personality ${w.typed(fn.personality)}`,
    !isDeclaration && attachments,
    !isDeclaration && '{',
  ]);
}
