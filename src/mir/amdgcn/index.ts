import type { MachineFunction } from '../function';
import type { LegalizerSettings } from '../legalize/legalizer';
import type { RuleTable } from '../legalize/rules';
import { amdgcnRules } from './rules';
import { subtargetOf, type Subtarget } from './subtargets';

/** What `llc`'s flags say about legalizing. */
export interface TargetOptions {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
  readonly optimize: boolean;
  readonly insertIsArtifact: boolean;
}

const TABLES = new Map<Subtarget, RuleTable>();

/** As in `llc`, a function's own CPU wins over the option, and its features add to it. */
export function settingsFor(
  fn: MachineFunction,
  { triple, cpu, features, optimize, insertIsArtifact }: TargetOptions,
): LegalizerSettings | { readonly error: string } {
  // A compiler lists all of its CPU's features in the attribute, which adds nothing to the CPU.
  const own = fn.features?.split(',').filter((feature) => feature.endsWith('real-true16')) ?? [];
  const subtarget = subtargetOf(triple, fn.cpu ?? cpu, [...own, features].join());
  if ('error' in subtarget) return subtarget;
  const rules = TABLES.get(subtarget) ?? amdgcnRules(subtarget);
  TABLES.set(subtarget, rules);
  return { rules, optimize, insertIsArtifact };
}
