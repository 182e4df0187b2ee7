/** All that a run depends on, as plain data. The same scenario always gives the same run. */

export interface InputPointer {
  /** The name of one of the scenario's objects. */
  readonly object: string;
  readonly offset: bigint;
}

/** A `bigint` is the bits of an integer or a float, or a bare address such as null. */
export type InputValue =
  | bigint
  | 'poison'
  | 'undef'
  | { readonly bits: bigint; readonly undefBits: bigint }
  | InputPointer
  | readonly InputValue[];

/** Memory that exists before the run. */
export interface InputObject {
  /** `@g` for a global, which the object then stands for. */
  readonly name: string;
  readonly address: bigint;
  readonly size: number;
  /** Its first bytes; the rest are zero. A global without these starts from its initializer. */
  readonly bytes?: readonly number[];
  /** Pointers stored over those bytes. */
  readonly pointers?: readonly { readonly at: number; readonly value: InputPointer }[];
  /** Whether outside functions know of it without being handed a pointer. */
  readonly isShared?: boolean;
}

/** How functions that are only declared behave. */
export interface World {
  /** Decides what they return and write. */
  readonly seed: number;
  /** Whether they write to the memory they can reach. */
  readonly writes: boolean;
  /** The number, from 0, of the outside call that never returns. */
  readonly exitAt?: number;
  /** What the first calls return, in order, in place of what the seed says. */
  readonly results?: readonly (InputValue | undefined)[];
}

export interface Scenario {
  readonly args: readonly InputValue[];
  readonly objects?: readonly InputObject[];
  /** Without one, the call of a function that is neither defined nor built in stops the run. */
  readonly world?: World;
  /**
   * Makes it the run of a whole program, with global constructors and all of the C library.
   * `stdin` is its input, as bytes. Without that, the machine pauses whenever it needs more.
   */
  readonly process?: { readonly stdin?: string };
  /** The option to take at each free choice, such as a `freeze` of poison. The rest are 0. */
  readonly choices?: readonly number[];
}
