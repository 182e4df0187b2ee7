/**
 * `scoped-noalias-aa`: what is left of `restrict` parameters once their function is inlined. An
 * access lists the scopes that it is in, as `!alias.scope`, and those it avoids, as `!noalias`.
 */
import type { Instruction } from '../../ir/instruction';
import { Access } from '../../ir/memory-effects';
import type { MDNode } from '../../ir/metadata';
import { MAY_ALIAS, NO_ALIAS, type AliasProvider } from './provider';

/** Whether, in some domain, `other` is declared apart from every scope that `member` is in. */
function avoids(other: Instruction, member: Instruction): boolean {
  const scopes = member.metadata('alias.scope');
  const avoided = other.metadata('noalias');
  if (!scopes || !avoided) return false;
  const isAvoidedIn = new Map<MDNode | undefined, boolean>();
  for (const scope of scopes.operands) {
    if (scope?.kind !== 'node' || isAvoidedIn.get(scope.nodeAt(1)) === false) continue;
    isAvoidedIn.set(scope.nodeAt(1), avoided.operands.includes(scope));
  }
  return [...isAvoidedIn.values()].includes(true);
}

function areApart(a: Instruction | undefined, b: Instruction | undefined): boolean {
  return !!a && !!b && (avoids(a, b) || avoids(b, a));
}

export const SCOPED_NOALIAS: AliasProvider = {
  alias: (a, b) => (areApart(a.tagged, b.tagged) ? NO_ALIAS : MAY_ALIAS),
  accessByCall: (call, { tagged }) => (areApart(call, tagged) ? Access.none : Access.readwrite),
  accessBetweenCalls: (call, other) => (areApart(call, other) ? Access.none : Access.readwrite),
};
