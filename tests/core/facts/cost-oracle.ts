import { costOf, isCostModelled } from '../../../src/core/facts/target/costs';
import { llvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';

const KINDS = ['throughput', 'code-size', 'latency', 'size-and-latency'] as const;

/** For each instruction of the module, its four costs in irlab and in `opt`. */
export function bothCosts(text: string) {
  const flags = ['-passes=print<cost-model>', '-cost-kind=all', '-disable-output'];
  const { status, stderr } = llvm(['opt', ...flags], text);
  if (status !== 0) throw new Error(stderr.slice(-2000));
  const reports = [...stderr.matchAll(/^Cost Model: Found costs of (.*?) for: +(.*)/gm)];
  const instructions = moduleOf(text).definitions.flatMap((fn) => fn.instructions);
  if (reports.length !== instructions.length) throw new Error('opt left out an instruction');
  return instructions.map((inst, at) => {
    const [, costs, line] = reports[at];
    const words = costs.replace(/\w+:/g, '').replaceAll('Invalid', 'Infinity').split(' ');
    return {
      inst,
      line,
      isModelled: KINDS.every((kind) => isCostModelled(inst, kind)),
      ours: KINDS.map((kind) => costOf(inst, kind)).join('/'),
      theirs: KINDS.map((_, kind) => words[kind] ?? words[0]).join('/'),
    };
  });
}
