/** Prints Machine IR so that `llc` reads it. Bodies are spelled as `llc` spells them. */
import { toSigned } from '../../core/numeric/integer';
import { impliedSuccessors, type MachineBlock, type MachineFunction } from '../function';
import type { Instruction, Operand } from '../instruction';
import { accessText } from '../memory';
import type { MachineModule } from '../module';
import { signatureOf } from '../opcodes';

export interface PrintSettings {
  /** Leaves out successor lists that the instructions imply. */
  readonly simplify?: boolean;
}

/** `key` is the same for the same line of another state of the function. */
export interface MachineLine {
  readonly key: string;
  readonly text: string;
  /** Of the instruction on this line. */
  readonly id?: number;
}

export function printMachineModule(module: MachineModule, settings: PrintSettings = {}): string {
  const documents = module.functions.map((fn) => {
    const lines = functionLines(fn, settings).map(({ text }) => text);
    return `---\n${lines.join('\n')}\n...\n`;
  });
  const ir = module.ir && `--- ${module.ir.replaceAll('\r\n', '\n').trimEnd()}\n...\n`;
  return (ir ?? '') + documents.join('');
}

export function functionLines(fn: MachineFunction, settings: PrintSettings = {}): MachineLine[] {
  const properties = [...fn.properties].flatMap(([key, value]) =>
    value.split('\n').map((text, index) => ({ key: `${key} ${index}`, text })),
  );
  const blocks = fn.blocks.flatMap((block, index) => {
    const gap = index === 0 ? [] : [{ key: `gap ${block.id}`, text: '' }];
    const instructions = block.instructions.map((inst) => {
      return { key: String(inst.id), id: inst.id, text: `    ${instructionText(inst)}` };
    });
    return [...gap, ...blockHeading(fn, index, settings), ...instructions];
  });
  return [...properties, { key: 'body', text: 'body: |' }, ...blocks];
}

function blockHeading(fn: MachineFunction, index: number, settings: PrintSettings): MachineLine[] {
  const block = fn.blocks[index];
  const lines = new Map([['label', `  bb.${block.number}${block.description}:`]]);
  const successors = successorsText(block, impliedSuccessors(fn, index), settings);
  if (successors !== undefined) lines.set('successors', `    successors: ${successors}`.trimEnd());
  if (block.liveIns.length > 0) lines.set('liveins', `    liveins: ${block.liveIns.join(', ')}`);
  if (lines.size > 1 && block.first) lines.set('gap', '');
  return Array.from(lines, ([part, text]) => ({ key: `block ${block.id} ${part}`, text }));
}

const CERTAIN = 2 ** 31;

function successorsText(
  { successors }: MachineBlock,
  implied: readonly MachineBlock[],
  { simplify }: PrintSettings,
): string | undefined {
  const isEven = successors.every(({ weight }) => weight === successors[0].weight);
  const isImplied =
    implied.length === successors.length &&
    successors.every(({ block }, index) => block === implied[index]);
  if (isImplied && isEven && (simplify || implied.length === 0)) return undefined;
  const total = successors.reduce((sum, { weight }) => sum + weight, 0);
  const entries = successors.map(({ block, weight }) => {
    const chance = Math.round(CERTAIN * (isEven ? 1 / successors.length : weight / total));
    const suffix = simplify && isEven ? '' : `(0x${chance.toString(16).padStart(8, '0')})`;
    return `%bb.${block.number}${suffix}`;
  });
  return entries.join(', ');
}

export function instructionText(inst: Instruction): string {
  // Of the registers that must have one type, only the first shows it.
  const signature = signatureOf(inst.opcode);
  const shown = new Set(['_']);
  const showsType = (variable: string | undefined): boolean => {
    if (variable === undefined || signature?.isVariadic) return true;
    const isFirst = !shown.has(variable);
    shown.add(variable);
    return isFirst;
  };
  const outputs = inst.outputs.map((operand, index) => {
    return operandText(operand, true, showsType(signature?.results[index]));
  });
  const operands = inst.operands.map((operand, index) => {
    return operandText(operand, false, showsType(signature?.operands[index]));
  });
  const parts = [
    outputs.length > 0 ? `${outputs.join(', ')} =` : '',
    ...inst.flags,
    inst.opcode,
    operands.concat(inst.annotations).join(', '),
    inst.memory.length > 0 ? `:: ${inst.memory.map(accessText).join(', ')}` : '',
  ];
  return parts.filter((part) => part !== '').join(' ');
}

function operandText(operand: Operand, isOutput: boolean, showsType: boolean): string {
  const flags = 'flags' in operand && operand.flags ? `${operand.flags} ` : '';
  switch (operand.kind) {
    case 'virtual': {
      const { name, bank, declaredType, definition, hidesType } = operand.register;
      const introduces = isOutput || !definition || /\bdef\b/.test(flags);
      const place = `%${name}${operand.part ?? ''}${introduces ? `:${bank}` : ''}`;
      const type =
        declaredType && !hidesType && (showsType || introduces) ? `(${declaredType.text})` : '';
      return `${flags}${place}${operand.tie ?? ''}${type}`;
    }
    case 'physical':
      return `${flags}$${operand.name}${operand.tie ?? ''}`;
    case 'immediate':
      return String(operand.value);
    case 'constant': {
      const { width, value } = operand;
      return `i${width} ${width === 1 ? value === 1n : toSigned(value, width)}`;
    }
    case 'predicate':
      return `${operand.isFloat ? 'float' : 'int'}pred(${operand.predicate})`;
    case 'block':
      return `%bb.${operand.block.number}`;
    case 'float':
    case 'other':
      return operand.text;
  }
}
