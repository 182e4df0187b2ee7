/** All that a run depends on, as plain data. The same scenario always gives the same run. */
import type { Contract } from './outside/contract';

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

export type InputByte = number | 'poison' | 'undef';

/** Memory that exists before the run. Pointers alias by naming the same object. */
export interface InputObject {
  /** `@g` for a global, which the object then stands for. */
  readonly name: string;
  readonly address: bigint;
  readonly size: number;
  /** Its first bytes; the rest are zero. A global without these starts from its initializer. */
  readonly bytes?: readonly InputByte[];
  /** Pointers stored over those bytes. */
  readonly pointers?: readonly { readonly at: number; readonly value: InputPointer }[];
  /** Whether outside functions know of it without being handed a pointer. */
  readonly isShared?: boolean;
  /** Whether to write to it is undefined behaviour. A global goes by its own definition. */
  readonly isConstant?: boolean;
}

/** A pointer that an outside call knows: into an object of the scenario, or from an argument. */
export type KnownPointer = InputPointer | { readonly argument: number; readonly offset: bigint };

/** Bytes, or one pointer, at a place in memory. */
export interface Patch {
  readonly at: KnownPointer;
  readonly value: readonly InputByte[] | KnownPointer;
}

/**
 * What a call of a function that is only declared does, in place of what the seed says. The first
 * that fits a call is taken. Whatever goes against an attribute is undefined behaviour.
 */
export interface ChosenCall {
  /** `@f`. Left out, it fits the calls through pointers to no function of the module. */
  readonly callee?: string;
  /**
   * Fits only the call that comes after this many events. An event is a volatile access, or a call
   * that may write to more than its arguments. Other calls can be moved, so they cannot count.
   */
  readonly after?: number;
  /** Fits only these arguments. A gap fits any. */
  readonly args?: readonly (bigint | InputPointer | undefined)[];
  /** Fits only while memory holds this. The call reads it. */
  readonly sees?: readonly Patch[];

  readonly result?: InputValue | KnownPointer;
  readonly writes?: readonly Patch[];
  readonly frees?: readonly KnownPointer[];
  /** It does not return, if this is given. */
  readonly ending?: 'exits' | 'unwinds';
}

/** How functions that are only declared behave. */
export interface World {
  /** Decides what they return and write. */
  readonly seed: number;
  /** Whether they write to the memory they can reach. */
  readonly writes: boolean;
  /** How many bytes they read and write through each pointer that they are given. */
  readonly reach?: number;
  /** Whether they keep the pointers that they are given, to use them later. */
  readonly keeps?: boolean;
  /** Whether they free what they can. */
  readonly frees?: boolean;
  /** The number, from 0, of the event that never returns, and of the one that unwinds. */
  readonly exitAt?: number;
  readonly unwindAt?: number;
  /** Whether those whose calls are no events fail to return on some inputs. */
  readonly hangs?: boolean;
  /** Makes it a choice whether `arcp` and `afn` change a result. */
  readonly approximates?: boolean;
  /** Makes it a choice whether `malloc` gives null. */
  readonly mayRunOutOfMemory?: boolean;
  /** What they keep to, by name, in place of their declarations. `*` is for unknown callees. */
  readonly contracts?: Readonly<Record<string, Contract>>;
  /** What the first calls return, in order, in place of what the seed says. */
  readonly results?: readonly (InputValue | undefined)[];
  readonly calls?: readonly ChosenCall[];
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
  /** Offers the choices that only a source has. */
  readonly hasLeeway?: boolean;
  /** Values for `freeze` to try as well, where there are too many to try all. */
  readonly hints?: readonly bigint[];
}
