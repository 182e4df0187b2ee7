/**
 *   for (i = 0; i < n; i++) {             first();
 *     if (i == 0) first();          =>    for (i = 1; i < n; i++)
 *     else other();                         other();
 *   }
 */
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, nullValue } from '../../../core/ir/constants';
import { createBranch } from '../../../core/ir/create';
import { setMetadata, setOperand } from '../../../core/ir/edit';
import type { Compare, Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { redirectEdges, replaceTerminator } from '../../../core/transform/edges';
import { Expander } from '../../../core/transform/expander';
import { replaceProperties } from '../../../core/transform/loop-properties';
import { setIncomingValue } from '../../../core/transform/phis';
import { splitPredecessors } from '../../../core/transform/split-blocks';
import { setSuccessor } from '../../../core/transform/terminators';
import { why } from '../../reason';
import { closeLoops } from '../lcssa';
import { simplifyNest } from '../loop-simplify';
import { addIteration, appendPhi, bodyOfLoop, splitEnd, valuesAfter, type Body } from './iteration';
import type { Site } from './options';
import { PEELED_COUNT, peeledCount, type Peeling } from './peel-count';
import { forbidUnrolling } from './pragmas';
import { estimatedTripCount, setEstimatedTripCount } from './profile';
import { tidyUnrolledLoop } from './tidy';

export function peel(site: Site, { count, because, isLast, isFinal }: Peeling): void {
  const { loop, forest, se, cx } = site;
  const { header, parent } = loop;
  const part = isLast
    ? 'last iteration'
    : count === 1
      ? 'first iteration'
      : `first ${count} iterations`;
  se.forgetValuesOf(loop);
  cx.rewrite(why`Peeled the ${part} off the loop at ${header}: ${because}`, () => {
    const body = bodyOfLoop(loop);
    const added = isLast ? peelLast(body, site) : peelFirst(body, count);
    findLoopsAgain(forest, [...loop.blocks, ...added], parent);
    const total = peeledCount(loop) + count;
    replaceProperties(loop, PEELED_COUNT, PEELED_COUNT, total);
    const trips = estimatedTripCount(loop);
    if (trips !== undefined) setEstimatedTripCount(loop, Math.max(trips - total, 0));
    if (isFinal) forbidUnrolling(loop);
  });
  if (isLast) closeLoops([loop], forest, cx);
  simplifyNest(loop.parent ?? loop, forest, cx, true);
  se.forgetControlFlow();
  tidyUnrolledLoop(site, true);
}

/** Gives the blocks that it has added. */
function peelFirst(body: Body, count: number): BasicBlock[] {
  const { header, latch, preheader, phis } = body;
  const nextName = `${header.name}.peel.next`;
  let top = splitEnd(preheader, `${header.name}.peel.begin`);
  let bottom = splitEnd(top, nextName);
  const entrance = splitEnd(bottom, `${preheader.name}.peel.newph`);
  const added = [top, bottom, entrance];
  let inputs = new Map<Instruction, Value>(phis.map((phi) => [phi, phi.valueFrom(entrance)]));
  for (let number = 0; number < count; number++) {
    const copies = addIteration(body, {
      suffix: '.peel',
      label: `Peel${number}`,
      before: bottom,
      inputs,
    });
    setSuccessor(top.terminator, 0, copies.of(header));
    redirectEdges(copies.of(latch), copies.of(header), bottom);
    setMetadata(copies.of(latch).terminator, 'llvm.loop', undefined);
    inputs = valuesAfter(body, copies);
    [top, bottom] = [bottom, splitEnd(bottom, nextName)];
    for (const block of body.blocks) added.push(copies.of(block));
    added.push(bottom);
  }
  for (const phi of phis)
    setIncomingValue(phi, entrance, present(inputs.get(phi), 'the next value of a phi'));
  return added;
}

/** The loop stops one iteration earlier, or is skipped if it would have had only one. */
function peelLast(body: Body, { loop, se }: Site): BasicBlock[] {
  const { header, latch, preheader, phis } = body;
  const [[, exit]] = body.exitEdges;
  const results = exit.phis.map((phi) => [phi, phi.valueFrom(latch)] as const);
  const backEdges = present(
    se.countsOf(loop).exact,
    'the count of a loop that loses its last iteration',
  );
  const mayBeSkipped = !se.isNonZero(backEdges);
  const starts = phis.map((phi) => phi.valueFrom(preheader));
  const top = splitPredecessors(exit, [latch], '.peel.begin');
  const bottom = splitEnd(top, `${exit.name}.peel.next`);
  const added = [top, bottom];
  if (mayBeSkipped) {
    const count = new Expander(se, { name: 'loop-peel' }).expand(backEdges, preheader.terminator);
    const entrance = splitEnd(preheader, `${preheader.name}.split`);
    const isEntered = new Builder(preheader.terminator).compare('ne', count, nullValue(count.type));
    replaceTerminator(preheader, createBranch(isEntered, entrance, top));
    added.push(entrance);
  }
  const inputs = new Map(
    phis.map((phi, index) => {
      const skipping = mayBeSkipped ? [{ value: starts[index], block: preheader }] : [];
      return [
        phi,
        appendPhi(top, '', [...skipping, { value: phi.valueFrom(latch), block: latch }]),
      ];
    }),
  );
  const copies = addIteration(
    { ...body, exitEdges: [] },
    { suffix: '.peel', label: 'Peel0', before: bottom, inputs },
  );
  setSuccessor(top.terminator, 0, copies.of(header));
  const { terminator: copiedTest } = copies.of(latch);
  for (const edge of [0, 1]) setSuccessor(copiedTest, edge, bottom);
  setMetadata(copiedTest, 'llvm.loop', undefined);
  for (const [phi, value] of results) replaceAndErase(phi, copies.of(value));

  const test = latch.terminator.operand(0) as Compare;
  setOperand(
    test,
    1,
    new Builder(test).binary('sub', test.right, integerOfType(test.right.type, 1)),
  );
  return [
    ...added,
    ...body.blocks.map((block) => copies.of(block)),
    splitEnd(bottom, `${header.name}.peel.next`),
  ];
}
