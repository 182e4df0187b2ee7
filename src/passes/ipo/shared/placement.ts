/** Puts new variables where the ones that they came from stood, all at once. */
import {
  addGlobal,
  orderVariables,
  setGlobalProperties,
  setInitializer,
} from '../../../core/ir/edit';
import type { Constant } from '../../../core/ir/constants';
import { GlobalVariable, type GlobalProperties } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import { addTo } from '../../../core/support/lists';

export class Placement {
  private readonly original: readonly GlobalVariable[];
  private readonly derived = new Map<GlobalVariable, GlobalVariable[]>();

  constructor(private readonly module: Module) {
    this.original = [...module.variables];
  }

  /** Within a rewrite: adds a variable in the address space of `origin`. */
  add(
    origin: GlobalVariable,
    name: string,
    initializer: Constant,
    properties: Partial<GlobalProperties>,
  ): GlobalVariable {
    const variable = new GlobalVariable(name, initializer.type, origin.type.addressSpace);
    setGlobalProperties(addGlobal(this.module, variable), properties);
    setInitializer(variable, initializer);
    addTo(this.derived, origin, variable);
    return variable;
  }

  finish(): void {
    if (this.derived.size === 0) return;
    const order = this.original.flatMap((old) => [...(this.derived.get(old) ?? []), old]);
    orderVariables(this.module, [...new Set([...order, ...this.module.variables])]);
  }
}
