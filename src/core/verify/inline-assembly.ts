/**
 * Inline assembly. Its constraints say what each operand is: `=r` a result, `=*m` a result that
 * goes through a pointer, `r` an argument, `!i` a label and `~{memory}` something overwritten.
 */
import type { CallLike } from '../ir/instruction';
import { VOID, type FunctionType } from '../ir/types';
import type { InlineAsm } from '../ir/values';
import { counted } from '../support/words';
import { firstComplaint, unless, type Complaint } from './report';

interface Constraint {
  readonly role: 'output' | 'input' | 'label' | 'clobber';
  readonly isIndirect: boolean;
  /** For `0`, the position of the output whose register this input shares. */
  readonly tiedTo: number | undefined;
}

const ROLES = { '=': 'output', '': 'input', '!': 'label', '~': 'clobber' } as const;
const CONSTRAINT = /^(=|!|~(?=\{)|(?![=!~]))(\*?)[&%]*(?![&%*#])(?:\{[^}]*\}|[^{])+$/;

function readConstraints(text: string): Constraint[] | undefined {
  const constraints: Constraint[] = [];
  for (const piece of text === '' ? [] : text.split(',')) {
    const match = CONSTRAINT.exec(piece);
    if (!match) return undefined;
    const role = ROLES[match[1] as keyof typeof ROLES];
    const tiedTo = /^\d+$/.test(piece) ? Number(piece) : undefined;
    constraints.push({ role, isIndirect: match[2] === '*', tiedTo });
  }
  return constraints;
}

export function assemblyComplaint(call: CallLike, asm: InlineAsm): Complaint {
  const constraints = readConstraints(asm.constraints);
  if (!constraints) return `"${asm.constraints}" is not a list of constraints, such as "=r,r"`;
  const taken = constraints.filter(({ role, isIndirect }) => {
    return role === 'input' || (role === 'output' && isIndirect);
  });
  const results = constraints.filter(({ role, isIndirect }) => role === 'output' && !isIndirect);
  const labels = constraints.filter(({ role }) => role === 'label');
  return (
    orderComplaint(constraints) ??
    typeComplaint(asm.functionType, results.length, taken.length) ??
    firstComplaint(taken, ({ isIndirect }, index) => {
      const hasType = call.details.attributes.parameter(index).has('elementtype');
      if (hasType === isIndirect) return undefined;
      return isIndirect
        ? `argument ${index + 1} has a '*' constraint, so it must be a pointer with elementtype`
        : `argument ${index + 1} has elementtype, so its constraint needs a '*'`;
    }) ??
    labelsComplaint(call, asm, labels.length)
  );
}

function orderComplaint(constraints: readonly Constraint[]): Complaint {
  const seen = new Set<Constraint['role']>();
  return firstComplaint(constraints, ({ role, tiedTo }) => {
    if (tiedTo !== undefined && constraints.at(tiedTo)?.role !== 'output') {
      return `the constraint "${tiedTo}" must be the position of an output`;
    }
    seen.add(role);
    const isLate = role === 'output' ? seen.size > 1 : role !== 'clobber' && seen.has('clobber');
    return unless(!isLate, 'the constraints must list outputs first, and clobbers last');
  });
}

function typeComplaint(type: FunctionType, results: number, inputs: number): Complaint {
  const { result, parameters, variadic } = type;
  if (variadic) return "inline assembly cannot take '...'";
  const isStruct = result.kind === 'struct';
  const fits =
    results > 1
      ? isStruct && result.fields.length === results
      : !isStruct && (results > 0 || result === VOID);
  if (!fits) return `the result does not fit the constraints' ${counted(results, 'output')}`;
  if (parameters.length === inputs) return undefined;
  return `the constraints ask for ${counted(inputs, 'argument')}, not ${parameters.length}`;
}

function labelsComplaint(call: CallLike, asm: InlineAsm, labels: number): Complaint {
  if (call.opcode !== 'callbr') return unless(labels === 0, "only callbr can have '!' constraints");
  if (asm.keywords.includes('unwind')) return 'the assembly of a callbr cannot unwind';
  const fits = labels === call.details.destinationCount - 1;
  return unless(fits, "callbr needs one '!i' constraint for each block in its brackets");
}
