/**
 * The running cost of a callee. Two kinds of access are free on credit: those to an alloca of the
 * caller's, which `sroa` should remove, and a second load from one address. If the callee then does
 * something that rules the saving out, it is charged after all.
 */
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import type { Reason } from '../../reason';
import { Sum } from './account';
import type { Forecast } from './forecast';
import type { InlineOptions } from './options';

export class Tally {
  readonly cost = new Sum();
  /** The first thing met that cannot be inlined. */
  obstacle: Reason | undefined;
  stackBytes = 0n;
  hasReturned = false;
  hasUniqueCall = false;
  /** How many accesses to each alloca were free. One that has to stay in memory is absent. */
  private readonly slotCredit = new Map<Value | undefined, number>();
  /** It is dropped at the first instruction that may write. */
  private loaded: Set<Value> | undefined = new Set();
  private loadCredit = 0;

  constructor(
    readonly forecast: Forecast,
    readonly options: InlineOptions,
  ) {
    for (const slot of forecast.slots.values()) this.slotCredit.set(slot, 0);
  }

  /** Whether this use of a pointer is free, as one that `sroa` can remove. */
  usesSlot(pointer: Value, isRemovable: boolean): boolean {
    const slot = this.forecast.slots.get(pointer);
    const credit = this.slotCredit.get(slot);
    if (credit === undefined) return false;
    if (isRemovable) this.slotCredit.set(slot, credit + 1);
    else this.pin(pointer);
    return isRemovable;
  }

  /** If the value points into an alloca, that must now stay in memory. */
  pin(value: Value): void {
    const slot = this.forecast.slots.get(value);
    const credit = this.slotCredit.get(slot);
    if (credit === undefined) return;
    this.slotCredit.delete(slot);
    this.chargeAccesses(credit);
    this.clobber();
  }

  pinOperands(inst: Instruction): void {
    for (const { value } of inst.operandUses) this.pin(value);
  }

  /** Whether a load from here is free, as one that repeats another. */
  reloads(pointer: Value, isRemovable: boolean): boolean {
    const isFree = isRemovable && this.loaded?.has(pointer) === true;
    this.loaded?.add(pointer);
    if (isFree) this.loadCredit++;
    return isFree;
  }

  clobber(): void {
    this.chargeAccesses(this.loadCredit);
    [this.loaded, this.loadCredit] = [undefined, 0];
  }

  private chargeAccesses(count: number): void {
    this.cost.add('loads and stores', count * this.options.instructionCost, count);
  }
}
