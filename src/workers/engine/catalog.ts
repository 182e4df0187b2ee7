import { NAMED_PIPELINES, PASS_GROUPS } from '../../passes';
import type { PassOption } from '../../passes/pass';
import type { OptionSpec } from '../../tools/arguments';
import { LLC_FLAGS } from '../../tools/llc-flags';
import { PIPELINE_FLAGS } from '../../tools/opt-options';
import { describePresets } from './presets';
import { USER_GROUP, type Catalog } from './protocol';
import { userPass } from '../shared/user-pass';

function parameterText({ parameter, default: usual }: PassOption): string {
  if (typeof usual === 'number') return `${parameter}=${usual}`;
  return usual ? `no-${parameter}` : `${parameter}`;
}

export function catalog(): Catalog {
  const groups = { [USER_GROUP]: userPass().passes, ...PASS_GROUPS };
  const passes = Object.entries(groups).flatMap(([group, members]) =>
    members.map(({ name, summary, options = {} }) => {
      const parameters = Object.values(options)
        .filter((option) => option.parameter !== undefined)
        .map((option) => ({ text: parameterText(option), summary: option.summary }));
      return { name, group, summary, parameters };
    }),
  );
  const pipelines = Object.entries(NAMED_PIPELINES).map(([name, pipeline]) => ({ name, pipeline }));
  const rules = userPass().passes.flatMap(({ userCode }) => userCode?.rules ?? []);
  return {
    presets: describePresets(),
    passes,
    pipelines,
    rules,
    flags: flagsOf(PIPELINE_FLAGS),
    llcFlags: flagsOf(LLC_FLAGS),
  };
}

function flagsOf(options: readonly OptionSpec[]): Catalog['flags'] {
  return options.map(({ name, kind, summary }) => {
    return { text: kind === 'switch' ? `-${name}` : `-${name}=`, summary };
  });
}
