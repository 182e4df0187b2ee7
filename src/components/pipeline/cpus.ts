/** The CPU picker is a view of the `-mcpu` among the flags, where any other CPU can be typed. */

/** One CPU for each set of rules. The first is `llc`'s default. */
export const CPUS = [
  { name: 'tahiti', summary: '32-bit only' },
  { name: 'hawaii', summary: 'adds multiply-add' },
  { name: 'fiji', summary: 'adds 16-bit' },
  { name: 'gfx900', summary: 'adds packed 16-bit' },
  { name: 'gfx90a', summary: 'packed floats' },
  { name: 'gfx942', summary: 'wide stack accesses' },
  { name: 'gfx1010', summary: 'slower multiply-add' },
  { name: 'gfx1100', summary: '16-bit registers' },
] as const;

const CPU_FLAG = /(?:^|\s+)--?mcpu[= ](\S*)/g;

export function cpuIn(flags: string): string {
  return [...flags.matchAll(CPU_FLAG)].at(-1)?.[1] || CPUS[0].name;
}

export function withCpu(flags: string, cpu: string): string {
  return `-mcpu=${cpu} ${flags.replace(CPU_FLAG, '').trim()}`.trim();
}
