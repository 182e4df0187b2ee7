/** Two casts in a row are often one. Those that undo each other are gone before this. */
import type { Query } from '../../../core/analysis/values/query';
import { isValidCast } from '../../../core/ir/casts';
import { isCast, type CastInstruction } from '../../../core/ir/instruction';
import { OPCODES, type CastOpcode } from '../../../core/ir/opcodes';
import { indexType, pointerSizedType } from '../../../core/ir/type-layout';
import { scalarType, scalarWidth, type Type } from '../../../core/ir/types';
import { why } from '../../reason';
import { combine, needing } from '../combine';

export const CAST_OPCODES = [...OPCODES.values()].flatMap(({ opcode, form }) =>
  form === 'cast' ? (opcode as CastOpcode) : [],
);

/** By the first cast and the second: what may do for both. The one that fits the types is taken. */
const JOINED: Readonly<Record<string, readonly CastOpcode[] | undefined>> = {
  'trunc trunc': ['trunc'],
  'zext zext': ['zext'],
  'sext sext': ['sext'],
  'zext sext': ['zext'],
  'zext trunc': ['zext', 'trunc'],
  'sext trunc': ['sext', 'trunc'],
  'zext uitofp': ['uitofp'],
  'zext sitofp': ['uitofp'],
  'sext sitofp': ['sitofp'],
  'fpext fpext': ['fpext'],
  'fpext fptrunc': ['fpext', 'fptrunc'],
  'fpext fptoui': ['fptoui'],
  'fpext fptosi': ['fptosi'],
  'zext inttoptr': ['inttoptr'],
  'ptrtoint trunc': ['ptrtoint'],
  'inttoptr ptrtoint': ['zext', 'trunc'],
  'inttoptr ptrtoaddr': ['zext', 'trunc'],
  'addrspacecast addrspacecast': ['addrspacecast'],
  'bitcast bitcast': ['bitcast'],
};

/** The one cast that does the work of `first` and of a `second` to the type `to`. */
function joinedCast(
  first: CastInstruction,
  second: CastOpcode,
  to: Type,
  { layout }: Query,
): CastOpcode | undefined {
  const from = first.value.type;
  const candidates = JOINED[`${first.opcode} ${second}`];
  if (candidates && first.opcode === 'inttoptr') {
    const held = (second === 'ptrtoaddr' ? indexType : pointerSizedType)(layout, first.type);
    if (scalarWidth(held) < Math.min(scalarWidth(from), scalarWidth(to))) return undefined;
  }
  if (candidates && from === to && candidates.length > 1) return 'bitcast';
  const opcode = candidates?.find((candidate) => isValidCast(candidate, from, to));
  if (opcode !== 'inttoptr' && opcode !== 'ptrtoint') return opcode;
  // Between pointers and integers, a cast is kept to the size of the pointer.
  const [pointer, integer] = scalarType(from).kind === 'pointer' ? [from, to] : [to, from];
  return pointerSizedType(layout, pointer) === integer ? opcode : undefined;
}

export const JOIN_CASTS = needing(
  CAST_OPCODES,
  combine(CAST_OPCODES, (second, cx) => {
    const { value: first, type } = second;
    if (!isCast(first) || first === second) return false;
    const opcode = joinedCast(first, second.opcode, type, cx.query);
    if (!opcode) return false;
    return cx.replace(
      second,
      why`One ${opcode} does the work of ${first} and ${second}`,
      (builder) => builder.cast(opcode, first.value, type),
    );
  }),
);
