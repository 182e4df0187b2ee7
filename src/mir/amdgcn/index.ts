import type { MachineFunction } from '../function';
import type { LegalizerSettings } from '../legalize/legalizer';
import type { RuleTable } from '../legalize/rules';
import { floatModeOf } from './float-mode';
import { amdgcnRules } from './rules';
import { KNOWN_FEATURE, subtargetOf } from './subtargets';

/** What `llc`'s flags say about legalizing. */
export interface TargetOptions {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
  readonly optimize: boolean;
  readonly insertIsArtifact: boolean;
}

const TABLES = new Map<string, RuleTable>();

const listed = (features = ''): string[] => features.split(',').filter((each) => each !== '');

/** As in `llc`, a function's own CPU wins over the option, and its features add to it. */
export function settingsFor(
  fn: MachineFunction,
  { triple, cpu, features, optimize, insertIsArtifact }: TargetOptions,
): LegalizerSettings | { readonly error: string } {
  // A compiler lists all of its CPU's features in the attribute, which adds nothing to the CPU.
  const own = listed(fn.attribute('target-features')).filter((each) => KNOWN_FEATURE.test(each));
  const subtarget = subtargetOf(triple, fn.attribute('target-cpu') ?? cpu, [
    ...own,
    ...listed(features),
  ]);
  if ('error' in subtarget) return subtarget;
  const mode = floatModeOf(fn);
  const key = JSON.stringify([subtarget, mode]);
  const rules = TABLES.get(key) ?? amdgcnRules(subtarget, mode);
  TABLES.set(key, rules);
  return { rules, optimize, insertIsArtifact };
}
