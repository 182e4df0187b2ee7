import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AliasAnalysis, locationOf } from '../../../src/core/analysis/alias';
import { DominatorTree } from '../../../src/core/analysis/dominators';
import { Frontiers } from '../../../src/core/analysis/frontiers';
import { LIVE_ON_ENTRY, memorySSA } from '../../../src/core/analysis/memory-ssa';
import type { MemoryVersion } from '../../../src/core/analysis/memory-ssa';
import { clobberOf, clobberOfLocation } from '../../../src/core/analysis/memory-ssa/walker';
import type { BasicBlock } from '../../../src/core/ir/block';
import { constantInt } from '../../../src/core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../src/core/ir/create';
import { addGlobal, erase, insert, move } from '../../../src/core/ir/edit';
import { setFlags, setFunctionAttributes } from '../../../src/core/ir/edit';
import { mayWriteMemory } from '../../../src/core/ir/effects';
import { Flag } from '../../../src/core/ir/flags';
import type { IRFunction } from '../../../src/core/ir/function';
import { GlobalVariable } from '../../../src/core/ir/globals';
import type { Instruction, Load } from '../../../src/core/ir/instruction';
import { I8 } from '../../../src/core/ir/types';
import { moduleOf } from '../../support/modules';
import { editEdges, edits, functionOf, graphs } from '../../support/random-cfg';

const nameOf = (version: MemoryVersion) => (version.kind === 'liveOnEntry' ? 0 : version.id);
const accessesOf = (fn: IRFunction) => fn.instructions.filter((inst) => !inst.isTerminator);

/** Adds, erases, moves or changes a load or a store, or edits an edge. */
function edit(fn: IRFunction, kind: number, numbers: number[]) {
  const [, a, b, n] = numbers;
  const { instructions, module } = fn;
  if (module.variables.size === 0) {
    for (const name of 'gh') addGlobal(module, new GlobalVariable(name, I8));
  }
  const pointer = [...module.variables][n % 2];
  const place = instructions[a % instructions.length];
  const access = accessesOf(fn).at(b % (accessesOf(fn).length || 1));
  if (kind === 0) editEdges(fn, numbers, new Set([fn.entry]));
  else if (kind === 1) insert(createLoad(I8, pointer, plainAccess(1)), place);
  else if (kind === 2 || !access) {
    insert(createStore(constantInt(I8, 0), pointer, plainAccess(1)), place);
  } else if (kind === 3) erase(access);
  else if (kind === 4) move(access, place);
  else setFlags(access, access.flags ^ Flag.volatile);
}

const steps = fc.array(fc.tuple(fc.constantFrom(0, 1, 1, 2, 2, 3, 4, 5), edits, fc.boolean()), {
  minLength: 20,
  maxLength: 30,
});

/** The textbook's construction: phis at the iterated frontier, then names down the tree. */
function built(fn: IRFunction) {
  const tree = new DominatorTree(fn).snapshot;
  const defining = tree.preorder().filter((block) => block.instructions.some(mayWriteMemory));
  const phis = new Frontiers(tree, (block) => block.successors).iterated(defining);
  const ends = new Map<BasicBlock | undefined, MemoryVersion>();
  const links: [user: MemoryVersion, used: MemoryVersion][] = [];
  for (const block of tree.preorder()) {
    let version = phis.has(block) ? block : (ends.get(tree.parent(block)) ?? LIVE_ON_ENTRY);
    for (const inst of block.instructions.slice(0, -1)) {
      links.push([inst, version]);
      if (mayWriteMemory(inst)) version = inst;
    }
    ends.set(block, version);
    for (const next of block.successors) if (phis.has(next)) links.push([next, version]);
  }
  return { phis, links };
}

test('MemorySSA that is held during edits is that of a new build, in both directions', () => {
  const property = fc.property(graphs, steps, (graph, changes) => {
    const fn = functionOf(graph, 1);
    const memory = memorySSA(fn);
    for (const [kind, numbers, isAsked] of changes) {
      edit(fn, kind, numbers);
      if (!isAsked) continue;
      const { phis, links } = built(fn);
      const above = links.flatMap(([user]) =>
        user.kind === 'instruction' ? nameOf(memory.definingAccess(user)) : [],
      );
      expect(above).toEqual(links.filter(([a]) => a.kind !== 'block').map(([, b]) => nameOf(b)));
      expect(fn.blocks.map((b) => memory.hasPhi(b))).toEqual(fn.blocks.map((b) => phis.has(b)));
      const versions = [LIVE_ON_ENTRY, ...phis, ...fn.instructions.filter(mayWriteMemory)];
      const usersOf = (version: MemoryVersion) =>
        links.filter(([, used]) => used === version).map(([user]) => nameOf(user));
      expect(versions.map((each) => new Set(memory.usersOf(each).map(nameOf)))).toEqual(
        versions.map((each) => new Set(usersOf(each))),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

/** The stores to the load's pointer from which a path leads to it without passing `stop`. */
function storesReaching(load: Load, stop: MemoryVersion) {
  const tree = new DominatorTree(load.fn);
  const before = (inst: Instruction) => {
    if (inst.previous) return [inst.previous];
    const sources = inst.block === stop ? [] : inst.block.predecessors;
    return sources.filter((block) => tree.isReachable(block)).map((block) => block.terminator);
  };
  const passed = new Set(before(load));
  for (const inst of passed) if (inst !== stop) for (const each of before(inst)) passed.add(each);
  return [...passed].filter((inst) => inst !== stop && isStoreTo(inst, load));
}

const isStoreTo = (inst: Instruction | undefined, { pointer }: Load) =>
  inst?.opcode === 'store' && inst.pointer === pointer;

test('no write lies between a load and its clobber, and the clobber has a cause', () => {
  const kinds = new Set<string>();
  const property = fc.property(graphs, steps, (graph, changes) => {
    const fn = functionOf(graph, 1);
    for (const [kind, numbers] of changes) if (kind !== 5) edit(fn, kind, numbers);
    const memory = memorySSA(fn);
    for (const load of fn.instructions.filter((inst) => inst.opcode === 'load')) {
      if (!new DominatorTree(fn).isReachable(load.block)) continue;
      const { version, writer } = clobberOf(load);
      kinds.add(version.kind);
      expect(memory.dominates(version, load)).toBe(true);
      expect(storesReaching(load, version).map(nameOf)).toEqual([]);
      expect(isStoreTo(writer, load)).toBe(version !== LIVE_ON_ENTRY);
      const start = memory.definingAccess(load);
      const byLocation = clobberOfLocation(start, locationOf(load), new AliasAnalysis(fn));
      expect(nameOf(byLocation.version)).toBe(nameOf(version));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(kinds.size).toBe(3);
});

test('a call stops being a def when its callee turns out only to read', () => {
  const [fn, callee, reader] = moduleOf(`
    define i8 @f(ptr %p) {
      call void @callee()
      %v = load i8, ptr %p
      ret i8 %v
    }
    declare void @callee()
    declare void @reader() memory(read)`).functions;
  const [call, load] = fn.instructions;
  expect(nameOf(clobberOf(load).version)).toBe(call.id);
  setFunctionAttributes(callee, reader.attributes);
  expect(memorySSA(fn).definingAccess(load)).toBe(LIVE_ON_ENTRY);
  expect(clobberOf(load).version).toBe(LIVE_ON_ENTRY);
});

test('after many edits with no question between them, it starts afresh', () => {
  const fn = functionOf([[]], 1);
  const memory = memorySSA(fn);
  const exit = fn.blocks[1].terminator;
  expect(memory.definingAccess(exit)).toBe(LIVE_ON_ENTRY);
  for (let count = 0; count < 1100; count++) {
    insert(createStore(constantInt(I8, 0), fn.args[2], plainAccess(1)), fn.entry.terminator);
  }
  expect(fn.listeners).toHaveLength(0);
  expect(nameOf(memory.definingAccess(exit))).toBe(fn.entry.terminator.previous?.id);
});

test('the walker knows that a name may mean another address in an earlier iteration', () => {
  const [fn] = moduleOf(`
    @a = global i8 0
    @b = global i8 0
    declare i1 @next() memory(inaccessiblemem: readwrite)
    define void @f() {
    entry:
      br label %loop
    loop:
      %c = call i1 @next()
      %from = select i1 %c, ptr @a, ptr @b
      %to = select i1 %c, ptr @b, ptr @a
      %v = load i8, ptr %from
      store i8 1, ptr %to
      br label %loop
    }`).definitions;
  const [load, store] = fn.instructions.slice(-3);
  expect(clobberOf(load).writer?.id).toBe(store.id);
});
