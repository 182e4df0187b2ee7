/** The ways to get the constant at some index of a table, from the cheapest to the dearest. */
import type { Builder } from '../../../../core/ir/builder';
import {
  constantAggregate,
  constantInt,
  integerValue,
  nullValue,
  type Constant,
} from '../../../../core/ir/constants';
import { createLoad, plainAccess } from '../../../../core/ir/create';
import {
  addGlobal,
  setFlags,
  setGlobalOperand,
  setGlobalProperties,
} from '../../../../core/ir/edit';
import { Flag, INBOUNDS, NO_WRAP } from '../../../../core/ir/flags';
import type { IRFunction } from '../../../../core/ir/function';
import { GlobalOperand, GlobalVariable } from '../../../../core/ir/globals';
import { is } from '../../../../core/ir/instruction';
import type { Module } from '../../../../core/ir/module';
import { abiAlignment, indexType, preferredAlignment } from '../../../../core/ir/type-layout';
import { arrayType, integerType, scalarWidth, type Type } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { fitsSigned, wrap } from '../../../../core/numeric/integer';
import { fitsRegister } from '../costs';

export interface Table {
  readonly kind: 'constant' | 'linear' | 'bitmap' | 'array';
  readonly read: (builder: Builder, index: Value) => Value;
}

/** An entry that can never be read is poison. */
export function tableOf(entries: readonly Constant[], fn: IRFunction): Table {
  const defined = entries.filter(({ kind }) => kind !== 'poison');
  const [first = entries[0]] = defined;
  if (defined.every((entry) => entry === first)) return { kind: 'constant', read: () => first };
  return linearTable(entries) ?? bitmapTable(entries, fn.module) ?? arrayTable(entries, fn);
}

/** Whether that many values of the type can be packed into one register. */
export function fitsBitmap(module: Module, length: bigint, type: Type): boolean {
  return type.kind === 'integer' && fitsRegister(module, length * BigInt(type.width));
}

/** 10, 20, 30 is `index * 10 + 10`. */
function linearTable(entries: readonly Constant[]): Table | undefined {
  const numbers = entries.map((entry) => (entry.kind === 'poison' ? entries[0] : entry));
  if (!numbers.every((entry) => entry.kind === 'int')) return undefined;
  const [start, second] = numbers;
  const { type } = start;
  const step = constantInt(type, second.value - start.value);
  const exact = (index: number): bigint => start.signed + step.signed * BigInt(index);
  if (!numbers.every(({ value }, index) => value === wrap(exact(index), type.width))) {
    return undefined;
  }
  const last = numbers.length - 1;
  const results = [BigInt(last), step.signed * BigInt(last), exact(last)];
  const flags = results.every((result) => fitsSigned(result, type.width)) ? Flag.nsw : 0;
  return {
    kind: 'linear',
    read(builder, index) {
      let result = builder.resize('zext', index, type, 'switch.idx.cast');
      if (step.value !== 1n) result = builder.binary('mul', result, step, 'switch.idx.mult', flags);
      return start.value === 0n
        ? result
        : builder.binary('add', result, start, 'switch.offset', flags);
    },
  };
}

/** Small entries lie side by side in one integer, and are shifted down. */
function bitmapTable(entries: readonly Constant[], module: Module): Table | undefined {
  const [{ type }] = entries;
  if (!fitsBitmap(module, BigInt(entries.length), type)) return undefined;
  const width = scalarWidth(type);
  const wide = integerType(entries.length * width);
  const bits = entries.reduceRight(
    (above, entry) => (above << BigInt(width)) | (integerValue(entry) ?? 0n),
    0n,
  );
  return {
    kind: 'bitmap',
    read(builder, index) {
      const position = builder.resize('zext', index, wide, 'switch.cast');
      const shift = builder.binary(
        'mul',
        position,
        constantInt(wide, width),
        'switch.shiftamt',
        NO_WRAP,
      );
      const shifted = builder.binary('lshr', constantInt(wide, bits), shift, 'switch.downshift');
      return builder.cast('trunc', shifted, type, 'switch.masked');
    },
  };
}

function arrayTable(entries: readonly Constant[], fn: IRFunction): Table {
  const { module } = fn;
  const [{ type }] = entries;
  const array = arrayType(type, BigInt(entries.length));
  return {
    kind: 'array',
    read(builder, index) {
      const table = addGlobal(
        module,
        new GlobalVariable(`switch.table.${fn.name}`, array, module.layout.globalSpace),
      );
      setGlobalOperand(table, GlobalOperand.initializer, constantAggregate(array, entries));
      const align = preferredAlignment(module.layout, type);
      setGlobalProperties(table, {
        linkage: 'private',
        dsoLocal: true,
        isConstant: true,
        unnamedAddress: 'unnamed_addr',
        align,
      });
      const wide = builder.resize('zext', index, indexType(module.layout, table.type));
      const isSmall = fitsSigned(BigInt(entries.length - 1), scalarWidth(index.type));
      if (wide !== index && is(wide, 'zext') && isSmall) setFlags(wide, Flag.nneg);
      const address = builder.address(
        array,
        table,
        [nullValue(wide.type), wide],
        'switch.gep',
        INBOUNDS,
      );
      return builder.add(
        createLoad(type, address, plainAccess(abiAlignment(module.layout, type))),
        'switch.load',
      );
    },
  };
}
