/** The named metadata that LLVM reads, module flags above all. */
import { basePointer } from '../ir/base-pointer';
import { operandKey, type MDNode } from '../ir/metadata';
import { MergeBehaviour } from '../ir/module-flags';
import { aliasTagComplaint } from './alias-metadata';
import { firstComplaint, unless, type Complaint, type Report } from './report';

const NUMERIC_FLAGS = ['wchar_size', 'SemanticInterposition'];
const PAUTH_FLAGS = ['aarch64-elf-pauthabi-platform', 'aarch64-elf-pauthabi-version'];

export function verifyNamedMetadata(report: Report): void {
  const { namedMetadata } = report.module;
  for (const name of ['llvm.ident', 'llvm.commandline']) {
    for (const node of namedMetadata.get(name) ?? []) {
      const fits = node.operands.length === 1 && node.stringAt(0) !== undefined;
      report.add(node, unless(fits, `each entry of !${name} must hold one string`));
    }
  }
  for (const node of namedMetadata.get('llvm.errno.tbaa') ?? []) {
    const complaint = aliasTagComplaint(node, report);
    report.add(node, complaint && `in !llvm.errno.tbaa, ${complaint}`);
  }
  verifyFlags(namedMetadata.get('llvm.module.flags') ?? [], report);
}

function verifyFlags(flags: readonly MDNode[], report: Report): void {
  const byName = new Map<string, MDNode>();
  const requirements: MDNode[] = [];
  for (const flag of flags) {
    const [behaviour, name] = [flag.integerAt(0) ?? 0n, flag.stringAt(1)];
    const isKnown = behaviour >= MergeBehaviour.error && behaviour <= MergeBehaviour.min;
    if (flag.operands.length !== 3 || name === undefined || !isKnown) {
      report.add(flag, 'a module flag must hold a behaviour from 1 to 8, a name and a value');
      continue;
    }
    const isRequirement = behaviour === MergeBehaviour.require;
    const complaint =
      unless(isRequirement || !byName.has(name), 'is given twice') ??
      behaviourComplaint(flag, behaviour) ??
      knownFlagComplaint(flag, name, report);
    if (complaint) report.add(flag, `the module flag "${name}" ${complaint}`);
    else if (isRequirement) requirements.push(flag);
    else byName.set(name, flag);
  }
  for (const requirement of requirements) {
    const pair = requirement.nodeAt(2);
    const name = pair?.stringAt(0) ?? '';
    const actual = byName.get(name)?.operands[2];
    if (actual !== undefined && operandKey(actual) === operandKey(pair?.operands[1] ?? null)) {
      continue;
    }
    report.add(requirement, `the module flag "${name}" must be there with the value required here`);
  }
  const [one, other] = PAUTH_FLAGS.flatMap((name) => byName.get(name) ?? []);
  if (one && !other) report.add(one, `the module flags ${PAUTH_FLAGS.join(' and ')} go together`);
}

function behaviourComplaint(flag: MDNode, behaviour: bigint): Complaint {
  const [value, node] = [flag.valueAt(2), flag.nodeAt(2)];
  switch (behaviour) {
    case MergeBehaviour.min:
      return unless(value?.kind === 'int' && value.signed >= 0n, 'needs an integer, 0 or more');
    case MergeBehaviour.max:
      return unless(value?.kind === 'int', 'needs an integer');
    case MergeBehaviour.append:
    case MergeBehaviour.appendUnique:
      return unless(node !== undefined, 'is appended to, so its value must be a node');
    case MergeBehaviour.require:
      return unless(
        node?.operands.length === 2 && node.stringAt(0) !== undefined,
        'is a requirement, so it must hold the name of another flag and its value',
      );
    default:
      return undefined;
  }
}

function knownFlagComplaint(flag: MDNode, name: string, { module }: Report): Complaint {
  if (NUMERIC_FLAGS.includes(name)) {
    return unless(flag.integerAt(2) !== undefined, 'needs an integer');
  }
  if (name === 'Linker Options') {
    return unless(module.namedMetadata.has('llvm.linker.options'), 'is now !llvm.linker.options');
  }
  if (name !== 'CG Profile') return undefined;
  return firstComplaint(flag.nodeAt(2)?.operands ?? [], (edge) => {
    const fits = edge?.kind === 'node' && isProfileEdge(edge);
    return unless(fits, 'must list triples of a caller, a callee and a count');
  });
}

function isProfileEdge(edge: MDNode): boolean {
  const isEnd = (at: number): boolean => {
    const value = edge.valueAt(at);
    return value ? basePointer(value).kind === 'function' : edge.operands[at] === null;
  };
  return edge.operands.length === 3 && isEnd(0) && isEnd(1) && edge.integerAt(2) !== undefined;
}
