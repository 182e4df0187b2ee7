/** The pass and flags that a file's RUN line gives `llc`, for the app's command bar. */
import { join } from 'shlex';
import { Arguments } from './arguments';
import { LLC_OPTIONS } from './llc-options';
import { readRunLine, splitByOptions, type RunLineCommand } from './run-line-command';

const LLC = /(^|\/)llc(-\d+)?$/;

/** These say where things go, or what the app does anyway. */
const UNSAID = ['run-pass', 'o', 'x', 'verify-machineinstrs', 'global-isel'];

export function llcRunLine(source: string): RunLineCommand | undefined {
  return readRunLine(source, LLC, (words) => {
    const { known, ignored } = splitByOptions(words, LLC_OPTIONS);
    const args = new Arguments(known, LLC_OPTIONS);
    const flags = args.given
      .filter(({ name, value }) => !UNSAID.includes(name) && value !== 'amdgcn')
      .map(({ name, value }) => (value === true ? `-${name}` : `-${name}=${value}`));
    const pass = args.text('run-pass') ?? 'legalizer';
    const isCovered = pass === 'legalizer' || pass === 'none';
    return {
      pipeline: isCovered ? pass : 'legalizer',
      flags: join(flags),
      ignored: isCovered ? ignored : [...ignored, `-run-pass=${pass}`],
    };
  });
}
