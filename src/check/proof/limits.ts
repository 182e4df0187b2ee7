/** How far a proof may go before it gives up. */

export interface ProofLimits {
  /** How many turns of each loop, and how many levels of recursion, a proof follows. */
  readonly unroll: number;
  /** How much work a proof may take, as a multiple of the usual amount. */
  readonly budget: number;
}

export const USUAL_LIMITS: ProofLimits = { unroll: 4, budget: 1 };
export const HIGHEST_LIMITS: ProofLimits = { unroll: 1024, budget: 1000 };

/** The limits for another attempt at what these did not prove. */
export function harder({ unroll, budget }: ProofLimits): ProofLimits {
  return {
    unroll: Math.min(2 * unroll, HIGHEST_LIMITS.unroll),
    budget: Math.min(10 * budget, HIGHEST_LIMITS.budget),
  };
}
