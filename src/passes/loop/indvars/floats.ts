/** Floats that only ever hold whole numbers. */
import { isConditional } from '../../../core/analysis/block-shape';
import { endsOf } from '../../../core/analysis/scalar-evolution/phis';
import { Builder } from '../../../core/ir/builder';
import { constantInt, poison } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import { addIncoming, takeName } from '../../../core/ir/edit';
import { is, type Compare, type Instruction, type Phi } from '../../../core/ir/instruction';
import { I32, scalarWidth } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { decodeFloat, numberOfFloat } from '../../../core/numeric/float';
import {
  bitLength,
  compareIntegers,
  fitsSigned,
  INTEGER_PREDICATES,
  type IntegerPredicate,
} from '../../../core/numeric/integer';
import { eraseDeadChains, replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { operandSeenBy } from './arithmetic';
import { supersede, type Site } from './site';

function wholeNumber(value: Value | undefined): bigint | undefined {
  if (value?.kind !== 'float') return undefined;
  const number = numberOfFloat(decodeFloat(value.type.format, value.bits));
  const isPlain = Number.isInteger(number) && !Object.is(number, -0);
  return isPlain && value.type.format.width <= 64 && fitsSigned(BigInt(number), 32)
    ? BigInt(number)
    : undefined;
}

/** `for (double x = 0; x < 10; x += 1)` counts in an `i32`. */
export function makeCountersIntegers(site: Site): void {
  for (const phi of site.loop.header.phis)
    if (phi.parent && phi.type.kind === 'float') makeInteger(site, phi);
}

function makeInteger(site: Site, phi: Phi): void {
  const { loop, latch, se } = site;
  const { start, next } = endsOf(phi, loop) ?? {};
  if (
    !is(next, 'fadd') ||
    next.left !== phi ||
    next.users.length !== 2 ||
    phi.type.kind !== 'float'
  )
    return;
  const test = next.users.find((user) => is(user, 'fcmp'));
  const branch = test?.hasOneUse ? test.users[0] : undefined;
  if (
    !test ||
    test.left !== next ||
    !is(branch, 'br') ||
    !isConditional(branch) ||
    !loop.has(branch.block)
  )
    return;
  if (!loop.isExiting(branch.block) || !se.dominators.dominates(branch.block, latch)) return;
  const [first, step, bound] = [start, next.right, test.right].map(wholeNumber);
  const order = test.details.predicate.slice(1);
  const predicate = INTEGER_PREDICATES.find((each) => each === order || each === `s${order}`);
  if (first === undefined || !step || bound === undefined || !predicate) return;

  // The loop leaves at the first step, at the bound, or at the first value past it; or else never.
  const stays = loop.has(branch.successors[0]);
  const reached = (bound - first) / step;
  const last = [1n, 2n, reached, reached + 1n]
    .filter((steps) => steps > 0n)
    .map((steps) => first + steps * step)
    .find(
      (value) =>
        compareIntegers(predicate, BigInt.asUintN(64, value), BigInt.asUintN(64, bound), 64) !==
        stays,
    );
  const limit = 1n << BigInt(Math.min(phi.type.format.fractionBits + 1, 30));
  if (
    last === undefined ||
    (bound - first) * step <= 0n ||
    [first, last].some((value) => value > limit || value < -limit)
  )
    return;
  site.cx.rewrite(
    why`${phi} only takes whole numbers from ${first} to ${last}, so the loop now counts in an integer`,
    () => replaceCounter(site, { phi, next, test }, predicate, [first, step, bound]),
  );
  se.forgetLoop(loop);
}

function replaceCounter(
  { loop }: Site,
  { phi, next, test }: { phi: Phi; next: Instruction; test: Compare },
  predicate: IntegerPredicate,
  numbers: readonly bigint[],
): void {
  const [first, step, bound] = numbers.map((number) => constantInt(I32, number));
  const counter = new Builder(phi).add(createPhi(I32), `${phi.name}.int`);
  const increment = new Builder(next).binary('add', counter, step, `${next.name}.int`);
  for (const block of phi.incomingBlocks.toSorted(
    (a, b) => Number(loop.has(a)) - Number(loop.has(b)),
  )) {
    addIncoming(counter, loop.has(block) ? increment : first, block);
  }
  const [branch] = test.users.filter(isInstruction);
  const builder = new Builder(branch);
  builder.debugLocation = test.debugLocation;
  const compare = builder.compare(predicate, increment, bound);
  takeName(compare, test);
  replaceAndErase(test, compare);
  replaceAndErase(next, poison(next.type));
  const top = new Builder({ above: phi.block.firstInsertionPoint ?? phi.block.terminator });
  top.debugLocation = phi.debugLocation;
  const converted = top.cast('sitofp', counter, phi.type, 'indvar.conv');
  replaceAndErase(phi, converted);
  eraseDeadChains([converted]);
}

/** `(int)(double)i` is i, if the float holds all its values exactly. */
export function skipFloatRoundTrip(site: Site, cast: Instruction): boolean {
  if (!(is(cast, 'sitofp') || is(cast, 'uitofp')) || cast.type.kind !== 'float') return false;
  const sign = is(cast, 'sitofp') ? 'signed' : 'unsigned';
  const ends = site.se.bounds(operandSeenBy(site, cast, 0), sign);
  const bits =
    Math.max(...ends.map((end) => bitLength(end < 0n ? ~end : end))) + Number(sign === 'signed');
  if (bits > cast.type.format.fractionBits + 1) return false;
  const returns = cast.users.filter((user) => is(user, 'fptosi') || is(user, 'fptoui'));
  for (const back of returns) {
    const narrows = scalarWidth(back.type) < scalarWidth(cast.value.type);
    const opcode = narrows ? 'trunc' : sign === 'signed' && is(back, 'fptosi') ? 'sext' : 'zext';
    site.cx.rewrite(why`${back} is ${cast.value} again: ${cast} holds all its values exactly`, () =>
      supersede(
        site,
        back,
        new Builder(back).cast(opcode, cast.value, back.type, `${cast.value.name}.${opcode}`),
      ),
    );
  }
  return returns.length > 0;
}
