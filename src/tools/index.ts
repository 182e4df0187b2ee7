/** The table of tools that run anywhere. The command line adds those that need Node. */
import type { ToolTable } from './tool';

export const TOOLS: ToolTable = {
  opt: async () => (await import('./opt')).opt,
  llc: async () => (await import('./llc')).llc,
  lli: async () => (await import('./lli')).lli,
  check: async () => (await import('./check')).check,
  FileCheck: async () => (await import('./filecheck')).fileCheck,
  'llvm-reduce': async () => (await import('./llvm-reduce')).llvmReduce,
  fuzz: async () => (await import('./fuzz')).fuzz,
  lit: async () => (await import('./lit')).lit(TOOLS),
  repair: async () => (await import('./repair')).repair,
  link: async () => (await import('./link')).link,
};
