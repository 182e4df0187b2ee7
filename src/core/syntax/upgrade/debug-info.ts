/** Turns calls of `llvm.dbg.*` into debug records, and drops debug info that cannot be trusted. */
import { isNullValue } from '../../ir/constants';
import {
  withDeref,
  debugExpression,
  isValidExpression,
  operationsOf,
} from '../../ir/debug-expression';
import { DebugRecord, type DebugRecordContents, type DebugRecordKind } from '../../ir/debug-record';
import { addDebugRecords, erase, eraseGlobal, setSourceOffset } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { is, type CallLike, type Instruction } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { stripDebugInfo } from '../../ir/strip-debug-info';
import { VOID } from '../../ir/types';
import type { Value } from '../../ir/values';

const DEBUG_INFO_VERSION = 3n;

const RECORD_KINDS: ReadonlyMap<string, DebugRecordKind> = new Map([
  ['llvm.dbg.value', 'value'],
  ['llvm.dbg.addr', 'value'],
  ['llvm.dbg.declare', 'declare'],
  ['llvm.dbg.assign', 'assign'],
  ['llvm.dbg.label', 'label'],
]);

export function isDebugIntrinsicName(name: string): boolean {
  return RECORD_KINDS.has(name);
}

export interface DebugInfoWarning {
  readonly message: string;
  readonly sourceOffset: number;
}

/** Warns if it had to drop the module's debug info. */
export function upgradeDebugInfo(module: Module): DebugInfoWarning | undefined {
  const sourceOffset = module.namedMetadata.get('llvm.dbg.cu')?.[0]?.sourceOffset ?? 0;
  const malformed = replaceDebugCalls(module);
  const flags = module.namedMetadata.get('llvm.module.flags');
  const version = flags?.find((flag) => flag.stringAt(1) === 'Debug Info Version')?.integerAt(2);
  if (version !== DEBUG_INFO_VERSION) {
    const cure = `add the module flag !{i32 2, !"Debug Info Version", i32 ${DEBUG_INFO_VERSION}}`;
    const message = `ignoring debug info with an invalid version (${version ?? 0}): ${cure}`;
    const hadSome = stripDebugInfo(module) || malformed;
    return hadSome ? { message, sourceOffset } : undefined;
  }
  if (!malformed) return undefined;
  stripDebugInfo(module);
  const message = 'ignoring invalid debug info: this call lacks its !dbg location or a node';
  return { message, sourceOffset: malformed.sourceOffset };
}

/** Gives the first call that no record can be made of. */
function replaceDebugCalls(module: Module): Instruction | undefined {
  const declarations = new Set<Value>();
  for (const fn of module.functions) if (RECORD_KINDS.has(fn.name)) declarations.add(fn);
  if (declarations.size === 0) return undefined;

  let malformed: Instruction | undefined;
  // Records wait here for the next instruction that stays, so that none is moved twice.
  let waiting: DebugRecord[] = [];
  for (const inst of module.definitions.flatMap((fn) => fn.instructions)) {
    if (is(inst, 'call') && inst.type === VOID && declarations.has(inst.callee)) {
      const records = recordsOfCall(inst);
      if (records) waiting.push(...records);
      else malformed ??= inst;
      erase(inst);
    } else {
      addDebugRecords(inst, waiting);
      waiting = [];
    }
  }
  for (const fn of declarations) if (!fn.hasUses) eraseGlobal(fn as IRFunction);
  return malformed;
}

function nodeOf(argument: Value | undefined): MDNode | undefined {
  const metadata = argument?.kind === 'metadata' ? argument.metadata : undefined;
  return metadata?.kind === 'node' ? metadata : undefined;
}

function valueOrNodeOf(argument: Value | undefined): Value | MDNode | undefined {
  const metadata = argument?.kind === 'metadata' ? argument.metadata : undefined;
  return metadata?.kind === 'value' ? metadata.value : nodeOf(argument);
}

/** One record; none if no record can say what the call does; `undefined` if it is malformed. */
function recordsOfCall(call: CallLike): DebugRecord[] | undefined {
  const kind = RECORD_KINDS.get(call.callee.name);
  const { args } = call;
  // llvm.dbg.value once had an offset as its second argument.
  if (kind === 'value' && args.length === 4) {
    const [offset] = args.splice(1, 1);
    if (!isNullValue(offset)) return [];
  }
  const contents = kind && contentsOfCall(call, kind, args);
  if (!contents) return undefined;
  const record = new DebugRecord(kind, contents);
  setSourceOffset(record, call.sourceOffset);
  return [record];
}

function contentsOfCall(
  call: CallLike,
  kind: DebugRecordKind,
  args: readonly Value[],
): DebugRecordContents | undefined {
  const { debugLocation } = call;
  const [first, variable, written, id, , addressExpression] = args.map(nodeOf);
  if (!debugLocation) return undefined;
  if (kind === 'label') return first && { variable: first, debugLocation };

  const location =
    first?.tag === 'DIArgList'
      ? first.operands.flatMap((_, index) => first.valueAt(index) ?? [])
      : valueOrNodeOf(args[0]);
  if (!location || !variable || !written) return undefined;
  const isAddress = call.callee.name === 'llvm.dbg.addr' && isValidExpression(written);
  const expression = isAddress ? dereferenced(call.fn.module, written) : written;
  if (kind !== 'assign') return { location, variable, expression, debugLocation };

  const address = valueOrNodeOf(args[4]);
  if (!id || !address || !addressExpression) return undefined;
  const assignment = { id, address, addressExpression };
  return { location, variable, expression, debugLocation, assignment };
}

function dereferenced(module: Module, expression: MDNode): MDNode {
  return debugExpression(module, withDeref(operationsOf(expression)));
}
