/** Calls of intrinsics: their signatures, and the rules that each has of its own. */
import type { IRFunction } from '../../ir/function';
import type { CallLike } from '../../ir/instruction';
import { matchIntrinsic } from '../../ir/intrinsics';
import { typeText } from '../../syntax/print/types';
import type { Complaint, Report } from '../report';
import { ARITHMETIC_RULES, constrainedRule } from './arithmetic';
import { COLLECTOR_RULES } from './collectors';
import { MEMORY_RULES } from './memory';
import type { Rule } from './rule';
import { RUNTIME_RULES } from './runtime';
import { VECTOR_RULES } from './vectors';

const RULES = new Map<string, Rule>(
  [ARITHMETIC_RULES, COLLECTOR_RULES, MEMORY_RULES, RUNTIME_RULES, VECTOR_RULES]
    .flatMap((rows) => Object.entries(rows))
    .flatMap(([names, rule]) => names.split(' ').map((name) => [`llvm.${name}`, rule])),
);

const MAY_BE_INVOKED =
  /^llvm\.(donothing|seh\..*|coro\.(resume|destroy|await\..*)|.*\.(patchpoint.*|statepoint))$/;

/** `fn` has a name that starts with `llvm.`. Of a target's own intrinsics irlab knows no more. */
export function intrinsicComplaint(call: CallLike, fn: IRFunction, report: Report): Complaint {
  const { intrinsic, functionType } = fn;
  if (functionType !== call.details.functionType) {
    return `${report.label(fn)} must be called with its own type, ${typeText(functionType)}`;
  }
  if (!intrinsic) return undefined;
  const { name } = intrinsic;
  if (!fitsSignature(fn)) return `${name} has no form with the type ${typeText(functionType)}`;
  if (call.opcode === 'invoke' && !MAY_BE_INVOKED.test(name)) {
    return `${name} cannot be invoked: use call`;
  }
  const rule = name.startsWith('llvm.experimental.constrained.')
    ? constrainedRule
    : RULES.get(name);
  const complaint = rule?.(call, call.args, report);
  return complaint && `${name} ${complaint}`;
}

const wellDeclared = new WeakSet<IRFunction>();

function fitsSignature(fn: IRFunction): boolean {
  if (wellDeclared.has(fn)) return true;
  if (!fn.intrinsic || !matchIntrinsic(fn.intrinsic, fn.functionType)) return false;
  wellDeclared.add(fn);
  return true;
}
