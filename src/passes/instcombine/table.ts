/** Every combine, in the order they are tried. The first that applies to an instruction wins. */
import type { Instruction } from '../../core/ir/instruction';
import { ShapeIndex } from '../../core/pattern/shape-index';
import { AGGREGATES } from './aggregates';
import { ARITHMETIC } from './arithmetic';
import { CANONICAL_ORDER, SIMPLIFY } from './basics';
import { BITCASTS } from './bitcasts';
import { CALLS } from './calls';
import { CASTS } from './casts';
import { flatten, type Combine, type Combines } from './combine';
import { COMPARISONS } from './comparisons';
import { CONTROL } from './control';
import { FLOATS } from './floats';
import { INTRINSICS } from './intrinsics';
import { INTRINSIC_INTO_CHOICE } from './intrinsics/operands';
import { LOGIC } from './logic';
import { MEMORY } from './memory';
import { PHIS } from './phis';
import { SELECTS } from './selects';
import { SHIFTS } from './shifts';
import { VECTORS, VECTORS_FIRST } from './vectors';

/** An operator belongs to one family, whose own list says when the shared combines get their turn. */
const ALL: Combines = [
  SIMPLIFY,
  CANONICAL_ORDER,
  VECTORS_FIRST,
  ARITHMETIC,
  SHIFTS,
  LOGIC,
  COMPARISONS,
  BITCASTS,
  CASTS,
  SELECTS,
  PHIS,
  INTRINSICS,
  FLOATS,
  VECTORS,
  AGGREGATES,
  MEMORY,
  INTRINSIC_INTO_CHOICE,
  CALLS,
  CONTROL,
];

let all: Combine[] | undefined;
let index: ShapeIndex<Combine> | undefined;

export function allCombines(): readonly Combine[] {
  return (all ??= flatten(ALL));
}

export function combinesFor(inst: Instruction): readonly Combine[] {
  index ??= new ShapeIndex(allCombines());
  const { operandUses } = inst;
  return index.rulesFor(inst, operandUses.at(0)?.value, operandUses.at(1)?.value);
}
