/**
 * Splits a rule into cases that have no choice in them. More flags on the left only give the rule
 * more room, so each case has the fewest with which the right side gets some flag.
 */
import { FAST_MATH, Flag } from '../../core/ir/flags';
import { partsOf, type Compound } from '../../core/pattern/pattern';
import type { Condition, OptionalFlag, Rule } from '../../core/rules/rule';
import { admittedFlags } from '../../core/rules/signatures';

export interface Case {
  /** With no `either` among them. */
  readonly conditions: readonly Condition[];
  /** The one conditional flag of the right side that is set, if any is. */
  readonly granted?: OptionalFlag;
  /** The `select`s that stand for `&&` or `||` with their operands the other way round. */
  readonly commuted?: readonly Compound[];
}

/** The other fast-math flags allow a different result, and say nothing that can be proved. */
const PROVABLE_FAST_MATH = [Flag.nnan, Flag.ninf, Flag.nsz];
const LICENCES = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;

function alternativesOf(conditions: readonly Condition[]): Condition[][] {
  return conditions.reduce<Condition[][]>(
    (all, condition) => {
      const options = condition.kind === 'either' ? condition.options : [condition];
      // A second use changes no meaning, so there is nothing to tell apart.
      const distinct = options.every(({ kind }) => kind === 'one use')
        ? options.slice(0, 1)
        : options;
      return all.flatMap((chosen) => distinct.map((option) => [...chosen, option]));
    },
    [[]],
  );
}

function having(parts: readonly Compound[], flag: number): Condition[] {
  return parts.map((part) => ({ kind: 'has flag', part, flag }));
}

export function casesOf(rule: Rule): Case[] {
  const { left, conditions, marks } = rule;
  const additions: Omit<Case, 'commuted'>[] = [{ conditions: [] }];
  if (admittedFlags(left.operator) & FAST_MATH) {
    for (const flag of PROVABLE_FAST_MATH) additions.push({ conditions: having([left], flag) });
  }
  for (const granted of [...marks.values()].flatMap(({ optionalFlags }) => optionalFlags)) {
    const { flag, carriers = [] } = granted;
    for (const own of flag & FAST_MATH ? PROVABLE_FAST_MATH.filter((one) => one & flag) : [flag]) {
      additions.push({
        granted,
        conditions: [...having(carriers, own), ...(granted.conditions ?? [])],
      });
    }
  }
  const logical = partsOf(left).filter((part): part is Compound => {
    return part.kind === 'compound' && part.commutes && /^(&&|\|\|)$/.test(part.operator);
  });
  const orders = logical.reduce<Compound[][]>(
    (all, part) => all.flatMap((some) => [some, [...some, part]]),
    [[]],
  );
  return additions.flatMap(({ granted, conditions: added }) => {
    return alternativesOf([...conditions, ...added]).flatMap((chosen) => {
      return orders.map((commuted) => ({ conditions: chosen, granted, commuted }));
    });
  });
}

/** Whether it rests on a fast-math flag such as `reassoc`, which permits a result that differs. */
export function restsOnLicence({ left, conditions }: Rule): boolean {
  const needs = (condition: Condition): boolean =>
    condition.kind === 'either'
      ? condition.options.some(needs)
      : condition.kind === 'has flag' && (condition.flag & LICENCES) !== 0;
  return (
    conditions.some(needs) ||
    partsOf(left).some((part) => part.kind === 'compound' && part.flags & LICENCES)
  );
}
