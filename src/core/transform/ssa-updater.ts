/**
 * Mends SSA form when one value has come to have several definitions. Tell it what the value is at
 * the end of some blocks; ask what it is anywhere else, and it adds the phis that the answer needs.
 *
 * A question looks only at the blocks between it and the nearest definitions. Among those, a block
 * needs a phi if one of its predecessors sees another definition than its dominator does.
 */
import { DominanceTree } from '../analysis/dominance';
import { depthFirstSearch } from '../analysis/graph-order';
import { simplifyInstruction } from '../analysis/simplify';
import { comesBefore, type BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { addIncoming, erase, setDebugLocation, setUse } from '../ir/edit';
import { is, type Phi } from '../ir/instruction';
import type { Type } from '../ir/types';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { spendFuel } from '../support/fuel';
import { invariant, present } from '../support/invariant';
import { addPhi } from './phis';

/** The block where a use happens: for a phi, that is the end of the incoming block. */
export function blockOfUse({ user, index }: Use): BasicBlock {
  invariant(user.kind === 'instruction', 'a local value is used by an instruction');
  return user.opcode === 'phi' ? user.incomingBlocks[index] : user.block;
}

/** In the order of the block's phis, so that a new phi lists its entries as they do. */
function sourcesOf(block: BasicBlock): readonly BasicBlock[] {
  return is(block.first, 'phi') ? block.first.incomingBlocks : block.predecessors;
}

const FEW = 16;

/** Of a large switch, it is quicker to ask the blocks whether it leads to them. */
function successorsAmong(source: BasicBlock, blocks: ReadonlySet<BasicBlock>): BasicBlock[] {
  const { terminator } = source;
  if (terminator.operandCount < FEW * blocks.size) {
    return source.successors.filter((block) => blocks.has(block));
  }
  const edges = [...blocks].flatMap((block) =>
    block.uses.filter(({ user }) => user === terminator),
  );
  return edges.sort((a, b) => a.index - b.index).map(({ value }) => value as BasicBlock);
}

/** From the top down. In a long row of phis, it is quicker to look among the users of a value. */
function phisThatMayTake(values: readonly (Value | undefined)[], block: BasicBlock): Phi[] {
  let inst = block.first;
  for (let count = 0; count < FEW && is(inst, 'phi'); count++) inst = inst.next;
  const value = is(inst, 'phi') && values.find((known) => known?.kind === 'instruction');
  if (!value) return block.phis;
  const phis = value.users.filter((user) => is(user, 'phi')).filter((phi) => phi.parent === block);
  return [...new Set(phis)].sort((a, b) => (comesBefore(a, b) ? -1 : 1));
}

/** For each block, the block whose definition or phi reaches its end. */
type Origins = ReadonlyMap<BasicBlock, BasicBlock>;

export class SSAUpdater {
  readonly insertedPhis: Phi[] = [];
  private readonly atEnd = new Map<BasicBlock, Value>();

  /** New phis get this type and name. */
  constructor(
    private readonly type: Type,
    private readonly name: string,
  ) {}

  define(block: BasicBlock, value: Value): void {
    this.atEnd.set(block, value);
  }

  /** The value at the end of the block, if it was given or has been worked out. */
  knownAtEnd(block: BasicBlock): Value | undefined {
    return this.atEnd.get(block);
  }

  valueAtEnd(block: BasicBlock): Value {
    if (!this.atEnd.has(block)) this.solve(block);
    return present(this.atEnd.get(block), 'the value at the end of a block');
  }

  /** The value above the block's own definition, if it has one. */
  valueAtStart(block: BasicBlock): Value {
    if (!this.atEnd.has(block)) return this.valueAtEnd(block);
    const entries = sourcesOf(block).map((from) => ({ block: from, value: this.valueAtEnd(from) }));
    if (entries.length === 0) return poison(this.type);
    if (entries.every(({ value }) => value === entries[0].value)) return entries[0].value;
    const values = entries.map(({ value }) => value);
    const existing = phisThatMayTake(values, block).find((phi) =>
      entries.every((entry) => phi.valueFrom(entry.block) === entry.value),
    );
    if (existing) return existing;

    const phi = addPhi(block, this.type, [], this.name);
    for (const entry of entries) addIncoming(phi, entry.value, entry.block);
    const simpler = simplifyInstruction(phi);
    if (simpler) {
      erase(phi);
      return simpler;
    }
    setDebugLocation(phi, block.firstNonPhi.debugLocation);
    this.insertedPhis.push(phi);
    return phi;
  }

  /** The use must not be below a definition in its own block. */
  rewriteUse(use: Use): void {
    const block = blockOfUse(use);
    setUse(use, is(use.user, 'phi') ? this.valueAtEnd(block) : this.valueAtStart(block));
  }

  private solve(target: BasicBlock): void {
    const { open, origins } = this.findOrigins(target);
    const valueFrom = (block: BasicBlock): Value =>
      present(this.atEnd.get(origins.get(block) ?? block), 'a reaching definition');
    const added: Phi[] = [];
    for (const block of open.toReversed()) {
      if (origins.get(block) !== block || this.atEnd.has(block)) continue;
      const values = new Set(sourcesOf(block).map((b) => this.atEnd.get(origins.get(b) ?? b)));
      const [only] = values;
      if (only && values.size === 1) this.define(block, only);
      else if (!phisThatMayTake([...values], block).some((phi) => this.adopt(phi, origins))) {
        const phi = addPhi(block, this.type, [], this.name);
        this.define(block, phi);
        added.push(phi);
      }
    }
    for (const phi of added.toReversed()) {
      const sources = is(phi.next, 'phi') ? phi.next.incomingBlocks : phi.block.predecessors;
      for (const source of sources) addIncoming(phi, valueFrom(source), source);
      this.insertedPhis.push(phi);
    }
    for (const block of open) this.define(block, valueFrom(block));
  }

  /** `open` are the blocks on the way to `target` whose value is unknown, in reverse postorder. */
  private findOrigins(target: BasicBlock): { open: BasicBlock[]; origins: Origins } {
    const region = new Set([target]);
    for (const block of region) {
      spendFuel();
      if (this.atEnd.has(block)) continue;
      if (!block.hasPredecessors) this.define(block, poison(this.type));
      for (const source of sourcesOf(block)) region.add(source);
    }
    const unknown = new Set([...region].filter((block) => !this.atEnd.has(block)));
    const isOpen = (block: BasicBlock): boolean => unknown.has(block);
    // `null` stands for a root above all the definitions.
    const successors = (block: BasicBlock | null): BasicBlock[] =>
      block ? successorsAmong(block, unknown) : [...region].filter((other) => !isOpen(other));
    const search = depthFirstSearch<BasicBlock | null>(null, successors);
    // No definition reaches a cycle of dead blocks.
    for (const block of region) {
      if (search.numbers.has(block)) continue;
      this.define(block, poison(this.type));
      unknown.delete(block);
    }
    const tree = new DominanceTree<BasicBlock | null>({
      root: null,
      successors,
      predecessors: (block) => (block && isOpen(block) ? sourcesOf(block) : [null]),
    });

    const open = search.postorder.toReversed().flatMap((b) => (b && isOpen(b) ? [b] : []));
    const origins = new Map<BasicBlock, BasicBlock>();
    for (const block of region) if (!isOpen(block)) origins.set(block, block);
    for (let changed = true; changed;) {
      changed = false;
      for (const block of open) {
        const dominator = tree.parent(block);
        const inherited = dominator ? origins.get(dominator) : undefined;
        // A definition that lies between the dominator and a predecessor competes with this one.
        const competes = (source: BasicBlock): boolean => {
          const origin = origins.get(source);
          return !!origin && origin !== block && tree.depth(origin) >= tree.depth(block);
        };
        const isJoin = origins.get(block) === block || sourcesOf(block).some(competes);
        const origin = isJoin || !inherited ? block : inherited;
        changed ||= origins.get(block) !== origin;
        origins.set(block, origin);
      }
    }
    return { open, origins };
  }

  /** Takes an existing phi, and those that it depends on, if they are just what would be built. */
  private adopt(first: Phi, origins: Origins): boolean {
    if (first.type !== this.type) return false;
    const assumed = new Map([[first.block, first]]);
    for (const phi of assumed.values()) {
      for (const { value, block } of phi.incoming) {
        const origin = origins.get(block) ?? block;
        const expected = this.atEnd.get(origin) ?? assumed.get(origin);
        if (!expected && is(value, 'phi') && value.block === origin) assumed.set(origin, value);
        else if (expected !== value) return false;
      }
    }
    for (const [block, phi] of assumed) this.define(block, phi);
    return true;
  }
}
