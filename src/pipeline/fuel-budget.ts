/** How much fuel an invocation gets: far more than any pass needs, in proportion to its unit. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { Unit } from './invocation';

const BASE_FUEL = 500_000;
const FUEL_PER_INSTRUCTION = 5000;

export class FuelBudget {
  private readonly sizes = new Map<IRFunction, { version: number; size: number }>();
  private moduleSize: number | undefined;

  constructor(private readonly module: Module) {}

  for(unit: Unit): number {
    return BASE_FUEL + FUEL_PER_INSTRUCTION * this.sizeOfUnit(unit);
  }

  /** An SCC may take in the code of any other function. */
  private sizeOfUnit(unit: Unit): number {
    if ('fn' in unit) return this.sizeOf(unit.fn);
    if (unit.kind === 'module' || this.moduleSize === undefined) {
      this.moduleSize = this.sizeOfAll(this.module.definitions) + this.module.variables.size;
    }
    return this.moduleSize + (unit.kind === 'scc' ? this.sizeOfAll(unit.functions) : 0);
  }

  private sizeOfAll(functions: readonly IRFunction[]): number {
    return functions.reduce((sum, fn) => sum + this.sizeOf(fn), 0);
  }

  /** A rough size will do, so a function is counted again only after many edits. */
  private sizeOf(fn: IRFunction): number {
    const known = this.sizes.get(fn);
    if (known && fn.version - known.version <= known.size) return known.size;
    // A switch is one instruction, but each of its cases may take a rewrite.
    const cases = fn.blocks.reduce((sum, { last }) => sum + (last?.keys.length ?? 0), 0);
    const size = fn.instructionCount + cases;
    this.sizes.set(fn, { version: fn.version, size });
    return size;
  }
}
