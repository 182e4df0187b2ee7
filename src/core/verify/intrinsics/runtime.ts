/** Intrinsics that deal with frames, coroutines and leaving compiled code. */
import { basePointer } from '../../ir/base-pointer';
import { callingConventionName } from '../../ir/calling-conventions';
import { intrinsicOf, is, isCallLike, type CallLike } from '../../ir/instruction';
import { isStaticAlloca } from '../../ir/memory-operations';
import { isAggregate } from '../../ir/types';
import { firstComplaint, unless, type Complaint } from '../report';
import { numberOf, type Rule, type RuleRows } from './rule';
import { findBundle } from '../../ir/bundles';

const SETUP = 'llvm.call.preallocated.setup';

const needsState = (call: CallLike): Complaint =>
  unless(findBundle(call, 'deopt') !== undefined, 'needs a "deopt" bundle');

const needsSetup: Rule = (_, [token]) =>
  unless(intrinsicOf(token) === SETUP, `needs the token of ${SETUP}`);

const setupRule: Rule = (setup, [size]) => {
  const count = numberOf(size);
  let calls = 0;
  return firstComplaint(setup.users, (user) => {
    if (!isCallLike(user)) return 'gives a token that only calls may use';
    if (user.intrinsic === 'llvm.call.preallocated.teardown') return undefined;
    if (user.intrinsic === 'llvm.call.preallocated.arg') {
      return unless(numberOf(user.operand(1)) < count, 'is asked for an argument that it lacks');
    }
    if (++calls > 1) return 'can serve only one call';
    if (findBundle(user, 'preallocated')?.[0] !== setup) {
      return 'gives a token that must be passed in a "preallocated" bundle';
    }
    const marked = user.details.attributes.parameters.filter((set) => set.has('preallocated'));
    const fits = marked.length === count && count > 0;
    return unless(fits, 'must be given the number of preallocated arguments of its call');
  });
};

export const RUNTIME_RULES: RuleRows = {
  va_start: ({ fn }) => unless(fn.functionType.variadic, "is only for a function with '...'"),
  localescape: (call, args) => {
    if (!call.block.isEntry) return 'must be in the entry block';
    const fits = args.every((slot) => slot.kind === 'zero' || isStaticAlloca(basePointer(slot)));
    return unless(fits, 'only takes allocas of a fixed size from the entry block');
  },
  localrecover: (_, [pointer]) => {
    const fn = basePointer(pointer);
    return unless(fn.kind === 'function' && !fn.isDeclaration, 'needs a function defined here');
  },
  'eh.exceptioncode eh.exceptionpointer': (_, [pad]) =>
    unless(is(pad, 'catchpad'), 'needs a catchpad'),
  'experimental.guard': needsState,
  'experimental.deoptimize': (call) => {
    const isReturned = is(call.next, 'ret') && (call.next.returnValue ?? call) === call;
    const fits = isReturned && call.type === call.fn.functionType.result;
    return needsState(call) ?? unless(fits, 'must be followed at once by a ret of its result');
  },
  'experimental.patchpoint': ({ type, details }) =>
    unless(
      callingConventionName(details.callingConvention) !== 'anyregcc' || !isAggregate(type),
      'cannot give a struct or an array with anyregcc',
    ),
  'call.preallocated.setup': setupRule,
  'call.preallocated.teardown': needsSetup,
  'call.preallocated.arg': (call, args, report) =>
    needsSetup(call, args, report) ??
    unless(call.details.attributes.fn.has('preallocated'), 'needs preallocated(...) on the call'),
  'callbr.landingpad': (call, [source]) => {
    const { block } = call;
    if (!is(source, 'callbr')) return 'needs the result of a callbr';
    const fits = block.uniquePredecessor === source.block && source.successors.includes(block, 1);
    if (!fits) return 'must be in a block that is only reached by a jump from that callbr';
    return unless(block.first === call, 'must be first in its block');
  },
  'coro.id': (_, args) => {
    const info = basePointer(args[3]);
    if (info.kind === 'zero') return undefined;
    const isTable = info.kind === 'variable' && info.properties.isConstant;
    const fits = isTable && info.definitiveInitializer?.kind === 'aggregate';
    return unless(fits, 'must end in null, or in a constant global that is a struct or an array');
  },
};
