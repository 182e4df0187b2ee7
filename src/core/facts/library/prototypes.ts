/**
 * The prototypes of library functions, as words: the result, then the parameters.
 *
 * | word                   | type                                                  |
 * | ---------------------- | ----------------------------------------------------- |
 * | `int`, `size_t`        | the target's                                          |
 * | `long`                 | any integer at least as wide as `int`                 |
 * | `anyint`, `anyfloat`   | any of the kind, for `mode_t` and `long double`       |
 * | `same`                 | that of the result                                    |
 * | `complex`              | two of the result's type, apart or in an array        |
 * | `pair`                 | two of the parameter's type, in a struct or a vector  |
 * | `sized`                | a struct of a pointer and the first parameter's type  |
 * | `ptr`, `i64`, `double` | themselves                                            |
 */
import type { Module } from '../../ir/module';
import { indexType } from '../../ir/type-layout';
import {
  arrayType,
  floatType,
  functionType,
  integerType,
  PTR,
  structType,
  vectorType,
  VOID,
  type FunctionType,
  type IntegerType,
  type Type,
} from '../../ir/types';

export type Prototype = readonly string[];

/** C's `int`. */
export function intTypeOf({ triple }: Module): IntegerType {
  return integerType(/^(avr|msp430)\b/.test(triple) ? 16 : 32);
}

/** C's `size_t`. */
export function sizeTypeOf({ layout }: Module): Type {
  return indexType(layout, PTR);
}

/** C's `long`, which is as wide as a pointer except on Windows. */
export function longTypeOf(module: Module): Type {
  const isNarrow = /-(windows|win32)(?!.*-cygnus)/.test(module.triple);
  return isNarrow || intTypeOf(module).width < 32 ? integerType(32) : sizeTypeOf(module);
}

/** The type for a word that leaves no choice. */
function fixedType(word: string, module: Module): Type | undefined {
  if (word === 'int') return intTypeOf(module);
  if (word === 'size_t') return sizeTypeOf(module);
  if (word === 'void') return VOID;
  if (word === 'float' || word === 'double') return floatType(word);
  return /^i\d/.test(word) ? integerType(Number(word.slice(1))) : undefined;
}

function admits(word: string, type: Type, whole: FunctionType, module: Module): boolean {
  const [first] = whole.parameters;
  switch (word) {
    case 'ptr':
      return type.kind === 'pointer';
    case 'long':
      return type.kind === 'integer' && type.width >= intTypeOf(module).width;
    case 'anyint':
      return type.kind === 'integer';
    case 'anyfloat':
      return type.kind === 'float';
    case 'same':
      return type === whole.result;
    case 'complex':
      return type === arrayType(whole.result, 2n);
    case 'pair':
      return type === structType([first, first]) || type === vectorType(first, 2);
    case 'sized':
      return type === structType([PTR, first]);
    default:
      return type === fixedType(word, module);
  }
}

export function fitsPrototype(prototype: Prototype, type: FunctionType, module: Module): boolean {
  const { result, parameters, variadic } = type;
  if (variadic !== (prototype.at(-1) === '...')) return false;
  let words = variadic ? prototype.slice(0, -1) : prototype;
  if (words[1] === 'complex' && parameters.length === 2) words = [words[0], 'same', 'same'];
  const types = [result, ...parameters];
  return (
    types.length === words.length &&
    words.every((word, at) => admits(word, types[at], type, module))
  );
}

/** The type to declare a function with. Where there is a choice, it follows the arguments. */
export function typeOfPrototype(
  [resultWord, ...words]: Prototype,
  argumentTypes: readonly Type[],
  module: Module,
): FunctionType {
  const parameters = words
    .filter((word) => word !== '...')
    .map((word, at) => fixedType(word, module) ?? argumentTypes[at]);
  const [first] = parameters;
  const result = fixedType(resultWord, module) ?? openResult(resultWord, words, first, module);
  return functionType(result, parameters, words.at(-1) === '...');
}

function openResult(word: string, words: Prototype, first: Type, module: Module): Type {
  if (word === 'ptr') return PTR;
  if (word === 'sized') return structType([PTR, first]);
  if (word === 'pair') return structType([first, first]);
  if (first?.kind === 'array') return first.element;
  return word === 'anyfloat' || words[0] === 'same' ? first : longTypeOf(module);
}
