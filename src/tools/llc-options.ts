/** The options of `llc`, which the command line, RUN lines and the app share. */
import type { TargetOptions } from '../mir/amdgcn';
import { isAmdgcnTriple } from '../mir/amdgcn/machine';
import type { Arguments, OptionSpec } from './arguments';
import { Unsupported } from './tool';

const LEVELS = ['O0', 'O1', 'O2', 'O3'];

export const LLC_OPTIONS: readonly OptionSpec[] = [
  { name: 'run-pass', kind: 'text', placeholder: 'PASS', summary: 'legalizer, or none' },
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
  { name: 'x', kind: 'text', placeholder: 'mir', summary: 'The language of the input' },
  { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
];

/** Whether to legalize, rather than only read and print. Throws {@link Unsupported} if neither. */
export function runsLegalizer(args: Arguments): boolean {
  if ((args.text('x') ?? 'mir') !== 'mir')
    throw new Unsupported("irlab's llc reads only Machine IR");
  const passes = args.given.filter(({ name }) => name === 'run-pass').map(({ value }) => value);
  const pass = passes.join();
  if (pass === 'legalizer' || pass === 'none') return pass === 'legalizer';
  const lack = pass === '' ? 'generating code' : `the machine pass '${pass}'`;
  throw new Unsupported(`irlab does not cover ${lack}: use -run-pass=legalizer or -run-pass=none`);
}

/** `moduleTriple` is that of the file's IR module. Throws {@link Unsupported} for another target. */
export function targetOptionsOf(args: Arguments, moduleTriple = 'amdgcn'): TargetOptions {
  const triple = args.text('mtriple') ?? args.text('march') ?? moduleTriple;
  if (!isAmdgcnTriple(triple)) {
    throw new Unsupported(`irlab does not cover the target '${triple}', only amdgcn`);
  }
  const features = args.given.filter(({ name }) => name === 'mattr').map(({ value }) => value);
  return {
    triple,
    cpu: args.text('mcpu') ?? '',
    features: features.join(),
    optimize: args.given.findLast(({ name }) => LEVELS.includes(name))?.name !== 'O0',
    insertIsArtifact: args.text('allow-ginsert-as-artifact') !== 'false',
  };
}
