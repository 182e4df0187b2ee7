/** Walks from a counter to what is computed from it, and simplifies each of those. */
import type { Loop } from '../../../core/analysis/loops';
import { impliesPoison } from '../../../core/analysis/poison';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { isRecurrence } from '../../../core/analysis/scalar-evolution/expressions';
import { annotatedOperands } from '../../../core/analysis/scalar-evolution/reuse';
import { operationCost } from '../../../core/facts/target/costs';
import { setFlags } from '../../../core/ir/edit';
import { Flag, FLAG_KEYWORDS } from '../../../core/ir/flags';
import { is, isBinary, isCast, type Instruction, type Phi } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { isInstruction } from '../../../core/ir/values';
import { isTriviallyDead } from '../../../core/transform/dead-code';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { Expander } from '../../../core/transform/expander';
import { provableFlags } from '../../../core/transform/expander/flags';
import type { PassContext } from '../../pass';
import { keepsLoopsClosed } from '../shared/body';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { bypassLowBits, simplifyArithmetic } from './arithmetic';
import { compareWide, simplifyComparison } from './comparisons';
import { skipFloatRoundTrip } from './floats';
import { isCheap, supersede, sweep, type Site } from './site';
import type { Wish } from './widen';

/** For a pass that has made new copies of a loop's body, or changed its count. */
export function simplifyInductionUsers(
  se: ScalarEvolution,
  loop: Loop,
  cx: PassContext<unknown>,
): void {
  const { preheader, latch } = loop;
  if (!preheader || !latch) return;
  const expander = new Expander(se, { name: 'indvars' });
  const site: Site = { se, cx, loop, preheader, latch, expander, unneeded: [] };
  for (const phi of loop.header.phis) simplifyUsers(site, phi, false);
  sweep(site);
}

/** Gives the widest extension of the counter that it met, if the target computes well in that width. */
export function simplifyUsers(site: Site, counter: Phi, seeksExtensions = true): Wish | undefined {
  const { se, loop } = site;
  if (!se.has(counter)) return undefined;
  let wish: Wish | undefined;
  const seen = new Set<Instruction>();
  const pending: [user: Instruction, operand: Instruction][] = [];
  const addUsersOf = (value: Instruction): void => {
    for (const user of value.users) {
      if (user === value || !isInstruction(user) || !loop.has(user.block) || seen.has(user))
        continue;
      seen.add(user);
      pending.push([user, value]);
    }
  };
  addUsersOf(counter);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [user] = next;
    if (!user.parent || user === counter) continue;
    if (isTriviallyDead(user)) site.unneeded.push(user);
    if (isTriviallyDead(user) || replaceIfInvariant(site, user)) continue;
    if (is(user, 'ptrtoint') || is(user, 'trunc'))
      user.users.filter(isInstruction).some((each) => replaceIfInvariant(site, each));
    const operand = bypassLowBits(site, user, next[1]);
    const isSettled = eliminate(site, user, operand) || skipFloatRoundTrip(site, user);
    if (isSettled || addProvedFlags(site, user, operand)) addUsersOf(operand);
    if (isSettled) continue;
    if (seeksExtensions && isCast(user)) wish = widerWish(counter, user, wish);
    else if (se.has(user) && isRecurrence(se.of(user), loop)) addUsersOf(user);
  }
  return wish;
}

function replaceIfInvariant(site: Site, inst: Instruction): boolean {
  const { se, loop, expander, preheader } = site;
  if (!se.has(inst) || !inst.hasUses || !loop.has(inst.block)) return false;
  const expression = se.of(inst);
  if (!se.isInvariant(expression, loop) || !isCheap(site, [expression], inst)) return false;
  if (!expander.canExpand(expression, preheader.terminator)) return false;
  site.cx.rewrite(why`${inst} is ${formula(expression)} in every iteration`, () =>
    supersede(site, inst, expander.expand(expression, preheader.terminator)),
  );
  return true;
}

/** Whether there is no more to do for this user. */
function eliminate(site: Site, user: Instruction, operand: Instruction): boolean {
  if (is(user, 'icmp')) {
    simplifyComparison(site, user, operand);
    return true;
  }
  return (
    simplifyArithmetic(site, user, operand) ||
    (is(user, 'trunc') && compareWide(site, user)) ||
    replaceIfSame(site, user, operand)
  );
}

/** `i & 255` is i, in a loop that stops at 100. */
function replaceIfSame(site: Site, user: Instruction, operand: Instruction): boolean {
  const { se } = site;
  if (!se.has(user) || user.type !== operand.type || se.of(user) !== se.of(operand)) return false;
  if (!se.dominators.isAvailableAt(operand, user) || !keepsLoopsClosed(user, operand, se.forest))
    return false;
  const weakened = impliesPoison(operand, user) ? [] : annotatedOperands(operand, se.of(user));
  if (!weakened) return false;
  site.cx.rewrite(
    why`${user} is always equal to ${operand}: both are ${formula(se.of(user))}`,
    () => {
      weakened.forEach(dropPoisonAnnotations);
      supersede(site, user, operand);
    },
  );
  return true;
}

function addProvedFlags({ se, cx }: Site, inst: Instruction, operand: Instruction): boolean {
  if (!isBinary(inst)) return false;
  const flags = provableFlags(se, inst);
  if (flags !== 0) {
    const names = [...FLAG_KEYWORDS].filter(([, flag]) => flag & flags).map(([name]) => name);
    cx.rewrite(why`${inst} cannot overflow in any iteration, so it gains ${names.join(' ')}`, () =>
      setFlags(inst, inst.flags | flags),
    );
  }
  if (!is(inst, 'shl') || inst.right !== operand) return flags !== 0;
  const [least] = se.bounds(se.of(operand), 'unsigned');
  const shifts = inst.users.filter(
    (user) =>
      (is(user, 'lshr') || is(user, 'ashr')) &&
      user.right.kind === 'int' &&
      user.right.value <= least &&
      !user.has(Flag.exact),
  );
  for (const shift of shifts.filter(isInstruction)) {
    cx.rewrite(why`${shift} is exact: ${inst} has shifted in at least as many zeros`, () =>
      setFlags(shift, Flag.exact),
    );
  }
  return shifts.length > 0;
}

function widerWish(counter: Phi, cast: Instruction, wish: Wish | undefined): Wish | undefined {
  const { type, fn } = cast;
  if (
    !(is(cast, 'sext') || is(cast, 'zext')) ||
    type.kind !== 'integer' ||
    counter.type.kind !== 'integer'
  )
    return wish;
  if (
    !fn.module.layout.nativeWidths.includes(type.width) ||
    scalarWidth(counter.type) >= type.width
  )
    return wish;
  if (
    operationCost(fn, 'add', type, 'throughput') >
    operationCost(fn, 'add', cast.value.type, 'throughput')
  )
    return wish;
  const sign = is(cast, 'sext') ? 'signed' : 'unsigned';
  if (!wish || type.width > wish.type.width) return { counter, type, sign };
  return sign === 'signed' ? { ...wish, sign } : wish;
}
