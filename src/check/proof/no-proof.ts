/** The ways in which an attempt at a proof ends early. Each message completes "no proof, because". */

export class NoProof extends Error {}

/** It stopped at a limit that a larger budget raises. */
export class RanOut extends NoProof {}

export function notCovered(what: string): never {
  throw new NoProof(`proofs do not cover ${what}`);
}
