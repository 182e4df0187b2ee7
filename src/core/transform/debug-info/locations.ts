/** The source location of an instruction that has been merged with another, or moved. */
import { callsIntrinsic } from '../../facts/intrinsics';
import {
  chainOf,
  debugNode,
  nodeField,
  numberField,
  readLocation,
  subprogramOf,
  withFields,
} from '../../ir/debug-nodes';
import { setDebugLocation } from '../../ir/edit';
import { isCallLike, type Instruction } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';

/**
 * For an instruction hoisted to where its line would mislead. A call keeps line 0 of its function,
 * because the code inlined in its place will need a scope.
 */
export function dropLocation(inst: Instruction): void {
  if (!inst.debugLocation) return;
  const staysCall = isCallLike(inst) && (!inst.intrinsic || callsIntrinsic(inst, 'staysCall'));
  const scope = staysCall ? inst.fn.metadata('dbg') : undefined;
  setDebugLocation(inst, scope && debugNode(inst.fn.module, 'DILocation', { scope }));
}

/** As much as is true of both: the line if they share it, in the nearest scope around both. */
export function mergedLocation(
  module: Module,
  a: MDNode | undefined,
  b: MDNode | undefined,
): MDNode | undefined {
  if (!a || !b) return undefined;
  if (a === b) return a;
  // Each is a stack of inlined calls. Start from the innermost frame that both have.
  const [stackA, stackB] = [a, b].map((location) => chainOf(location, 'inlinedAt'));
  const frameOf = (location: MDNode): string =>
    `${subprogramOf(location)?.id} ${nodeField(location, 'inlinedAt')?.id}`;
  const framesA = new Map(stackA.map((location, depth) => [frameOf(location), depth]));
  let depthB = stackB.findIndex((location) => framesA.has(frameOf(location)));
  let depthA = depthB < 0 ? -1 : (framesA.get(frameOf(stackB[depthB])) ?? -1);

  let merged = depthA < 0 ? undefined : nodeField(stackA[depthA], 'inlinedAt');
  for (; depthA >= 0 && depthB >= 0; depthA--, depthB--) {
    if (subprogramOf(stackA[depthA]) !== subprogramOf(stackB[depthB])) break;
    merged = mergeInFrame(module, stackA[depthA], stackB[depthB], merged);
  }
  return merged ?? debugNode(module, 'DILocation', { scope: nodeField(a, 'scope') });
}

function mergeInFrame(module: Module, a: MDNode, b: MDNode, inlinedAt: MDNode | undefined): MDNode {
  if (a === b) return withFields(module, a, { inlinedAt }, false);
  const [first, second] = [a, b].map(readLocation);
  const aroundFirst = new Set(chainOf(first.scope, 'scope'));
  const scope = chainOf(second.scope, 'scope').find((around) => aroundFirst.has(around));
  const files = [first.scope, second.scope, scope].map((node) => node && nodeField(node, 'file'));
  if (first.line !== second.line || new Set(files).size > 1) {
    return debugNode(module, 'DILocation', { scope, inlinedAt });
  }
  return debugNode(module, 'DILocation', {
    line: first.line,
    column: first.column === second.column ? first.column : 0,
    scope,
    inlinedAt,
    isImplicitCode: numberField(a, 'isImplicitCode') + numberField(b, 'isImplicitCode') === 2,
    ...firstAtom([a, b].filter((location) => nodeField(location, 'inlinedAt') === inlinedAt)),
  });
}

/** Atoms tell a debugger where to stop on a line. The lowest rank wins, then the lowest group. */
function firstAtom(locations: MDNode[]): { atomGroup: bigint; atomRank: number } | undefined {
  return locations
    .map((node) => ({
      atomGroup: BigInt(numberField(node, 'atomGroup')),
      atomRank: numberField(node, 'atomRank'),
    }))
    .filter(({ atomGroup }) => atomGroup !== 0n)
    .sort((x, y) => x.atomRank - y.atomRank || Number(x.atomGroup - y.atomGroup))[0];
}
