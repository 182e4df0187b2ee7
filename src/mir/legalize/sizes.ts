/** Arithmetic on numbers of bits and lanes, and on lists of so many parts. */

export function nextPowerOfTwo(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

export function isPowerOfTwo(value: number): boolean {
  return nextPowerOfTwo(value) === value;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

export function leastCommonMultiple(a: number, b: number): number {
  return (a / greatestCommonDivisor(a, b)) * b;
}

export function inGroups<T>(items: readonly T[], size: number): T[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size));
}

export function padded<T>(items: readonly T[], length: number, filler: () => T): T[] {
  return Array.from({ length }, (_, index) => items[index] ?? filler());
}
