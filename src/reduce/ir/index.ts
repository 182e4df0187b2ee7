/** LLVM IR as something to reduce: the table of its deltas, and how it is read and written. */
import { AttributeList } from '../../core/ir/attributes';
import { cloneModule } from '../../core/ir/clone';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { printModule } from '../../core/syntax/print-module';
import { verifyModule } from '../../core/verify';
import { loadModule } from '../../core/verify/load';
import { pairs, type Language } from '../language';
import type { DeltaSettings } from '../protocol';
import { attributes, operandBundles, targetFeatures } from './attributes';
import {
  basicBlocks,
  conditionalsFalse,
  conditionalsTrue,
  invokes,
  loops,
  switchCases,
  unreachableBlocks,
} from './blocks';
import { debugInfo, debugNodes, debugRecords } from './debug-info';
import type { IRDelta } from './delta';
import {
  aliases,
  functionBodies,
  functions,
  globalInitializers,
  globalVariables,
  specialGlobals,
} from './globals';
import { ifuncs } from './ifuncs';
import { inlineCalls } from './inline';
import { instructions, simplifyInstructions, sinkDefinitions, unusedTokens } from './instructions';
import { distinctNodes, metadata, namedMetadata } from './metadata';
import { tidyNames } from './names';
import { opcodes } from './opcodes';
import { operandsNaN, operandsOne, operandsPoison, operandsSkip, operandsZero } from './operands';
import { irPasses, simplifyBlocks } from './passes';
import {
  atomicOrdering,
  functionData,
  globalObjects,
  globalValues,
  instructionFlags,
  moduleData,
  syncScopes,
  target,
  volatile,
} from './properties';
import { argumentsToReturn, instructionsToReturn, voidResults } from './returns';
import { argumentsDelta, invokedArguments, operandsToArguments } from './signatures';
import { twinInstructions, twinOperands } from './twins';
import { aggregateMemory, splitAggregates } from './types/aggregates';
import { narrowIntegers } from './types/integers';
import { shortenVectors } from './types/vectors';

/** What these change, llvm-reduce never does, so a script that was written for it may rely on that. */
export const RESHAPING_DELTAS: readonly IRDelta[] = [
  target,
  voidResults,
  splitAggregates,
  aggregateMemory,
  shortenVectors,
  narrowIntegers,
];

/**
 * First come llvm-reduce's, in its order: roughly, what removes the most comes first. But variables
 * go earlier, since every candidate until then has to copy and print them. irlab's own follow.
 */
export function irDeltas(settings: DeltaSettings = {}): IRDelta[] {
  return [
    debugInfo,
    functions,
    functionBodies,
    specialGlobals,
    aliases,
    ifuncs,
    globalInitializers,
    globalVariables,
    conditionalsTrue,
    conditionalsFalse,
    invokes,
    unreachableBlocks,
    basicBlocks,
    simplifyBlocks,
    functionData,
    globalValues,
    globalObjects,
    debugNodes,
    debugRecords,
    distinctNodes,
    metadata,
    namedMetadata(settings.anyNamedMetadata ?? false),
    argumentsDelta,
    instructions,
    simplifyInstructions,
    irPasses(settings.irPasses),
    operandsZero,
    operandsOne,
    operandsNaN,
    operandsPoison,
    operandsToArguments,
    operandsSkip,
    operandBundles,
    attributes,
    targetFeatures,
    moduleData,
    opcodes,
    argumentsToReturn,
    instructionsToReturn,
    volatile,
    atomicOrdering,
    syncScopes,
    instructionFlags,
    inlineCalls(settings.inlineThreshold),
    sinkDefinitions,
    invokedArguments,
    unusedTokens,
    switchCases,
    loops,
    twinInstructions,
    twinOperands,
    ...RESHAPING_DELTAS,
    pairs(),
  ];
}

export function irLanguage(settings?: DeltaSettings, print = printModule): Language<Module> {
  return {
    deltas: [...irDeltas(settings), tidyNames],
    read,
    clone: cloneModule,
    problemWith: (module) => verifyModule(module)[0]?.message,
    print,
  };
}

/** A module is usually named after its file. These have none, and must not get a name back. */
function read(text: string): ReturnType<Language<Module>['read']> {
  const { module, diagnostics } = loadModule(new SourceText(text), '');
  if (!module || diagnostics.length > 0) return { problem: diagnostics[0].message };
  module.identifier = /^; ModuleID = '(.*)'/.exec(text)?.[1] ?? '';
  return { subject: module };
}

/**
 * Prints without what reading has added, so that the LLVM which wrote `source` can read the
 * candidates: the attributes of intrinsics, and the newer spelling of `nocapture`.
 */
export function printerForOlderLlvm(source: string): (module: Module) => string {
  const saysNoCapture = /\bnocapture\b/.test(source) && !source.includes('captures(');
  return (module) => {
    const intrinsics = [...module.functions].filter((fn) => fn.intrinsic);
    const added = intrinsics.map((fn) => fn.attributes);
    for (const fn of intrinsics) setFunctionAttributes(fn, AttributeList.EMPTY);
    const text = printModule(module);
    intrinsics.forEach((fn, index) => setFunctionAttributes(fn, added[index]));
    if (!saysNoCapture) return text;
    return text.replace(/"[^"]*"|captures\(none\)/g, (word) =>
      word[0] === '"' ? word : 'nocapture',
    );
  };
}
