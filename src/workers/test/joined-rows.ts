/** Lays the checks out along the output that they were matched against. */
import type { CheckResult } from '../../filecheck/report';
import type { CheckRun } from '../../tools/tool';
import type { JoinedRow, OutputLine } from './protocol';

export function joinedRows({ input, report }: CheckRun): JoinedRow[] {
  const lines = input.replace(/\r?\n$/, '').split(/\r?\n/);
  const roles = rolesOf(report.failures);
  // Slot 0 holds the checks that come before the first line.
  const slots = Array.from({ length: lines.length + 1 }, () => {
    return { beside: [] as CheckResult[], below: [] as CheckResult[] };
  });

  const slotAt = (line: number): (typeof slots)[number] => slots[Math.min(line, lines.length)];
  let previousLine = 0;
  let hasJustFailed = false;
  let skipped: CheckResult[] = [];
  for (const check of report.results) {
    const { searched, matched, nearestMiss } = check;
    if (!searched) {
      skipped.push(check);
      continue;
    }
    const partner = matched ?? nearestMiss;
    const line = partner?.line ?? (searched.column === 1 ? searched.line - 1 : searched.line);
    // The checks that a failure cut short go last, so that they do not hide what it searched.
    const { below } = slotAt(hasJustFailed ? Math.max(previousLine, line - 1) : previousLine);
    for (const other of skipped) below.push(other);
    slotAt(line)[partner ? 'beside' : 'below'].push(check);
    [previousLine, hasJustFailed, skipped] = [line, check.verdict === 'failed', []];
  }
  for (const other of skipped) slotAt(lines.length).below.push(other);

  return slots.flatMap(({ beside, below }, number): JoinedRow[] => {
    const output = { number, text: lines[number - 1], role: roles.get(number) };
    const others = [...beside.slice(1), ...below].map((check) => ({ check }));
    return number === 0 ? others : [{ check: beside[0], output }, ...others];
  });
}

function rolesOf(failures: readonly CheckResult[]): Map<number, OutputLine['role']> {
  const roles = new Map<number, OutputLine['role']>();
  for (const { searched, matched, nearestMiss } of failures) {
    if (!searched) continue;
    for (let line = searched.line; line <= searched.endLine; line++) {
      if (!roles.has(line)) roles.set(line, 'searched');
    }
    if (matched) roles.set(matched.line, 'wrong-match');
    if (nearestMiss) roles.set(nearestMiss.line, 'nearest-miss');
  }
  return roles;
}
