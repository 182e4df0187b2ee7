/** The flags of `llc`. A tool that only passes them on need not load the legalizer for that. */
import type { OptionSpec } from './arguments';

export const LEVELS = ['O0', 'O1', 'O2', 'O3'];

/** Options that change what is done, rather than where things are. */
export const LLC_FLAGS: readonly OptionSpec[] = [
  { name: 'mtriple', kind: 'text', placeholder: 'TRIPLE', summary: 'The target: amdgcn' },
  { name: 'march', kind: 'text', placeholder: 'amdgcn', summary: 'Older form of -mtriple' },
  { name: 'mcpu', kind: 'text', placeholder: 'CPU', summary: 'tahiti, fiji, gfx900 and so on' },
  { name: 'mattr', kind: 'text', placeholder: 'FEATURES', summary: 'Such as -real-true16' },
  ...LEVELS.map((name): OptionSpec => {
    const summary = name === 'O0' ? 'Share only constants' : 'Share equal instructions (default)';
    return { name, kind: 'switch', summary };
  }),
  {
    name: 'global-isel-abort',
    kind: 'number',
    summary: 'If a function stays illegal: 1 fails (default), 2 warns, 0 only marks it',
  },
  { name: 'allow-ginsert-as-artifact', kind: 'switch', summary: 'Treat G_INSERT as an artifact' },
  { name: 'global-isel', kind: 'switch', summary: 'Implied by -run-pass=legalizer' },
  {
    name: 'verify-machineinstrs',
    kind: 'switch',
    summary: 'Verify the result, as irlab always does',
  },
  { name: 'simplify-mir', kind: 'switch', summary: 'Leave out successors that are implied' },
];
