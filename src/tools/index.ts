/** The table of tools that run anywhere. The command line adds those that need Node. */
import { check } from './check';
import { fileCheck } from './filecheck';
import { fuzz } from './fuzz';
import { link } from './link';
import { lit } from './lit';
import { llc } from './llc';
import { llvmReduce } from './llvm-reduce';
import { lli } from './lli';
import { opt } from './opt';
import { repair } from './repair';
import type { Tool } from './tool';

export const TOOLS: readonly Tool[] = [
  opt,
  llc,
  lli,
  check,
  fileCheck,
  llvmReduce,
  fuzz,
  lit(() => TOOLS),
  repair,
  link,
];
