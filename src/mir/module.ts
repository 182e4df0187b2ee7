import type { MachineFunction } from './function';

/** A `.mir` file. */
export interface MachineModule {
  /** The YAML block that holds the IR module, as written, from its `|` on. */
  ir?: string;
  /** The IR module's. */
  triple?: string;
  functions: MachineFunction[];
}
