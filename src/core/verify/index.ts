/** The verifier: the rules of the language that syntax alone does not enforce. */
import { dominatorTree } from '../analysis/dominators';
import type { IRFunction } from '../ir/function';
import type { Module } from '../ir/module';
import { verifyPhis, verifyTerminator } from './blocks';
import { verifyTypes } from './instruction-types';
import { Report, type Problem } from './report';
import { verifyUses } from './uses';

export type { Problem };

export function verifyModule(module: Module): Problem[] {
  const report = new Report(module);
  for (const fn of module.definitions) verifyBody(fn, report);
  return report.problems;
}

export function verifyFunction(fn: IRFunction): Problem[] {
  const report = new Report(fn.module);
  verifyBody(fn, report);
  return report.problems;
}

function verifyBody(fn: IRFunction, report: Report): void {
  const { blocks } = fn;
  // Each stage relies on what the one before it has checked.
  const earlier = report.problems.length;
  for (const block of blocks) verifyTerminator(block, report);
  if (report.problems.length > earlier) return;
  for (const block of blocks) verifyPhis(block, report);
  if (report.problems.length > earlier) return;

  const dominators = dominatorTree(fn);
  for (const inst of fn.instructions) {
    verifyTypes(inst, report);
    verifyUses(inst, dominators, report);
  }
}
