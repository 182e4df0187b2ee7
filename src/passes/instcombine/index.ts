/**
 * The peephole optimizer: rewrites an instruction and the few that feed it into fewer, cheaper or
 * more canonical ones, and goes on with whatever that may have helped.
 *
 *   %t = mul i32 %x, 4
 *   %r = add i32 %t, %t     =>     %r = shl i32 %x, 3
 *
 * This file is the driver. The rules are in the folders beside it, and `table.ts` puts them in order.
 */
import { AnalysisCache } from '../../core/analysis/manager';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import { whileListening } from '../../core/ir/listeners';
import { isTriviallyDead } from '../../core/transform/dead-code';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { nearMissReason } from '../shared/rule-reasons';
import { Combiner } from './combiner';
import { lowerDeclares } from './declares';
import { prepare } from './prepare';
import { sink } from './sink';
import { combinesFor } from './table';

interface Options {
  readonly maxRounds: number;
  readonly settles: boolean;
  readonly sinks: boolean;
  readonly lowersDeclares: boolean;
}

/** The functions that the pass has been through since their last edit. */
const combined = new AnalysisCache<true>('function');

export const instcombine = definePass<Options>({
  name: 'instcombine',
  className: 'InstCombinePass',
  summary: 'Rewrite small groups of instructions into simpler ones',
  whenIdle: 'no rule applies',
  options: {
    maxRounds: {
      default: 1,
      parameter: 'max-iterations',
      summary: 'How often to go through a function',
    },
    settles: {
      default: true,
      parameter: 'verify-fixpoint',
      summary: 'Go on until nothing changes; opt stops with an error if one more round would',
    },
    sinks: {
      default: true,
      flag: 'instcombine-code-sinking',
      summary: 'Move instructions down to their uses',
    },
    lowersDeclares: {
      default: true,
      flag: 'instcombine-lower-dbg-declare',
      summary: 'Describe a variable in a stack slot by the values that are stored and loaded',
    },
  },
  run(fn, cx) {
    if (combined.get(fn)) return;
    const { maxRounds, settles, lowersDeclares } = cx.options;
    if (lowersDeclares) lowerDeclares(fn, cx);
    const goesOn =
      settles && fn.attributes.fn.string('instcombine-no-verify-fixpoint') === undefined;
    for (
      let round = 0, version = -1;
      fn.version !== version && (goesOn || round < maxRounds);
      round++
    ) {
      version = fn.version;
      runRound(fn, cx);
    }
    combined.put(fn, true);
    if (!cx.isQuiet) for (const inst of fn.instructions) reportNearMiss(inst, cx);
  },
});

function runRound(fn: IRFunction, pass: PassContext<Options>): void {
  const cx = new Combiner(fn, pass);
  prepare(cx);
  whileListening(fn, cx.assumptions, () =>
    whileListening(fn.module, cx.worklist, () => emptyWorklist(cx, pass.options)),
  );
}

function emptyWorklist(cx: Combiner, { sinks }: Options): void {
  for (let inst = cx.worklist.pop(); inst; inst = cx.worklist.pop()) {
    if (isTriviallyDead(inst)) {
      cx.erase(inst, why`Deleted ${inst}, which is not used`);
      continue;
    }
    if (sinks) sink(inst, cx);
    cx.visit(inst);
    for (const combine of combinesFor(inst)) if (combine.apply(inst, cx)) break;
  }
}

function reportNearMiss(inst: Instruction, cx: PassContext<Options>): void {
  const reason = nearMissReason(
    inst,
    combinesFor(inst).flatMap(({ rule }) => rule?.() ?? []),
  );
  if (reason) cx.missed(reason);
}
