/** Finds the row and the column of the table of costs that an operation belongs in. */
import { isNullValue } from '../../ir/constants';
import { is, isCompare } from '../../ir/instruction';
import type { IntrinsicName } from '../../ir/intrinsics';
import { uniformInteger } from '../../pattern/match';
import { opcodeInfo } from '../../ir/opcodes';
import type { Operation } from '../../ir/operation';
import {
  haveSameShape,
  memberCount,
  scalarType,
  scalarWidth,
  VOID,
  type Type,
} from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { isPowerOfTwo, wrap } from '../../numeric/integer';
import { scalarColumn } from './cost-table';

export interface Entry {
  /** The most particular first: `udiv power-of-two`, then `udiv constant`, then `udiv`. */
  readonly rows: readonly string[];
  readonly type: Type;
  /** Whether the cost depends on more than the rows tell apart. */
  readonly isRough?: boolean;
}

/** What a second operand is, as far as that can make an operation cheaper. */
function formsOf(operand: Value): string[] {
  const constant = uniformInteger(operand);
  if (constant === undefined) {
    if (operand.kind === 'aggregate') return ['constants'];
    const isSplat =
      is(operand, 'shufflevector') && operand.details.positions.every((at) => at <= 0);
    return isSplat ? ['splat'] : [];
  }
  if (isPowerOfTwo(constant)) return ['power-of-two', 'constant'];
  const isNegated = isPowerOfTwo(wrap(-constant, scalarWidth(operand.type)));
  return isNegated ? ['negated-power-of-two', 'constant'] : ['constant'];
}

function inForms(name: string, forms: readonly string[], type: Type): Entry {
  return { rows: [...forms.map((form) => `${name} ${form}`), name], type };
}

/** `source` is what is converted, if that is known. */
export function castEntry(name: string, from: Type, to: Type, source?: Value): Entry {
  if (name === 'inttoptr') return { rows: [name], type: from };
  if (name === 'ptrtoint' || name === 'ptrtoaddr') return { rows: ['ptrtoint'], type: to };
  if (name === 'bitcast') {
    if (from.kind === 'integer') return { rows: ['bitcast from integer'], type: to };
    if (to.kind === 'integer') return { rows: ['bitcast to integer'], type: from };
    if (haveSameShape(from, to)) return { rows: ['bitcast by lane'], type: to };
    const fillsRegister = from.kind === to.kind && memberCount(to) * scalarWidth(to) >= 128;
    return { rows: [name], type: to, isRough: !fillsRegister };
  }
  const start = scalarColumn(scalarType(from));
  const rows = [`${name} ${start}`];
  return { rows: is(source, 'load') ? [`${name} loaded ${start}`, ...rows] : rows, type: to };
}

function shuffleEntry({ operands, type, details: { positions = [] } }: Operation): Entry {
  const lanes = memberCount(operands[0].type);
  const follows = (laneAt: (at: number) => number): boolean =>
    positions.every((position, at) => position < 0 || position % lanes === laneAt(at));
  const hasTwoSources =
    positions.some((at) => at >= lanes) && positions.some((at) => at >= 0 && at < lanes);
  let form = hasTwoSources ? 'two-sources' : 'one-source';
  if (positions.length !== lanes) return { rows: [`shufflevector ${form}`], type, isRough: true };
  if (follows((at) => at)) form = hasTwoSources ? 'blend' : 'identity';
  else if (!hasTwoSources && follows(() => 0)) form = 'splat';
  else if (!hasTwoSources && follows((at) => lanes - 1 - at)) form = 'reverse';
  // A blend of two runs of lanes may be done as the insertion of a shorter vector.
  const switches = positions.filter(
    (at, lane) => lane > 0 && at < lanes !== positions[lane - 1] < lanes,
  );
  const isRough = form.includes('source') || (form === 'blend' && switches.length === 1);
  return { rows: [`shufflevector ${form}`], type, isRough };
}

const MEASURED_LANES = 8n;

function laneEntry({ opcode, operands }: Operation): Entry {
  const [vector] = operands;
  const lane = uniformInteger(operands[operands.length - 1]);
  const { type } = vector;
  if (lane === undefined) return { rows: [`${opcode} variable`], type };
  const rows = [`${opcode} ${lane % MEASURED_LANES}`];
  const isFirst = lane === 0n && vector.kind === 'poison';
  const isLoaded = is(operands[1], 'load');
  if (isFirst) rows.unshift(isLoaded ? `${opcode} first loaded` : `${opcode} first`);
  else if (isLoaded) rows.unshift(`${opcode} loaded`);
  return { rows, type, isRough: lane >= MEASURED_LANES || (isLoaded && !isFirst && lane !== 1n) };
}

export function intrinsicEntry(name: IntrinsicName, type: Type, args: readonly Value[]): Entry {
  const [first, second, third] = args;
  switch (name) {
    case 'llvm.fptosi.sat':
    case 'llvm.fptoui.sat':
      return castEntry(name, first.type, type);
    case 'llvm.ctlz':
    case 'llvm.cttz':
      return inForms(name, isNullValue(second) ? [] : ['nonzero'], type);
    case 'llvm.fshl':
    case 'llvm.fshr': {
      const words = [first === second && 'rotate', isConstant(third) && 'constant'];
      return inForms(name, [words.filter(Boolean).join(' ')], type);
    }
    case 'llvm.memcpy':
      return { rows: [name], type: VOID };
    default:
      return { rows: [name], type: first?.type ?? type };
  }
}

/** For anything but a call or an address. */
export function entryOf(operation: Operation): Entry {
  const { opcode, type, operands, details } = operation;
  const [first, second] = operands;
  switch (opcodeInfo(opcode).form) {
    case 'binary':
      return inForms(opcode, formsOf(second), type);
    case 'compare': {
      const forms = uniformInteger(second) === undefined ? [] : ['constant'];
      return inForms(`${opcode} ${details.predicate}`, forms, first.type);
    }
    case 'cast':
      return castEntry(opcode, first.type, type, first);
    case 'extractelement':
    case 'insertelement':
      return laneEntry(operation);
    case 'shufflevector':
      return shuffleEntry(operation);
    default:
  }
  switch (opcode) {
    case 'select': {
      const isCompared = isCompare(first) && type.kind === 'vector';
      const entry = inForms(opcode, isCompared ? ['compared'] : [], type);
      return { ...entry, isRough: type.kind === 'vector' && first.type.kind !== 'vector' };
    }
    case 'store':
      return inForms(
        opcode,
        isConstant(first) && !first.tracksUses ? ['constant'] : [],
        first.type,
      );
    case 'br':
    case 'switch':
    case 'ret':
      return { rows: ['br'], type: VOID };
    case 'phi':
    case 'insertvalue':
      return { rows: [opcode], type: VOID };
    default:
      return { rows: [opcode], type };
  }
}
