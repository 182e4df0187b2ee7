/** One core is left to the page, but a pool has two workers even where cores are few. */
export function poolSize(most: number): number {
  return Math.min(most, Math.max(2, navigator.hardwareConcurrency - 1));
}
