import type { LoopContext } from '../../pass';

export interface Options {
  readonly nontrivial: boolean;
  readonly trivial: boolean;
  readonly threshold: number;
}

export type Context = LoopContext<Options>;
