/** Which conversions each cast opcode can make. */
import type { CastOpcode } from './opcodes';
import { addressSpaceOf, haveSameShape, scalarType, scalarWidth, type Type } from './types';

type Scalar = 'integer' | 'float' | 'pointer';
type Rule = [from: Scalar, to: Scalar, size?: 'narrower' | 'wider'];

const RULES: Readonly<Record<Exclude<CastOpcode, 'bitcast'>, Rule>> = {
  trunc: ['integer', 'integer', 'narrower'],
  zext: ['integer', 'integer', 'wider'],
  sext: ['integer', 'integer', 'wider'],
  fptoui: ['float', 'integer'],
  fptosi: ['float', 'integer'],
  uitofp: ['integer', 'float'],
  sitofp: ['integer', 'float'],
  fptrunc: ['float', 'float', 'narrower'],
  fpext: ['float', 'float', 'wider'],
  ptrtoint: ['pointer', 'integer'],
  ptrtoaddr: ['pointer', 'integer'],
  inttoptr: ['integer', 'pointer'],
  addrspacecast: ['pointer', 'pointer'],
};

export function isValidCast(opcode: CastOpcode, from: Type, to: Type): boolean {
  if (opcode === 'bitcast') return isValidBitcast(from, to);
  const [source, target, size] = RULES[opcode];
  if (scalarType(from).kind !== source || scalarType(to).kind !== target) return false;
  if (!haveSameShape(from, to)) return false;
  if (opcode === 'addrspacecast') return addressSpaceOf(from) !== addressSpaceOf(to);
  if (size === 'narrower') return scalarWidth(to) < scalarWidth(from);
  return size === undefined || scalarWidth(to) > scalarWidth(from);
}

/** What the opcode is for, to end "it converts ..." with. */
export function describeCast(opcode: CastOpcode): string {
  if (opcode === 'bitcast') return 'between types of one size, and pointers only to pointers';
  if (opcode === 'addrspacecast') return 'a pointer to one in another address space';
  const [source, target, size] = RULES[opcode];
  return `${source}s to ${size ? `${size} ` : ''}${target}s`;
}

function isValidBitcast(from: Type, to: Type): boolean {
  const isScalable = (type: Type): boolean => type.kind === 'vector' && type.scalable;
  const lanes = (type: Type): number => (type.kind === 'vector' ? type.length : 1);
  const bits = (type: Type): number =>
    type.kind === 'x86_amx' ? 8192 : lanes(type) * scalarWidth(type);
  if (isScalable(from) !== isScalable(to)) return false;
  if (scalarType(from).kind === 'pointer' || scalarType(to).kind === 'pointer') {
    return scalarType(from) === scalarType(to) && lanes(from) === lanes(to);
  }
  if (from.kind === 'target' && to.kind === 'target') return true;
  return bits(from) === bits(to) && bits(from) > 0;
}
