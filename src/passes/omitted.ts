/**
 * The passes of LLVM's presets that irlab does not have. Each keeps its place as a step that is not
 * run, and knows what it could have changed, so that a result never passes for LLVM's when it may
 * not be.
 */
import { loopsOf } from '../core/analysis/loops';
import type { IRFunction } from '../core/ir/function';
import { isBinary, is, type Instruction } from '../core/ir/instruction';
import type { Module } from '../core/ir/module';
import { moduleFlag } from '../core/ir/module-flags';
import type { Pass, UnitKind } from './pass';

export interface Omission {
  /** Whether LLVM's pass could change this function. For a larger unit it is asked of each. */
  readonly mayMatter: (fn: IRFunction) => boolean;
  /** Whether people name it for its own sake. If they do, irlab refuses, and does not skip it. */
  readonly isMajor: boolean;
  /** Why a module cannot go through the pipeline without it, if that is so. */
  readonly objection?: (module: Module) => string | undefined;
}

type Test = Omission['mayMatter'];

const never: Test = () => false;
const anyInstruction =
  (test: (inst: Instruction) => unknown): Test =>
  (fn) =>
    fn.instructions.some(test);
const hasFlag =
  (name: string): Test =>
  (fn) =>
    moduleFlag(fn.module, name) !== undefined;
const hasAttribute =
  (start: string): Test =>
  (fn) =>
    fn.attributes.fn.all.some(({ name }) => name.replace('"', '').startsWith(start));

/** Without a target there are no vector registers to use. */
const hasTarget: Test = (fn) => fn.module.triple !== '';
const hasLoop: Test = (fn) => loopsOf(fn).roots.length > 0;
const hasVectors = anyInstruction(({ type }) => type.kind === 'vector');
const hasProfile: Test = (fn) => fn.metadata('prof') !== undefined;
const isForGpu: Test = (fn) => /^(amdgcn|nvptx|spirv)/.test(fn.module.triple);

const asksForDistribution: Test = (fn) =>
  loopsOf(fn)
    .innermostFirst()
    .some((loop) => loop.property('llvm.loop.distribute.enable'));

const hasLoopThatLoadsAndStores: Test = (fn) =>
  loopsOf(fn)
    .innermostFirst()
    .some(({ children, blocks }) => {
      const opcodes =
        children.length > 0
          ? []
          : [...blocks].flatMap((block) => block.instructions.map(({ opcode }) => opcode));
      return opcodes.includes('load') && opcodes.includes('store');
    });

/** Two stores or like operations in one block may become one on a vector. */
const hasTwinOperations: Test = (fn) =>
  fn.blocks.some((block) => {
    const kinds = block.instructions.flatMap((inst) => {
      if (is(inst, 'store')) return `store ${inst.value.type.id}`;
      const isLaneWork =
        isBinary(inst) ||
        ['phi', 'icmp', 'fcmp', 'insertelement', 'insertvalue'].includes(inst.opcode);
      return isLaneWork ? `${inst.opcode} ${inst.type.id}` : [];
    });
    return new Set(kinds).size < kinds.length;
  });

function objectionToCoroutines(module: Module): string | undefined {
  const used = [...module.functions].find((fn) => fn.name.startsWith('llvm.coro.') && fn.hasUses);
  return (
    used &&
    `this module has coroutines (it calls @${used.name}), and irlab lacks the passes that lower them`
  );
}

function omitted(
  name: string,
  unit: UnitKind,
  className: string,
  mayMatter: Test,
  kind?: 'major' | 'required',
): Pass {
  const objection = /^coro-(early|cond)/.test(name) ? objectionToCoroutines : undefined;
  return {
    name,
    unit,
    className,
    isRequired: kind === 'required',
    summary: '',
    whenIdle: 'irlab does not have it',
    omission: { mayMatter, isMajor: kind === 'major', objection },
    run: () => undefined,
  };
}

// prettier-ignore
export const OMITTED_PASSES: readonly Pass[] = [
  omitted('loop-vectorize', 'function', 'LoopVectorizePass', (fn) => hasTarget(fn) && hasLoop(fn), 'major'),
  omitted('slp-vectorizer', 'function', 'SLPVectorizerPass', (fn) => hasTarget(fn) && hasTwinOperations(fn), 'major'),
  omitted('vector-combine', 'function', 'VectorCombinePass', hasVectors, 'major'),
  omitted('loop-distribute', 'function', 'LoopDistributePass', asksForDistribution, 'major'),
  omitted('loop-load-elim', 'function', 'LoopLoadEliminationPass', hasLoopThatLoadsAndStores, 'major'),
  omitted('chr', 'function', 'ControlHeightReductionPass', hasProfile, 'major'),
  omitted('speculative-execution', 'function', 'SpeculativeExecutionPass', isForGpu, 'major'),
  omitted('move-auto-init', 'function', 'MoveAutoInitPass', anyInstruction((inst) => inst.metadata('annotation')), 'major'),
  omitted('openmp-opt', 'module', 'OpenMPOptPass', hasFlag('openmp'), 'major'),
  omitted('openmp-opt-cgscc', 'scc', 'OpenMPOptCGSCCPass', hasFlag('openmp'), 'major'),

  omitted('coro-cond', 'module', 'CoroConditionalWrapper', never, 'required'),
  omitted('coro-early', 'module', 'CoroEarlyPass', never, 'required'),
  omitted('coro-elide', 'function', 'CoroElidePass', never, 'required'),
  omitted('coro-split', 'scc', 'CoroSplitPass', never, 'required'),
  omitted('coro-annotation-elide', 'scc', 'CoroAnnotationElidePass', never),
  omitted('coro-cleanup', 'module', 'CoroCleanupPass', never, 'required'),

  omitted('memprof-remove-attributes', 'module', 'MemProfRemoveInfo', anyInstruction((inst) => inst.metadata('memprof') ?? inst.metadata('callsite'))),
  omitted('annotation2metadata', 'module', 'Annotation2MetadataPass', never),
  omitted('forceattrs', 'module', 'ForceFunctionAttrsPass', never),
  omitted('ee-instrument', 'function', 'EntryExitInstrumenterPass', hasAttribute('instrument-function-'), 'required'),
  omitted('inject-tli-mappings', 'function', 'InjectTLIMappings', never),
  omitted('transform-warning', 'function', 'WarnMissedTransformationsPass', never),
  omitted('alloc-token', 'module', 'AllocTokenPass', hasAttribute('sanitize_alloc_token'), 'required'),
  omitted('cg-profile', 'module', 'CGProfilePass', hasProfile),
  omitted('annotation-remarks', 'function', 'AnnotationRemarksPass', never, 'required'),
];
