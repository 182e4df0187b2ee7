import { spendFuel } from '../../core/support/fuel';
import type { MachineEdit } from '../function';
import type { Instruction } from '../instruction';

/** One logical change. The function is valid again after each. */
export interface LegalizerStep {
  readonly reason: string;
  /** Says so where irlab differs from `llc` on purpose. */
  readonly note?: string;
  /** The id of the instruction that it is about. */
  readonly subject: number;
  readonly edits: readonly { readonly kind: MachineEdit; readonly id: number }[];
}

/** Unwinds the legalizer when it has taken as many steps as were asked for. */
export class Stopped extends Error {}

const FUEL_PER_STEP = 10;

/** Groups edits into steps. */
export class Journal {
  readonly steps: LegalizerStep[] = [];
  private edits: LegalizerStep['edits'][number][] = [];

  /** For the step that is under way. */
  note: string | undefined = undefined;

  constructor(private readonly stopAfter = Infinity) {}

  edited(kind: MachineEdit, { id }: Instruction): void {
    this.edits.push({ kind, id });
  }

  /** Everything edited since the last step was for this reason. */
  endStep(subject: Instruction, reason: string): void {
    this.steps.push({ reason, note: this.note, subject: subject.id, edits: this.edits });
    this.edits = [];
    this.note = undefined;
    if (this.steps.length >= this.stopAfter) throw new Stopped();
    spendFuel(FUEL_PER_STEP);
  }
}
