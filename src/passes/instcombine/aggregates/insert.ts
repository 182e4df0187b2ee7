/**
 * Chains of `insertvalue`. One that puts the members of an aggregate together again gives that
 * aggregate, as happens to the exception of a `landingpad` on its way to `resume`.
 *
 *   %a = extractvalue { ptr, i32 } %e, 0      %x = insertvalue { ptr, i32 } poison, ptr %a, 0
 *   %b = extractvalue { ptr, i32 } %e, 1      %y = insertvalue { ptr, i32 } %x, i32 %b, 1     =>  %e
 */
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { poison } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import { is, type Instruction } from '../../../core/ir/instruction';
import { memberCount, type Type } from '../../../core/ir/types';
import { hasMoreUsesThan } from '../../../core/ir/use';
import { isConstant, isInstruction, type User, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { leadsOnlyForward } from '../shared/into-phi';
import { valueOnEdge } from '../../../core/transform/phis';

const MAX_LINKS_FOLLOWED = 10;

export const OVERWRITTEN_MEMBER = combine(['insertvalue'], (inst, cx) => {
  const place = inst.details.positions.join();
  let link: Instruction = inst;
  for (let count = 0; count < MAX_LINKS_FOLLOWED && link.hasOneUse; count++) {
    const next: User | undefined = link.firstUse?.user;
    if (!is(next, 'insertvalue') || next.operand(0) !== link) return false;
    if (next.details.positions.join() === place) {
      return cx.replace(inst, why`${next} overwrites what ${inst} puts in`, () => inst.operand(0));
    }
    link = next;
  }
  return false;
});

/** The members of an aggregate, if a chain of `insertvalue` gives them all. */
export function insertedMembers(aggregate: Value): Value[] | undefined {
  const count = memberCount(aggregate.type);
  const members = new Map<number, Value>();
  let link = aggregate;
  for (let steps = 0; steps < 2 * count && members.size < count; steps++) {
    if (!is(link, 'insertvalue') || link.details.positions.length > 1) return undefined;
    const [index] = link.details.positions;
    if (!members.has(index)) members.set(index, link.operand(1));
    link = link.operand(0);
  }
  if (members.size < count) return undefined;
  return [...members].sort(([a], [b]) => a - b).map(([, member]) => member);
}

/** The aggregate that the members were taken from. `mixed` if they are from it in part, or misplaced. */
function sourceOf(members: readonly Value[], type: Type): Value | 'mixed' | undefined {
  let source: Value | undefined;
  for (const [index, member] of members.entries()) {
    if (!is(member, 'extractvalue')) return undefined;
    const own = member.operand(0);
    if (own.type !== type || member.details.positions.join() !== `${index}`) return 'mixed';
    if (own !== (source ??= own)) return 'mixed';
  }
  return source;
}

const MAX_MEMBERS = 2;
const MAX_PREDECESSORS = 64;

/** Where the members are phis, each predecessor may have a whole aggregate to give. */
function reassembleOnEdges(
  inst: Instruction,
  members: readonly Instruction[],
  cx: Combiner,
): boolean {
  const [{ block }] = members;
  if (
    members.some((member) => member.block !== block) ||
    hasMoreUsesThan(block, MAX_PREDECESSORS)
  ) {
    return false;
  }
  const { predecessors } = block;
  const edges = [...new Set(predecessors)].map((from) => {
    const parts = members.map((member) => valueOnEdge(member, from, block));
    const isEarlier = parts.every((part) => !isInstruction(part) || part.block !== block);
    const source = isEarlier ? sourceOf(parts, inst.type) : 'mixed';
    const canBuild =
      inst.block === block && isEarlier && leadsOnlyForward(from) && !parts.every(isConstant);
    return { from, parts, source: source === 'mixed' ? undefined : source, canBuild };
  });
  if (
    !edges.some(({ source }) => source) ||
    !edges.every(({ source, canBuild }) => source ?? canBuild)
  ) {
    return false;
  }
  return cx.replace(
    inst,
    why`${inst} puts together what was whole on the way into ${block}`,
    () => {
      const wholes = new Map<BasicBlock, Value>();
      for (const { from, parts, source } of edges) {
        const builder = new Builder(from.terminator);
        const add = (whole: Value, part: Value, index: number): Value =>
          builder.insertValue(whole, part, [index]);
        wholes.set(from, source ?? parts.reduce(add, poison(inst.type)));
      }
      const incoming = predecessors.map((from) => ({
        value: present(wholes.get(from), 'an entry'),
        block: from,
      }));
      return new Builder(block.firstNonPhi).add(
        createPhi(inst.type, incoming),
        `${inst.name}.merged`,
      );
    },
  );
}

export const REASSEMBLY = combine(['insertvalue'], (inst, cx) => {
  const members = memberCount(inst.type) <= MAX_MEMBERS ? insertedMembers(inst) : undefined;
  if (!members?.every(isInstruction)) return false;
  const source = sourceOf(members, inst.type);
  if (!source) return reassembleOnEdges(inst, members, cx);
  return (
    source !== 'mixed' && cx.replace(inst, why`${inst} puts ${source} together again`, () => source)
  );
});
