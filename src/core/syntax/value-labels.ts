import type { IRFunction } from '../ir/function';
import { intrinsicOf, isCallLike, type Instruction } from '../ir/instruction';
import { isMemoryIntrinsic } from '../ir/memory-operations';
import type { Module } from '../ir/module';
import { enclosingFunction } from '../ir/listeners';
import { VOID } from '../ir/types';
import { isLocal, type Value } from '../ir/values';
import type { IdMap } from '../support/id-map';
import { numberLocals, STABLE_NUMBERING } from './print/numbering';
import { TypePrinter } from './print/types';
import { Writer } from './print/writer';

const MAX_LABEL_LENGTH = 60;

/**
 * What to call a value in a message: `%sum`, `%3`, `42`, `the store`. A function's numbers are
 * fixed when it is first mentioned, so they go on matching the text that the reader has.
 */
export class ValueLabels {
  private readonly numbers = new Map<IRFunction, IdMap<number>>();
  private readonly writer: Writer;

  constructor(module: Module) {
    this.writer = new Writer(module, new TypePrinter(), STABLE_NUMBERING);
  }

  numbersOf(fn: IRFunction): IdMap<number> {
    let numbers = this.numbers.get(fn);
    if (!numbers) this.numbers.set(fn, (numbers = numberLocals(fn)));
    return numbers;
  }

  of(value: Value): string {
    if (value.kind === 'instruction' && value.type === VOID) return `the ${this.describe(value)}`;
    if (isLocal(value) && value.name === '') {
      const fn = enclosingFunction(value);
      const number = fn && this.numbersOf(fn).get(value);
      if (number !== undefined) return `%${number}`;
      return `the new ${value.kind === 'instruction' ? this.describe(value) : value.kind}`;
    }
    if ('properties' in value && value.name === '') {
      const unnamed = value.parent?.globals.filter(({ name }) => name === '') ?? [];
      return `@${unnamed.indexOf(value)}`;
    }
    const text = this.writer.value(value);
    const isCut = text.length > MAX_LABEL_LENGTH && !isLocal(value) && !('properties' in value);
    return isCut ? `${text.slice(0, MAX_LABEL_LENGTH)}…` : text;
  }

  private describe(inst: Instruction): string {
    if (inst.opcode === 'br') return 'branch';
    if (isMemoryIntrinsic(inst)) return intrinsicOf(inst)?.split('.')[1] ?? inst.opcode;
    const callee = isCallLike(inst) ? inst.calledFunction : undefined;
    return callee ? `${inst.opcode} of ${this.of(callee)}` : inst.opcode;
  }
}

/** The functions with a body, by what messages call them. */
export function definitionsByName(module: Module): Map<string, IRFunction> {
  const labels = new ValueLabels(module);
  return new Map(module.definitions.map((fn) => [labels.of(fn), fn]));
}
