/** Operand bundles: the `[ "tag"(...) ]` after a call. */
import { bundlesOf } from '../ir/bundles';
import { callHas } from '../ir/effects';
import { intrinsicOf, type CallLike, type Instruction } from '../ir/instruction';
import { I32, I64, VOID } from '../ir/types';
import type { Value } from '../ir/values';
import { firstComplaint, unless, type Complaint } from './report';

type Rule = (values: readonly Value[], call: CallLike) => Complaint;

const anything: Rule = () => undefined;

function one(what: string, fits: (value: Value) => boolean): Rule {
  return (values) => unless(values.length === 1 && fits(values[0]), `must hold ${what}`);
}

const isConstant32 = (value: Value): boolean => value.kind === 'int' && value.type === I32;

export function isFunclet(value: Value): value is Instruction {
  return value.kind === 'instruction' && value.info.form === 'funclet';
}

function isSetupToken(token: Value): boolean {
  return intrinsicOf(token) === 'llvm.call.preallocated.setup';
}

function isControl(token: Value): boolean {
  return intrinsicOf(token)?.startsWith('llvm.experimental.convergence.') ?? false;
}

function signatureComplaint(values: readonly Value[], call: CallLike): Complaint {
  if (call.calledFunction) return 'is only for indirect calls';
  const fits = values.length === 2 && isConstant32(values[0]) && values[1].type === I64;
  return unless(fits, 'must hold a constant i32 key and an i64 discriminator');
}

const ATTACHED_CALL = /^(llvm\.objc\.|objc_)(retain|claim|unsafeClaim)AutoreleasedReturnValue$/;

function attachedCallComplaint(values: readonly Value[], call: CallLike): Complaint {
  if (call.type.kind !== 'pointer' && !(call.type === VOID && callHas(call, 'noreturn'))) {
    return 'is only for a call that returns a pointer, or never returns';
  }
  const [fn] = values;
  const fits = values.length === 1 && fn.kind === 'function' && ATTACHED_CALL.test(fn.name);
  return unless(fits, 'must hold one of the functions that claim an autoreleased result');
}

/** The tags that LLVM knows. A call may have each of them once. */
const RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ['deopt', anything],
  ['gc-transition', anything],
  ['gc-live', anything],
  ['cfguardtarget', one('one value', () => true)],
  ['kcfi', one('one constant i32', isConstant32)],
  ['funclet', one('one catchpad or cleanuppad', isFunclet)],
  ['preallocated', one('the token of one llvm.call.preallocated.setup', isSetupToken)],
  ['convergencectrl', one('the token of one llvm.experimental.convergence intrinsic', isControl)],
  ['ptrauth', signatureComplaint],
  ['clang.arc.attachedcall', attachedCallComplaint],
]);

export function bundlesComplaint(call: CallLike): Complaint {
  if (call.details.bundles.length === 0) return undefined;
  const seen = new Set<string>();
  return firstComplaint(bundlesOf(call), ({ tag, values }) => {
    const rule = RULES.get(tag);
    if (!rule) return undefined;
    if (seen.has(tag)) return `a call can have only one "${tag}" bundle`;
    seen.add(tag);
    const complaint = rule(values, call);
    return complaint && `a "${tag}" bundle ${complaint}`;
  });
}
