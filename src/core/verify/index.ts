/** The verifier: the rules of the language that syntax alone does not enforce. */
import type { IRFunction } from '../ir/function';
import { isCallLike, type Instruction } from '../ir/instruction';
import type { Module } from '../ir/module';
import { verifyAliases } from './aliases';
import { verifyAttachments } from './attachments';
import { verifyPhis, verifyTerminator } from './blocks';
import { verifyCall } from './calls';
import { verifyConvergence } from './convergence';
import { DebugInfoCheck } from './debug-info';
import { verifyExceptionHandling } from './exceptions';
import { verifyHeader } from './functions';
import { verifyGlobal, verifyVariable } from './globals';
import { verifyTypes } from './instruction-types';
import { verifyIntrinsicsOfModule, verifyIntrinsicsTogether } from './intrinsics/together';
import { verifyMemoryAccess } from './memory';
import { verifyNamedMetadata } from './named-metadata';
import { Report, type Problem } from './report';
import { verifyUses } from './uses';

export type { Problem };

export function verifyModule(module: Module): Problem[] {
  const report = new Report(module);
  for (const global of module.globals) verifyGlobal(global, report);
  for (const variable of module.variables) verifyVariable(variable, report);
  verifyAliases(report);
  const debugInfo = new DebugInfoCheck(module);
  debugInfo.verifyNamedLists();
  for (const global of module.globals) {
    if (global.kind === 'function') verifyHeaderAndBody(global, report);
    if (report.count === 0) debugInfo.verify(global);
  }
  verifyIntrinsicsOfModule(report);
  verifyNamedMetadata(report);
  return report.count > 0 ? report.problems : debugInfo.finish();
}

export function verifyFunction(fn: IRFunction): Problem[] {
  const report = new Report(fn.module);
  verifyHeaderAndBody(fn, report);
  if (report.count > 0) return report.problems;
  const debugInfo = new DebugInfoCheck(fn.module);
  debugInfo.verify(fn);
  return debugInfo.finish();
}

function verifyHeaderAndBody(fn: IRFunction, report: Report): void {
  verifyHeader(fn, report);
  if (fn.isDeclaration) return;
  const { blocks } = fn;
  // Each stage relies on what the ones before it have checked.
  const isClean = (stage: () => void): boolean => {
    const earlier = report.count;
    stage();
    return report.count === earlier;
  };
  if (!isClean(() => blocks.forEach((block) => verifyTerminator(block, report)))) return;
  if (!isClean(() => blocks.forEach((block) => verifyPhis(block, report)))) return;

  const { instructions } = fn;
  const isWellFormed = isClean(() => {
    for (const inst of instructions) {
      verifyTypes(inst, report);
      verifyUses(inst, report);
    }
  });
  if (!isWellFormed) return;

  const calls = instructions.filter(isCallLike);
  if (!isClean(() => instructions.forEach((inst) => verifyInstruction(inst, report)))) return;
  verifyExceptionHandling(blocks, report);
  verifyConvergence(calls, report);
  verifyIntrinsicsTogether(calls, report);
}

function verifyInstruction(inst: Instruction, report: Report): void {
  if (isCallLike(inst)) verifyCall(inst, report);
  else verifyMemoryAccess(inst, report);
  verifyAttachments(inst, report);
}
