/** Aliases and ifuncs. */
import { basePointer } from '../ir/base-pointer';
import { isComposite } from '../ir/constants';
import type { GlobalAlias, GlobalValue } from '../ir/globals';
import { isGlobal, type Value } from '../ir/values';
import { isDefinedElsewhere } from './globals';
import { firstComplaint, unless, type Complaint, type Report } from './report';

export function verifyAliases(report: Report): void {
  const { aliases, ifuncs } = report.module;
  const named = new Map([...aliases].map((alias) => [alias, globalsIn(alias.target)]));
  const resolved = resolveAliases(named);
  for (const [alias, globals] of named) {
    const complaint = resolved.has(alias)
      ? aliasComplaint(alias, globals, report)
      : 'leads into a circle of aliases';
    if (complaint) report.add(alias, `the alias ${report.label(alias)} ${complaint}`);
  }
  for (const ifunc of ifuncs) {
    const base = basePointer(ifunc.target);
    const resolver = base.kind === 'alias' ? resolved.get(base) : base;
    const complaint = ifuncComplaint(ifunc, resolver);
    if (complaint) report.add(ifunc, `the ifunc ${report.label(ifunc)} ${complaint}`);
  }
}

function globalsIn(constant: Value): GlobalValue[] {
  const parts = new Set([constant]);
  for (const part of parts) {
    if (isComposite(part)) for (const operand of part.operands) parts.add(operand);
  }
  return [...parts].filter(isGlobal);
}

/** What each alias stands for in the end. Those that lead into a circle are left out. */
function resolveAliases(
  named: ReadonlyMap<GlobalAlias, readonly GlobalValue[]>,
): Map<GlobalAlias, Value> {
  const waitingFor = new Map<GlobalAlias, number>();
  const dependents = new Map<GlobalValue, GlobalAlias[]>([...named].map(([alias]) => [alias, []]));
  const ready: GlobalAlias[] = [];
  for (const [alias, globals] of named) {
    const inner = globals.filter((global) => dependents.has(global));
    for (const global of inner) dependents.get(global)?.push(alias);
    waitingFor.set(alias, inner.length);
    if (inner.length === 0) ready.push(alias);
  }
  const resolved = new Map<GlobalAlias, Value>();
  for (const alias of ready) {
    const base = basePointer(alias.target);
    resolved.set(alias, (base.kind === 'alias' && resolved.get(base)) || base);
    for (const dependent of dependents.get(alias) ?? []) {
      const left = (waitingFor.get(dependent) ?? 0) - 1;
      waitingFor.set(dependent, left);
      if (left === 0) ready.push(dependent);
    }
  }
  return resolved;
}

function aliasComplaint(alias: GlobalAlias, named: GlobalValue[], report: Report): Complaint {
  const { target } = alias;
  if (!isGlobal(target) && target.kind !== 'expression') {
    return 'must point to a global, or to an expression built on one';
  }
  const isBorrowed = isDefinedElsewhere(alias);
  if (isBorrowed && !(isGlobal(target) && target.properties.linkage === 'available_externally')) {
    return 'is available_externally, so it must point to a global that is too';
  }
  return firstComplaint(named, (global) => {
    if (!isBorrowed && isDefinedElsewhere(global)) {
      return `points to ${report.label(global)}, which is not defined in this module`;
    }
    if (global.kind !== 'alias' || !global.isInterposable) return undefined;
    return `points to ${report.label(global)}, an alias that the linker may replace`;
  });
}

function ifuncComplaint(ifunc: GlobalAlias, resolver: Value | undefined): Complaint {
  const { linkage } = ifunc.properties;
  if (['available_externally', 'common', 'appending', 'extern_weak'].includes(linkage)) {
    return `cannot be ${linkage}`;
  }
  if (ifunc.metadata('dbg') ?? ifunc.metadata('prof')) return 'cannot have !dbg or !prof';
  if (resolver?.kind !== 'function') return 'needs a function as its resolver';
  if (isDefinedElsewhere(resolver)) return 'needs a resolver that is defined in this module';
  const returnsPointer = resolver.functionType.result.kind === 'pointer';
  return unless(returnsPointer, 'needs a resolver that returns a pointer');
}
