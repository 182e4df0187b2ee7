/** The graphs of a machine function, before and after the legalizer or one of its steps. */
import { frontiersOf } from '../core/analysis/dataflow/phi-placement';
import type { SourceText } from '../core/support/diagnostic';
import type { Line } from '../diff/listing';
import { idBase, machineSection } from '../diff/machine-listing';
import { isMachineGraph, type MachineGraphKind } from '../link/graph-fields';
import { dominatorsOf, predecessorsIn } from '../mir/control-flow';
import { isTerminator, type MachineBlock, type MachineFunction } from '../mir/function';
import type { Instruction } from '../mir/instruction';
import { positionsIn, withDominatorEdges } from './control-flow';
import type { Draft, DraftNode } from './draft';
import type { GraphEdge, Graphs, LineRange } from './protocol';
import { compareDrafts, type GraphChoice } from './sides';

export interface MachineVersions {
  readonly source: SourceText;
  /** As they were read. */
  readonly functions: readonly MachineFunction[];
  /** The function at this place of `functions`, before and after. */
  pairAt(index: number): readonly MachineFunction[];
  /** The place of the function to draw if none is asked for. */
  firstChanged(): number;
}

/** One version of a function, with the lines of its body. */
class Listing {
  readonly lines: readonly Line[];
  private readonly byOwner = new Map<number, Line>();
  private readonly base: number;

  constructor(
    readonly fn: MachineFunction,
    index: number,
  ) {
    this.base = idBase(index);
    const all = machineSection(fn, index, { simplify: true }).lines;
    const blocks = fn.blocks.values();
    this.lines = all
      .filter(({ ownerId, isLabel }) => ownerId !== 0 || isLabel)
      .map((line) => {
        const block = line.isLabel ? blocks.next().value : undefined;
        return {
          ...line,
          text: line.text.slice(2),
          ownerId: block ? this.idOf(block) : line.ownerId,
        };
      });
    for (const line of this.lines) this.byOwner.set(line.ownerId, line);
  }

  idOf({ id }: MachineBlock | Instruction): number {
    return this.base + id;
  }

  linesOf(...owners: readonly (MachineBlock | Instruction)[]): Line[] {
    return owners.flatMap((owner) => this.byOwner.get(this.idOf(owner)) ?? []);
  }
}

const nameOf = ({ number }: MachineBlock): string => `%bb.${number}`;

/** The branch that may or may not be taken says when an edge is. */
function conditionOf(fn: MachineFunction, from: MachineBlock, to: MachineBlock): string {
  const branch = from.instructions.find(
    (inst) => isTerminator(inst, fn.target) && inst.blocks.length > 0,
  );
  if (!branch || from.successors.length < 2) return '';
  const isTaken = branch.blocks.includes(to);
  if (branch.opcode === 'G_BRCOND') return String(isTaken);
  return isTaken ? branch.opcode : '';
}

function controlFlowGraph(listing: Listing): Draft {
  const { fn } = listing;
  const positionOf = positionsIn(fn.blocks);
  const tree = dominatorsOf(fn);
  const nodes = fn.blocks.map((block): DraftNode => {
    const lines = [block, ...block.instructions].flatMap((owner) => listing.linesOf(owner));
    const isFaint = !tree.isReachable(block);
    const [name, remark] = [nameOf(block), isFaint ? 'unreachable' : undefined];
    return { id: listing.idOf(block), name, title: name, lines, isFaint, remark };
  });
  const edges = fn.blocks.flatMap((block, from) =>
    block.successors.map(({ block: next }): GraphEdge => {
      return { from, to: positionOf(next), label: conditionOf(fn, block, next), kind: 'plain' };
    }),
  );
  return { nodes, edges, groups: [], listing: listing.lines };
}

function frontierGraph(listing: Listing): Draft {
  const graph = controlFlowGraph(listing);
  const { fn } = listing;
  const positionOf = positionsIn(fn.blocks);
  const tree = dominatorsOf(fn);
  const frontiers = frontiersOf(fn.blocks, tree, predecessorsIn(fn));
  const nodes = fn.blocks.map((block, at) => {
    const parent = tree.parent(block);
    const frontier = [...(frontiers.get(block) ?? [])].map(positionOf);
    return { ...graph.nodes[at], parent: parent && positionOf(parent), frontier };
  });
  return { ...graph, nodes };
}

function defUseGraph(listing: Listing): Draft {
  const { fn } = listing;
  const instructions = fn.instructions.filter(({ opcode, results, sources }) => {
    return !opcode.startsWith('DBG_') && results.length + sources.length > 0;
  });
  const positionOf = positionsIn(instructions);
  const blocks = [...new Set(instructions.flatMap(({ block }) => block ?? []))];
  const groupOf = positionsIn(blocks);
  const nodes = instructions.map((inst): DraftNode => {
    const node = {
      id: listing.idOf(inst),
      lines: listing.linesOf(inst),
      group: inst.block && groupOf(inst.block),
    };
    const names = inst.results.map(({ name }) => `%${name}`);
    const operation = inst.intrinsic?.replace('llvm.', '') ?? inst.opcode;
    if (names.length === 0) return { ...node, title: operation };
    return { ...node, name: names[0], title: names.join(', '), remark: operation };
  });
  const edges = instructions.flatMap((user, to) => {
    const used = new Set(user.sources.flatMap(({ definition }) => definition ?? []));
    return Array.from(used, (inst): GraphEdge => ({ from: positionOf(inst), to, kind: 'plain' }));
  });
  const groups = blocks.map((block) => ({ label: nameOf(block) }));
  return { nodes, edges, groups, listing: listing.lines };
}

const DRAFTS: Readonly<Record<MachineGraphKind, (listing: Listing) => Draft>> = {
  cfg: controlFlowGraph,
  dominators: (listing) => withDominatorEdges(frontierGraph(listing)),
  frontier: frontierGraph,
  'def-use': defUseGraph,
};

function rangeOf(blocks: readonly MachineBlock[], source: SourceText): LineRange | undefined {
  const [first, last] = [blocks.at(0), blocks.at(-1)];
  if (!first || !last) return undefined;
  return {
    first: source.lineOf(first.sourceOffset),
    last: source.lineOf((last.last ?? last).sourceOffset),
  };
}

/** A new instruction has the line of the one that it was made for. */
function sourceLines(
  read: MachineFunction,
  listings: readonly Listing[],
  source: SourceText,
): Map<number, LineRange> {
  const ranges = new Map<number, LineRange>();
  for (const listing of listings) {
    for (const inst of listing.fn.instructions) {
      const line = source.lineOf(inst.sourceOffset);
      ranges.set(listing.idOf(inst), { first: line, last: line });
    }
  }
  for (const block of read.blocks) {
    const range = rangeOf([block], source);
    if (range) ranges.set(listings[0].idOf(block), range);
  }
  return ranges;
}

function chosenGraphs(versions: MachineVersions, choice: GraphChoice): Omit<Graphs, 'functions'> {
  const { functions, source } = versions;
  const { kind } = choice;
  const wanted = functions.findIndex(({ name }) => name === choice.function);
  const index = wanted < 0 ? versions.firstChanged() : wanted;
  const read = functions.at(index);
  const subject = read?.name ?? '';
  if (!read || read.blocks.length === 0) {
    return { subject, hasChanges: false, problem: 'This function has no body to draw.' };
  }
  if (!isMachineGraph(kind)) {
    return {
      subject,
      hasChanges: false,
      problem: 'This graph is only of LLVM IR. Choose another for Machine IR.',
    };
  }
  const listings = versions.pairAt(index).map((fn) => new Listing(fn, index));
  const [old, now] = listings.map(DRAFTS[kind]);
  return { subject, ...compareDrafts(old, now, choice, sourceLines(read, listings, source)) };
}

export function machineGraphsOf(versions: MachineVersions, choice: GraphChoice): Graphs {
  const functions = versions.functions.map(({ name, blocks }) => ({
    name,
    source: rangeOf(blocks, versions.source),
  }));
  return { ...chosenGraphs(versions, choice), functions };
}
