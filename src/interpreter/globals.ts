/** The values of constants, and the objects of globals, which are made when first mentioned. */
import { cachedAnalysis } from '../core/analysis/manager';
import { memberOf, type Constant } from '../core/ir/constants';
import type { GlobalVariable } from '../core/ir/globals';
import { allocationSize, isScalable, isSized, preferredAlignment } from '../core/ir/type-layout';
import { isAggregate, memberCount, PTR, scalarWidth, type Type } from '../core/ir/types';
import type { Value } from '../core/ir/values';
import { wrap } from '../core/numeric/integer';
import { present } from '../core/support/invariant';
import { ValueLabels } from '../core/syntax/value-labels';
import { codecOf, fillBytes, memberOffset, writeInputBytes } from './bytes';
import type { Machine } from './machine';
import { UNDEF_CELL, type MemoryObject } from './memory';
import { operationOf } from './operations';
import type { InputObject, InputValue } from './scenario';
import { unsupported } from './stop';
import { anyValueOf, withFreeBits } from './undef';
import {
  filled,
  hasMembers,
  memberTypes,
  NULL,
  Pointer,
  Poison,
  type RuntimeValue,
} from './values';

/** LLVM aligns a definition larger than this to as many bytes, unless it says otherwise. */
const LARGE_GLOBAL = 16;

/** Variables of the C++ runtime that programs hand on, and never read. */
const ONLY_AN_ADDRESS = /^(__dso_handle|_ZSt7nothrow|_ZTVN10__cxxabiv1\w+)$/;

export function sizeOfGlobal({ module, valueType }: GlobalVariable): bigint {
  return isSized(valueType) ? allocationSize(module.layout, valueType) : 0n;
}

export function alignmentOfGlobal(variable: GlobalVariable): number {
  const { module, valueType, properties } = variable;
  if (properties.align) return properties.align;
  const preferred = isSized(valueType) ? preferredAlignment(module.layout, valueType) : 1;
  return sizeOfGlobal(variable) > LARGE_GLOBAL ? Math.max(preferred, LARGE_GLOBAL) : preferred;
}

/** The globals of a function's module, under the names that scenarios use. */
export const globalsByLabel = cachedAnalysis('module', ({ module }) => {
  const labels = new ValueLabels(module);
  return new Map(module.globals.map((global) => [labels.of(global), global]));
});

/** Whether it is the C library's `stdin`, `stdout` or `stderr`. */
export function isStream({ name, isDeclaration, valueType }: GlobalVariable): boolean {
  return isDeclaration && valueType.kind === 'pointer' && /^(__)?std(in|out|err)p?$/.test(name);
}

export class Globals {
  private readonly values = new Map<Value, RuntimeValue>();
  private readonly inputs = new Map<string, MemoryObject>();
  /** Initializers wait here, so that a chain of globals does not become a chain of calls. */
  private readonly uninitialized: [MemoryObject, Constant][] = [];
  private isInitializing = false;

  constructor(private readonly machine: Machine) {}

  /** Makes the objects of a scenario. One that is named like a global of the module becomes it. */
  adopt(objects: readonly InputObject[]): void {
    const { machine } = this;
    for (const { name, address, size, bytes, isConstant = false } of objects) {
      const global = name.startsWith('@') ? globalsByLabel(machine.fn).get(name) : undefined;
      const variable = global?.kind === 'variable' ? global : undefined;
      const kind = variable ? 'global' : global ? 'function' : 'input';
      const room = variable && !variable.isDeclaration ? sizeOfGlobal(variable) : BigInt(size);
      const object = machine.memory.allocate(kind, global ?? name, room, 1, address);
      if (variable?.metadata('absolute_symbol')) machine.doubts.aboutAll(`the address of ${name}`);
      this.inputs.set(name, object);
      if (global) this.values.set(global, object.start);
      object.isConstant = variable?.properties.isConstant ?? isConstant;
      if (bytes) writeInputBytes(object, 0, bytes, name);
      else if (variable?.initializer) this.uninitialized.push([object, variable.initializer]);
    }
    for (const { name, pointers = [] } of objects) {
      const object = this.input(name);
      const codec = codecOf(machine.layout, PTR);
      for (const { at, value } of pointers) {
        if (at + codec.size > object.size) continue;
        codec.write(machine, object, at, this.valueOfInput(value, PTR, name));
      }
    }
    this.initialize();
  }

  /** The object that the scenario has under this name. */
  input(name: string): MemoryObject {
    return present(this.inputs.get(name), `the object ${name}`);
  }

  /** `name` is what to blame if it is poison. */
  valueOfInput(input: InputValue, type: Type, name: string): RuntimeValue {
    if (input === 'poison') return filled(type, () => new Poison(`${name} is poison`, undefined));
    if (input === 'undef') return filled(type, (scalar) => anyValueOf(this.machine, scalar));
    if (typeof input === 'bigint') {
      return filled(type, (scalar) => {
        return scalar.kind === 'pointer' ? new Pointer(input) : wrap(input, scalarWidth(scalar));
      });
    }
    if ('undefBits' in input) return withFreeBits(input.bits, input.undefBits);
    if ('object' in input) {
      const object = this.input(input.object);
      return new Pointer((object.address + input.offset) & this.machine.highestAddress, object);
    }
    return memberTypes(type).map((member, index) => this.valueOfInput(input[index], member, name));
  }

  valueOf(constant: Value): RuntimeValue {
    // Each mention of poison is a source of its own, to be blamed on its own line.
    if (constant.kind === 'poison') return this.evaluate(constant);
    let value = this.values.get(constant);
    if (value === undefined) {
      this.values.set(constant, (value = this.evaluate(constant)));
      this.initialize();
    }
    return value;
  }

  private evaluate(constant: Value): RuntimeValue {
    const { machine } = this;
    const { type } = constant;
    switch (constant.kind) {
      case 'int':
        return constant.value;
      case 'float':
        return constant.bits;
      case 'zero':
        return filled(type, ({ kind }) => (kind === 'pointer' ? NULL : 0n));
      case 'undef':
        return filled(type, (scalar) => anyValueOf(machine, scalar));
      case 'poison':
        return filled(type, () => machine.poison('it is the constant poison'));
      case 'aggregate':
      case 'splat':
      case 'bytes':
        return memberTypes(type).map((_, index) => {
          return this.valueOf(present(memberOf(constant, index), 'a member of a constant'));
        });
      case 'expression': {
        const operation = operationOf(constant, constant.details.flags ?? 0, machine.layout);
        const operands = constant.operands.map((operand) => this.valueOf(operand));
        const before = machine.doubts.current;
        const value = operation(machine, operands);
        // The value is kept for later uses, which would not know that it is a guess.
        const { current } = machine.doubts;
        if (current && current !== before) machine.doubts.aboutAll(current.what);
        return value;
      }
      case 'variable':
        return this.define(constant).start;
      case 'function':
      case 'blockaddress':
        return machine.memory.allocate('function', constant, 0n, 16).start;
      case 'alias':
        return this.valueOf(constant.target);
      case 'wrapper':
        return constant.keyword === 'ptrauth'
          ? unsupported('ptrauth')
          : this.valueOf(constant.operands[0]);
      case 'metadata':
        return 0n;
      default:
        return unsupported(constant.kind === 'asm' ? 'inline assembly' : `an ${constant.kind}`);
    }
  }

  private define(variable: GlobalVariable): MemoryObject {
    const { machine } = this;
    if (isScalable(variable.valueType)) unsupported('scalable vectors');
    const [size, align] = [sizeOfGlobal(variable), alignmentOfGlobal(variable)];
    const object = machine.memory.allocate('global', variable, size, align);
    object.isConstant = variable.properties.isConstant;
    if (variable.initializer) this.uninitialized.push([object, variable.initializer]);
    else if (isStream(variable)) {
      const stream = machine.memory.allocate('input', variable.name.replace(/__|p$/g, ''), 0n, 8);
      codecOf(machine.layout, variable.valueType).write(machine, object, 0, stream.start);
    } else if (!ONLY_AN_ADDRESS.test(variable.name)) {
      const name = machine.labels.of(variable);
      if (!machine.scenario.world) unsupported(`a use of ${name}, which is only declared`);
      machine.outside.madeUp.add(name);
    }
    return object;
  }

  private initialize(): void {
    if (this.isInitializing) return;
    this.isInitializing = true;
    for (let next = this.uninitialized.pop(); next; next = this.uninitialized.pop()) {
      this.write(next[0], 0, next[1]);
    }
    this.isInitializing = false;
  }

  /** Writes an initializer over zeros, never spelling out a large array as a value. */
  private write(object: MemoryObject, offset: number, constant: Constant): void {
    const { machine } = this;
    const { type, kind } = constant;
    if (kind === 'zero') return;
    if (kind === 'bytes') {
      for (let at = 0; at < constant.bytes.length; at++) {
        object.cells[offset + at] = constant.bytes.charCodeAt(at);
      }
    } else if (hasMembers(type) && (kind === 'undef' || kind === 'poison')) {
      const size = Number(allocationSize(machine.layout, type));
      if (kind === 'undef') fillBytes(object, offset, size, UNDEF_CELL);
      else fillBytes(object, offset, size, 0, new Poison('its initializer is poison', undefined));
    } else if (kind === 'aggregate' && isAggregate(type)) {
      for (let index = 0; index < memberCount(type); index++) {
        const at = offset + memberOffset(machine.layout, type, index);
        this.write(object, at, constant.operands[index]);
      }
    } else {
      codecOf(machine.layout, type).write(machine, object, offset, this.valueOf(constant));
    }
  }
}
