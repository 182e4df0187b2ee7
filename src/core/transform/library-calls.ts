/**
 * Declaring and calling library functions. Ask `canEmit` before the rewrite starts:
 *
 *   if (canEmit('puts', fn)) cx.rewrite(reason, () => callLibraryFunction(builder, 'puts', [text]));
 */
import {
  attributeTextsOf,
  libraryNameOf,
  isAvailable,
  prototypeOf,
  symbolOf,
  type LibraryName,
} from '../facts/library';
import { typeOfPrototype } from '../facts/library/prototypes';
import { AttributeList, numberAttribute, type AttributeSet } from '../ir/attributes';
import type { Builder } from '../ir/builder';
import { createCall, plainCall } from '../ir/create';
import { addGlobal, setFunctionAttributes } from '../ir/edit';
import { IRFunction } from '../ir/function';
import type { InstructionOf } from '../ir/instruction';
import { Access, accessAnywhere, declaredEffects } from '../ir/memory-effects';
import type { Module } from '../ir/module';
import { moduleFlag } from '../ir/module-flags';
import { allocationSize } from '../ir/type-layout';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import { parseAttributeList } from '../syntax/intrinsic-declarations';
import { architectureOf } from '../target/triple';

const parsedRows = new Map<readonly string[], AttributeList>();

/** What every implementation of the function promises. */
function promisedAttributes(name: LibraryName): AttributeList {
  const row = attributeTextsOf(name);
  let list = parsedRows.get(row);
  if (!list) {
    const [fn = '', result = '', ...parameters] = row;
    parsedRows.set(row, (list = parseAttributeList({ fn, result, parameters })));
  }
  return list;
}

/** What is written stands. Where both limit the access to memory, both limits hold. */
function joinSets(written: AttributeSet, promised: AttributeSet): AttributeSet {
  let joined = promised.with(...written.all);
  if (promised.memory !== undefined) {
    joined = joined.with(numberAttribute('memory', promised.memory & declaredEffects(written)));
  }
  const isUntouched = joined.has('readnone') || (joined.has('readonly') && joined.has('writeonly'));
  if (isUntouched) joined = joined.without('readonly', 'writeonly').with({ name: 'readnone' });
  return joined;
}

/** The function's attributes with those of its namesake in the library, if it is one of them. */
export function withLibraryAttributes(fn: IRFunction): AttributeList {
  const name = libraryNameOf(fn);
  const written = fn.attributes;
  if (name === undefined || !isAvailable(name, fn)) return written;
  const promised = promisedAttributes(name);
  let own = joinSets(written.fn, promised.fn);
  if (moduleFlag(fn.module, 'RtLibUseGOT')) own = own.with({ name: 'nonlazybind' });
  const mayWrite = (accessAnywhere(declaredEffects(own)) & Access.write) !== 0;
  const parameters = fn.args.map(({ attributes, index }) => {
    const joined = joinSets(attributes, promised.parameter(index));
    return mayWrite ? joined : joined.without('writable');
  });
  return new AttributeList(own, joinSets(written.result, promised.result), parameters);
}

/** These pass an `int` in a wider register, which the caller must fill. */
const EXTENDS_INT = /^(powerpc64|s390x|sparcv9|mips|riscv64|loongarch)/;

/** What the calling convention demands, which a front end would have written. */
function withPassingAttributes(fn: IRFunction, name: LibraryName): AttributeList {
  const { module, functionType } = fn;
  const extendsInt = EXTENDS_INT.test(architectureOf(module.triple));
  // With `-mregparm=N`, the first N words of integers and pointers go in registers.
  let registers = moduleFlag(module, 'NumRegisterParameters')?.integerAt(2) ?? 0n;
  let { attributes } = fn;
  for (const { type, index } of fn.args) {
    let set = attributes.parameter(index);
    if (extendsInt && prototypeOf(name)[index + 1] === 'int') set = set.with({ name: 'signext' });
    if (type.kind !== 'float' && !functionType.variadic) {
      registers -= (allocationSize(module.layout, type) + 3n) / 4n;
      if (registers >= 0n) set = set.with({ name: 'inreg' });
    }
    attributes = attributes.withParameter(index, set);
  }
  return attributes;
}

function updateAttributes(fn: IRFunction, attributes: AttributeList): void {
  if (attributes.key !== fn.attributes.key) setFunctionAttributes(fn, attributes);
}

/** Whether a new call of it would give it more attributes. */
export function lacksLibraryAttributes(fn: IRFunction): boolean {
  const name = libraryNameOf(fn);
  const lists = name ? [withPassingAttributes(fn, name), withLibraryAttributes(fn)] : [];
  return lists.some(({ key }) => key !== fn.attributes.key);
}

/** Finds or adds the function, and gives it its attributes. The types are those of the arguments. */
export function declareLibraryFunction(
  module: Module,
  name: LibraryName,
  argumentTypes: readonly Type[],
  addsPromises = true,
): IRFunction {
  const symbol = symbolOf(name, module);
  let fn = module.symbols.get(symbol);
  if (fn?.kind !== 'function') {
    const type = typeOfPrototype(prototypeOf(name), argumentTypes, module);
    fn = addGlobal(module, new IRFunction(symbol, type, module.layout.programSpace));
  }
  updateAttributes(fn, withPassingAttributes(fn, name));
  if (addsPromises) updateAttributes(fn, withLibraryAttributes(fn));
  return fn;
}

/** The result is named after the function, as `opt` names it, unless a name is given. */
export function callLibraryFunction(
  builder: Builder,
  name: LibraryName,
  args: readonly Value[],
  resultName?: string,
  addsPromises = true,
): InstructionOf<'call'> {
  const types = args.map(({ type }) => type);
  const { module } = builder.fn;
  const callee = declareLibraryFunction(module, name, types, addsPromises);
  const { callingConvention } = callee.properties;
  const call = createCall(callee, args, { ...plainCall(callee.functionType), callingConvention });
  return builder.add(call, call.type.kind === 'void' ? '' : (resultName ?? callee.name));
}
