/**
 * Replaces each instruction that is plainly a constant, or a value that already exists.
 *
 *   %a = add i32 %x, 0
 *   %b = sub i32 %a, %x
 *   ret i32 %b            =>   ret i32 0
 *
 * It never makes a new instruction. The identities are in `core/analysis/simplify/`.
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { explainSimplification, explainNearMiss } from '../../core/analysis/simplify';
import { erase, replaceAllUses } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import { isInstruction } from '../../core/ir/values';
import { isTriviallyDead } from '../../core/transform/dead-code';
import { eraseUnused } from '../shared/erase-unused';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { hasMoreUsesThan, isLinked, orderAfterHandingDown, orderUses } from '../../core/ir/use';

export const instsimplify = definePass({
  name: 'instsimplify',
  className: 'InstSimplifyPass',
  summary: 'Replace instructions by constants or by values that already exist',
  whenIdle: 'no instruction is known to equal a constant or an earlier value',
  run(fn, cx) {
    // In a block that never runs, an instruction may be its own operand.
    const tree = dominatorTree(fn);
    const blocks = fn.blocks.filter((block) => tree.isReachable(block));
    const positions = new Map(
      blocks.flatMap((block) => block.instructions).map((inst, at) => [inst, at]),
    );
    // The first round looks at everything; each later one at the users of what was replaced.
    let round = [...positions.keys()];
    while (round.length > 0) {
      const users = [...simplifyEach(round, positions, cx)].filter((user) => positions.has(user));
      round = users.sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
    }
    reportNearMisses(fn, cx);
  },
});

/** With this many, handing them down a chain link by link is slow. The quick way ends the same. */
const MANY_USES = 64;

type Link = NonNullable<ReturnType<typeof explainSimplification>> & { readonly inst: Instruction };

/** Each link equals the next, which lies further down and would get all its uses. So the last goes first. */
function chainFrom(first: Link, positions: ReadonlyMap<Instruction, number>): Link[] {
  const chain = [first];
  for (const { inst, value } of chain) {
    if (!isInstruction(value) || (positions.get(value) ?? 0) <= (positions.get(inst) ?? 0)) break;
    const result = explainSimplification(value);
    if (result) chain.push({ inst: value, ...result });
  }
  return chain;
}

/** Gives the instructions that now have a new operand. */
function simplifyEach(
  instructions: readonly Instruction[],
  positions: ReadonlyMap<Instruction, number>,
  cx: PassContext<unknown>,
): Set<Instruction> {
  const changed = new Set<Instruction>();
  const mayBeDead: Instruction[] = [];
  let block = instructions[0].parent;
  for (const inst of instructions) {
    if (inst.parent && inst.parent !== block) {
      eraseUnused(mayBeDead.splice(0), cx);
      block = inst.parent;
    }
    if (!inst.parent) continue;
    if (!inst.hasUses) mayBeDead.push(inst);
    const result = inst.hasUses ? explainSimplification(inst) : undefined;
    if (!result) continue;
    const chain = hasMoreUsesThan(inst, MANY_USES)
      ? chainFrom({ inst, ...result }, positions)
      : [{ inst, ...result }];
    const { value } = chain[chain.length - 1];
    const order =
      chain.length > 1 ? [...chain.map((link) => link.inst), value].map(({ uses }) => uses) : [];
    for (const { inst: link, because } of chain.toReversed()) {
      for (const user of link.users.filter(isInstruction)) changed.add(user);
      for (const operand of link.operands.filter(isInstruction)) mayBeDead.push(operand);
      cx.rewrite(why`${link} is ${value}, because ${because}`, () => {
        replaceAllUses(link, value);
        if (isTriviallyDead(link)) erase(link);
        if (link === inst) orderUses(orderAfterHandingDown(order).filter(isLinked));
      });
    }
  }
  eraseUnused(mayBeDead, cx);
  return changed;
}

/** The commonest surprise: an identity from school that does not hold of machine numbers. */
function reportNearMisses(fn: IRFunction, cx: PassContext<unknown>): void {
  for (const inst of fn.instructions) {
    const near = explainNearMiss(inst);
    if (near) cx.missed(why`${inst} is not always ${near.value}: ${near.because}`);
  }
}
