/**
 * The clauses of a `landingpad` are tried in order, so one that an earlier clause has dealt with
 * can go. A `catch` takes exceptions of its type, and a `filter` those of no type in its list.
 */
import { basePointer } from '../../../core/ir/base-pointer';
import {
  constantAggregate,
  isNullValue,
  membersOf,
  type Constant,
} from '../../../core/ir/constants';
import { setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { newInstruction } from '../../../core/ir/instruction';
import { arrayType, memberCount } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';

/** The personalities for which `catch ptr null` takes every exception. */
const NULL_CATCHES_ALL =
  /^(__gxx_(wasm_)?personality_\w+|__objc_personality_v0|_except_handler[34]|__C_specific_handler|__CxxFrameHandler3|ProcessCLRException|__xlcxx_personality_v1|__zos_cxx_personality_v2)$/;

function isFilter({ type }: Value): boolean {
  return type.kind === 'array';
}

function typesIn(filter: Value): Constant[] {
  return (isConstant(filter) && membersOf(filter)) || [];
}

function withoutRepeats(filter: Value): Value {
  const types = typesIn(filter);
  const unique = types.filter(
    (type, at) => types.findIndex((other) => basePointer(other) === basePointer(type)) === at,
  );
  if (unique.length === types.length) return filter;
  return constantAggregate(arrayType(unique[0].type, BigInt(unique.length)), unique);
}

/** Filters in a row may come in any order, and a short one is likelier to make others needless. */
function shortFiltersFirst(clauses: readonly Value[]): Value[] {
  let run = 0;
  return clauses
    .map((clause) => ({ clause, run: isFilter(clause) ? run : (run += 2) - 1 }))
    .sort((a, b) => a.run - b.run || memberCount(a.clause.type) - memberCount(b.clause.type))
    .map(({ clause }) => clause);
}

/** Whether every exception that gets past `earlier` gets past `later` too. */
function makesNeedless(earlier: Value, later: Value): boolean {
  if (isFilter(earlier) !== isFilter(later)) return false;
  if (!isFilter(later)) return basePointer(earlier) === basePointer(later);
  const allowed = typesIn(later).map((type) => basePointer(type));
  return typesIn(earlier).every((type) => allowed.includes(basePointer(type)));
}

export const LANDING_PAD = combine(['landingpad'], (pad, cx) => {
  const { personality } = cx.fn;
  const catchesAll = (type: Value): boolean =>
    isNullValue(basePointer(type)) &&
    NULL_CATCHES_ALL.test(personality ? basePointer(personality).name : '');
  const { operands } = pad;
  const last = operands.findIndex((clause) =>
    isFilter(clause) ? memberCount(clause.type) === 0 : catchesAll(clause),
  );
  const reached = (last < 0 ? operands : operands.slice(0, last + 1))
    .filter((clause) => !isFilter(clause) || !typesIn(clause).some(catchesAll))
    .map((clause) => (isFilter(clause) ? withoutRepeats(clause) : clause));
  const clauses = shortFiltersFirst(reached).filter(
    (clause, at, all) => !all.slice(0, at).some((earlier) => makesNeedless(earlier, clause)),
  );
  const isCleanup = clauses.length === 0 || (last < 0 && pad.has(Flag.cleanup));
  const flags = isCleanup ? Flag.cleanup : 0;
  if (
    clauses.length === operands.length &&
    clauses.every((clause, at) => clause === operands[at])
  ) {
    const reason = why`${pad} takes every exception, so it is never only a cleanup`;
    return flags !== pad.flags && cx.change(pad, reason, () => setFlags(pad, flags));
  }
  return cx.erase(pad, why`Left ${pad} with only the clauses that can matter`, (b) =>
    b.add(newInstruction('landingpad', pad.type, clauses, flags)),
  );
});
