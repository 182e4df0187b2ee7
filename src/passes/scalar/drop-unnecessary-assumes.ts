/**
 * Deletes assumptions about values that nothing else uses. Once inlining is over no new use will
 * come, and the assumption would only keep the value alive.
 *
 *   %n = load i32, ptr %p
 *   %ok = icmp sgt i32 %n, 0
 *   call void @llvm.assume(i1 %ok)
 *   ret void                          =>     ret void
 */
import { underlyingObject } from '../../core/analysis/alias/objects';
import { Builder } from '../../core/ir/builder';
import { bundlesOf, type BundleValues } from '../../core/ir/bundles';
import { integerValue } from '../../core/ir/constants';
import { erase, setAttachments } from '../../core/ir/edit';
import { mayHaveSideEffects } from '../../core/ir/effects';
import { Flag } from '../../core/ir/flags';
import {
  intrinsicOf,
  is,
  isBinary,
  isCompare,
  type CallLike,
  type Compare,
} from '../../core/ir/instruction';
import { isEqualityPredicate } from '../../core/ir/predicates';
import { isConstant, isGlobal, isInstruction, type Value } from '../../core/ir/values';
import { complementedValue } from '../../core/pattern/match';
import { callWith } from '../../core/transform/calls';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { eraseUnused } from '../shared/erase-unused';

interface Options {
  readonly dropsDereferenceable: boolean;
}

export const dropUnnecessaryAssumes = definePass<Options>({
  name: 'drop-unnecessary-assumes',
  summary: 'Delete assumptions about values that nothing else uses',
  whenIdle: 'every assumption speaks of a value that other code uses',
  options: {
    dropsDereferenceable: {
      default: false,
      parameter: 'drop-deref',
      printed: 'never',
      summary: 'Also drop every "dereferenceable" bundle',
    },
  },
  run(fn, cx) {
    for (const inst of fn.instructions) {
      if (!inst.parent || !is(inst, 'call') || inst.intrinsic !== 'llvm.assume') continue;
      if (inst.details.bundles.length > 0) dropBundles(inst, cx);
      else dropCondition(inst, cx);
    }
  },
});

function dropCondition(call: CallLike, cx: PassContext<Options>): void {
  const condition = call.operand(0);
  // Devirtualization at link time reads these.
  if (intrinsicOf(condition) === 'llvm.type.test') return;
  const useful = subjectsOf(condition).find((subject) => !servesOnlyAssumptions(subject));
  if (useful)
    return cx.missed(
      why`The assumption of ${condition} stays: it tells of ${useful}, which other code uses`,
    );
  cx.rewrite(why`Removed the assumption of ${condition}: no other code uses what it tells of`, () =>
    erase(call),
  );
  eraseUnused([condition].filter(isInstruction), cx);
}

function dropBundles(call: CallLike, cx: PassContext<Options>): void {
  const isNeeded = ({ tag, values }: BundleValues): boolean => {
    if (tag === 'ignore' || (tag === 'dereferenceable' && cx.options.dropsDereferenceable))
      return false;
    // One without operands speaks of the function.
    if (values.length === 0) return true;
    const subjects = tag === 'separate_storage' ? values.map(underlyingObject) : [values[0]];
    return !subjects.every(servesOnlyAssumptions);
  };
  const all = bundlesOf(call);
  const bundles = all.filter(isNeeded);
  if (bundles.length === all.length) return;
  const { operands } = call;
  const tags = all.filter((bundle) => !bundles.includes(bundle)).map(({ tag }) => `"${tag}"`);
  cx.rewrite(why`Dropped ${tags.join(', ')} from ${call}: no later pass can use that`, () => {
    if (bundles.length > 0)
      setAttachments(new Builder(call).add(callWith(call, { bundles })), call.attachments);
    erase(call);
  });
  eraseUnused(operands.filter(isInstruction), cx);
}

/** The values of which analyses can learn something from the condition. */
function subjectsOf(condition: Value): Value[] {
  const subjects = [condition, complementedValue(condition) ?? condition];
  if (isCompare(condition)) subjects.push(...condition.operands, ...seenThrough(condition));
  if (is(condition, 'call') && condition.intrinsic === 'llvm.is.fpclass')
    subjects.push(condition.operand(0));
  return subjects.flatMap((value) =>
    is(value, 'ptrtoint') || is(value, 'trunc') ? [value, value.value] : value,
  );
}

/** What a comparison tells of through one more operation, as `(x & 7) == 0` does of `x`. */
function seenThrough({ opcode, left, right, details }: Compare): Value[] {
  if (left.kind !== 'instruction') return [];
  if (opcode === 'fcmp') {
    const inner = is(left, 'fneg') ? left.value : left;
    return is(inner, 'call') && inner.intrinsic === 'llvm.fabs'
      ? [inner, inner.operand(0)]
      : [inner];
  }
  if (integerValue(right) === undefined) return [];
  if (is(left, 'bitcast') || intrinsicOf(left) === 'llvm.ctpop') return [left.operand(0)];
  if (!isBinary(left)) return [];
  const isEquality = isEqualityPredicate(details.predicate);
  const byConstant = isEquality ? ['shl', 'lshr', 'ashr'] : ['add', 'or'];
  if (byConstant.includes(left.opcode) && isConstant(left.right)) return [left.left];
  if (left.opcode === 'sub' && isEquality) return left.operands;
  if (details.predicate.startsWith('s')) return [];
  if (left.opcode === 'and' || left.opcode === 'or') return left.operands;
  if (isEquality || !left.has(Flag.nuw)) return [];
  if (left.opcode === 'sub') return [left.left];
  return left.opcode === 'add' ? left.operands : [];
}

/** A value from which more than this many are computed is taken to be used. */
const MAX_USERS = 32;

/** LLVM calls such a value ephemeral. A global may be used by any other function. */
function servesOnlyAssumptions(value: Value): boolean {
  if (isConstant(value)) return !isGlobal(value);
  const reached = new Set<Value>([value]);
  for (const each of reached) {
    for (let use = each.firstUse; use; use = use.next) {
      const { user } = use;
      if (intrinsicOf(user) === 'llvm.assume') continue;
      if (!isInstruction(user) || user.isTerminator || mayHaveSideEffects(user)) return false;
      if (reached.add(user).size > MAX_USERS + 1) return false;
    }
  }
  return true;
}
