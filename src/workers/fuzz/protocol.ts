/** What the page asks of the fuzzer's workers. */
import type { Hunter, HuntPlan } from '../../fuzz/protocol';
import type { Access } from '../build/protocol';
import type { Command } from '../engine/protocol';

export type HuntRequest = Command & Pick<HuntPlan, 'profile' | 'original'>;

export interface FuzzApi extends Hunter {
  /** Comes before any call of the hunter. Says why there can be no hunt, if so. */
  open(request: HuntRequest, access?: Access): Promise<string | undefined>;
}
