/** What the source and the target share in one attempt at a proof. */
import type { IRFunction } from '../../../core/ir/function';
import type { Pair } from '../../judge';
import { openRegion, type Region } from '../memory/regions';
import { RanOut } from '../no-proof';
import type { Keys } from './keys';

export interface Plan {
  /** How many turns of a loop, and levels of recursion, are followed. */
  readonly turns: number;
  /** How many instructions a side may run. A loop with a fixed trip count goes on until then. */
  readonly steps: number;
  /** Whether inputs may be undef. */
  readonly hasUndefInputs: boolean;
  /** Whether a call is followed into its callee. Otherwise both sides must make it. */
  readonly follows: (callee: IRFunction) => boolean;
  /** The width that stands in for each width of integer, in a proof with narrower ones. */
  readonly widths?: ReadonlyMap<number, number>;
}

const MAX_REGIONS = 60_000;

export class Setting {
  readonly outside = openRegion(1, 'outside');
  /** Globals and the objects of arguments, by a key that both sides give them. */
  readonly sharedRegions = new Map<string, Region>();
  /** Whether a model is sure to be a real run: nothing was left more general than it is. */
  isExact = true;
  /** Whether some input could have been undef, had the plan allowed it. */
  couldBeUndef = false;
  /** Whether undef reaches a call that writes nothing, whose behaviour is then told by shapes. */
  dependsOnShapes = false;
  /** Whether a call that could have been followed was not. */
  couldFollowMore = false;
  /** Whether the bound has cut a loop or a recursion short. */
  hasLoops = false;
  private lastId = 1;

  constructor(
    readonly pair: Pair,
    readonly keys: Keys,
    readonly plan: Plan,
  ) {}

  newRegionId(): number {
    if (this.lastId === MAX_REGIONS) throw new RanOut('the functions make too many objects');
    return ++this.lastId;
  }

  sharedRegion(key: string, make: (id: number) => Region): Region {
    let region = this.sharedRegions.get(key);
    if (!region) this.sharedRegions.set(key, (region = make(this.newRegionId())));
    return region;
  }
}
