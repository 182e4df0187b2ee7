/** Deltas that take keywords away from globals, from instructions and from the module. */
import { FALSE, TRUE } from '../../core/ir/constants';
import {
  clearFlags,
  setDetails,
  setGlobalOperand,
  setGlobalProperties,
  setOperand,
} from '../../core/ir/edit';
import { Flag, INBOUNDS, OPTIONAL_FLAGS } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import { GlobalOperand, type GlobalProperties, type GlobalValue } from '../../core/ir/globals';
import { intrinsicOf } from '../../core/ir/instruction';
import { isMemoryIntrinsic } from '../../core/ir/memory-operations';
import { DEFAULT_LAYOUT } from '../../core/target/data-layout';
import { editDelta, instructionDelta, instructionsOf, type Edit } from './delta';

const setting = (global: GlobalValue, changes: Partial<GlobalProperties>): Edit => {
  return () => setGlobalProperties(global, changes);
};

export const globalValues = editDelta(
  'global-values',
  'Drop linkage, visibility and the like from globals',
  (module) => module.globals.flatMap((global) => [...linkingEdits(global)]),
);

function* linkingEdits(global: GlobalValue): Iterable<Edit> {
  const { properties: has, hasLocalLinkage } = global;
  const impliesLocal = hasLocalLinkage || (has.visibility !== '' && has.linkage !== 'extern_weak');
  const unimplied = impliesLocal ? { dsoLocal: false } : {};
  const isJumpTable = global.kind === 'function' && global.attributes.fn.has('jumptable');
  const needsThreads = global.users.some(
    (user) => intrinsicOf(user) === 'llvm.threadlocal.address',
  );
  // An available_externally alias and what it stands for must agree.
  const isInAlias = global.kind === 'alias' || global.users.some(({ kind }) => kind === 'alias');
  const keepsLinkage =
    has.linkage === 'appending' || (has.linkage === 'available_externally' && isInAlias);

  if (has.dsoLocal && !impliesLocal) yield setting(global, { dsoLocal: false });
  if (has.visibility) yield setting(global, { visibility: '', ...unimplied });
  if (has.unnamedAddress && !isJumpTable) yield setting(global, { unnamedAddress: '' });
  if (has.dllStorage) yield setting(global, { dllStorage: '' });
  if (has.threadLocal && !needsThreads) yield setting(global, { threadLocal: '' });
  if (has.linkage !== 'external' && !keepsLinkage) {
    yield setting(global, { linkage: 'external', ...unimplied });
  }
  if (has.sanitizers.length > 0) yield setting(global, { sanitizers: [] });
  if (has.externallyInitialized) yield setting(global, { externallyInitialized: false });
  if (has.codeModel) yield setting(global, { codeModel: '' });
}

export const globalObjects = editDelta(
  'global-objects',
  'Drop sections, alignments and comdats from globals',
  function* (module) {
    for (const global of [...module.functions, ...module.variables]) {
      const { section, partition, align, comdat } = global.properties;
      if (section) yield setting(global, { section: '' });
      if (partition) yield setting(global, { partition: '' });
      if (align) yield setting(global, { align: 0 });
      if (comdat) yield setting(global, { comdat: undefined });
    }
  },
);

export const functionData = editDelta(
  'function-data',
  'Drop personality, prefix and prologue from functions',
  function* (module) {
    for (const fn of module.functions) {
      for (const key of ['personality', 'prefix', 'prologue'] as const) {
        if (!fn[key] || (key === 'personality' && handlesExceptions(fn))) continue;
        yield () => setGlobalOperand(fn, GlobalOperand[key], undefined);
      }
    }
  },
);

function handlesExceptions(fn: IRFunction): boolean {
  return fn.blocks.some((block) => block.isPad || block.terminator.opcode === 'resume');
}

export const moduleData = editDelta(
  'module-data',
  "Drop the module's name, source file name and assembly",
  function* (module) {
    if (module.identifier) yield () => void (module.identifier = '');
    if (module.sourceFileName) yield () => void (module.sourceFileName = '');
    if (module.assembly.length > 0) yield () => void (module.assembly = []);
  },
);

export const target = editDelta(
  'target',
  'Drop the triple and the data layout',
  function* (module) {
    if (module.triple) yield () => void (module.triple = '');
    const { layout } = module;
    // These are written out only where they differ from the layout's, or have to agree with it.
    const hasOwnSpaces = layout.programSpace + layout.globalSpace + layout.allocaSpace > 0;
    const needsWidths = instructionsOf(module).some(({ opcode }) => opcode === 'ptrtoaddr');
    if (layout !== DEFAULT_LAYOUT && !hasOwnSpaces && !needsWidths) {
      yield () => void (module.layout = DEFAULT_LAYOUT);
    }
  },
);

export const volatile = instructionDelta('volatile', 'Drop volatile', function* (inst) {
  if (inst.has(Flag.volatile)) yield () => clearFlags(inst, Flag.volatile);
  if (isMemoryIntrinsic(inst) && inst.operand(3) === TRUE) {
    yield () => setOperand(inst, 3, FALSE);
  }
});

export const atomicOrdering = instructionDelta(
  'atomic-ordering',
  'Make atomic accesses plain, or as weak as they can be',
  function* (inst) {
    if ((inst.opcode === 'load' || inst.opcode === 'store') && inst.details.ordering) {
      yield () => setDetails(inst, { ordering: undefined, syncScope: '' });
    }
    if (inst.opcode !== 'atomicrmw' && inst.opcode !== 'cmpxchg') return;
    if (inst.details.ordering !== 'monotonic') {
      yield () => setDetails(inst, { ordering: 'monotonic' });
    }
    if (inst.opcode === 'cmpxchg' && inst.details.failureOrdering !== 'monotonic') {
      yield () => setDetails(inst, { failureOrdering: 'monotonic' });
    }
  },
);

export const syncScopes = instructionDelta('syncscopes', 'Drop syncscope', function* (inst) {
  if (inst.details.syncScope) yield () => setDetails(inst, { syncScope: '' });
});

const DROPPABLE_FLAGS = Object.values(Flag).filter((flag) => flag & OPTIONAL_FLAGS);

export const instructionFlags = instructionDelta(
  'instruction-flags',
  'Drop nsw, inbounds, fast-math flags and the like',
  (inst) =>
    DROPPABLE_FLAGS.filter((flag) => inst.has(flag)).map((flag) => {
      // There is no `inbounds` without `nusw`.
      return () => clearFlags(inst, flag === Flag.nusw ? INBOUNDS : flag);
    }),
);
