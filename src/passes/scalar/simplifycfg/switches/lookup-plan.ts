/** Decides whether a switch that only chooses constants can become tables, and lays them out. */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { queryAt } from '../../../../core/analysis/values/query';
import { evidentRange } from '../../../../core/analysis/values/value-range';
import { isLegalType } from '../../../../core/facts/target/capabilities';
import { subtargetOf } from '../../../../core/facts/target/subtarget';
import type { BasicBlock } from '../../../../core/ir/block';
import { poison, type Constant } from '../../../../core/ir/constants';
import type { IRFunction } from '../../../../core/ir/function';
import type { Switch } from '../../../../core/ir/instruction';
import type { Type } from '../../../../core/ir/types';
import { allOnes, fitsSigned, fitsUnsigned, isPowerOfTwo } from '../../../../core/numeric/integer';
import { greater, lesser } from '../../../../core/numeric/range';
import { reportGuess } from '../../../shared/costs';
import { why } from '../../../reason';
import { fitsRegister } from '../costs';
import type { Context } from '../options';
import { resultOfCase, type CaseResult } from './case-results';
import { isDense, widthOf } from '../../../../core/transform/switch-cases';
import { fitsBitmap, tableOf, type Table } from './tables';

const MIN_CASES = 3;
/** Testing a mask for holes costs about as much as one more case. */
const MIN_CASES_WITH_MASK = 4;

export interface LookupPlan {
  readonly join: BasicBlock;
  /** The value of the condition that has index 0. */
  readonly base: bigint;
  readonly length: number;
  /** One for each phi of `join`. */
  readonly columns: readonly Column[];
  /** Whether values outside the table can occur. */
  readonly needsRangeCheck: boolean;
  /** A bit for each index that has a case, if the others must still go to the default block. */
  readonly mask: bigint | undefined;
  /** Whether `condition - base` is sure not to overflow. */
  readonly isIndexExact: boolean;
}

export interface Column {
  readonly entries: readonly Constant[];
  /** What the default gives, if it is a constant. */
  readonly fallback: Constant | undefined;
  readonly table: Table;
}

export function planLookup(inst: Switch, cx: Context): LookupPlan | undefined {
  const { cases, defaultBlock, condition, fn, block } = inst;
  const { module } = fn;
  if (cases.length < MIN_CASES) return undefined;
  const results: CaseResult[] = [];
  for (const { value, block: target } of cases) {
    const result = resultOfCase(inst, target, value);
    if (!result || result.join !== (results.at(0) ?? result).join) return undefined;
    results.push(result);
  }
  const [{ join }] = results;
  const types = join.phis.map(({ type }) => type);
  const usual = resultOfCase(inst, defaultBlock);
  const fallbacks = usual?.join === join ? usual.constants : undefined;
  const fitsBitmaps = (length: bigint): boolean =>
    types.every((type) => fitsBitmap(module, length, type));

  const values = cases.map(({ value }) => value.signed);
  const [least, greatest] = [values.reduce(lesser), values.reduce(greater)];
  // Starting at 0 saves a subtraction, if the longer table still fits in a register.
  const base = least > 0n && fallbacks && fitsBitmaps(greatest + 1n) ? 0n : least;
  let length = greatest - base + 1n;
  let hasDefault = !isDeadEnd(defaultBlock);
  const needsMask = length > cases.length && !fallbacks && hasDefault;
  if (needsMask && (cases.length < MIN_CASES_WITH_MASK || !fitsRegister(module, length))) {
    return undefined;
  }
  if (!fitsBitmaps(length)) {
    if (!types.every((type) => isLoadable(type, fn))) return undefined;
    if (!isDense(cases.length, length)) {
      cx.missed(
        why`The switch in ${block} did not become a table:
          only ${cases.length} of its ${length} entries would be used`,
      );
      return undefined;
    }
  }
  if (base === 0n && fallbacks) {
    // A table that covers all that the condition can be needs no range check.
    const [, most] = evidentRange(condition, queryAt(inst)).bounds('unsigned');
    if (most < allOnes(widthOf(inst)) && fitsBitmaps(most + 1n)) {
      [length, hasDefault] = [greater(most + 1n, length), false];
    }
  }

  const indices = values.map((value) => Number(value - base));
  const columns = types.map((type, at) => {
    const fallback = fallbacks?.[at];
    const entries = Array.from({ length: Number(length) }, () => fallback ?? poison(type));
    indices.forEach((index, row) => (entries[index] = results[row].constants[at]));
    return { entries, fallback, table: tableOf(entries, fn) };
  });
  const has = (kind: Table['kind']): boolean => columns.some(({ table }) => table.kind === kind);
  if (has('array') && fn.attributes.fn.string('no-jump-tables') === 'true') return undefined;
  if (!cx.options.switchToLookup && (has('array') || has('bitmap') || needsMask)) return undefined;
  if (subtargetOf(fn).family === 'other') reportGuess(module, why`the worth of a lookup table`, cx);
  return {
    join,
    base,
    length: Number(length),
    columns,
    needsRangeCheck: hasDefault && fitsUnsigned(length, widthOf(inst)),
    mask: needsMask ? indices.reduce((bits, index) => bits | (1n << BigInt(index)), 0n) : undefined,
    isIndexExact: !hasDefault && fitsSigned(greatest - least, widthOf(inst)),
  };
}

/** Whether the machine can load a value of the type with one instruction. */
function isLoadable(type: Type, fn: IRFunction): boolean {
  if (isLegalType(fn, type)) return true;
  if (type.kind !== 'integer') return false;
  return type.width >= 8 && isPowerOfTwo(BigInt(type.width)) && fitsRegister(fn.module, type.width);
}
