/** The intrinsics of garbage collectors. */
import { basePointer } from '../../ir/base-pointer';
import { isUndefOrPoison } from '../../ir/constants';
import { intrinsicOf, is, isCallLike, type CallLike } from '../../ir/instruction';
import { scalarType, VOID, type FunctionType } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { unless, type Complaint } from '../report';
import { numberOf, type Rule, type RuleRows } from './rule';
import { findBundle } from '../../ir/bundles';

const needsCollector = ({ fn }: CallLike): Complaint =>
  unless(fn.properties.garbageCollector !== undefined, 'needs a function that has gc "..."');

function asStatepoint(token: Value | undefined): CallLike | undefined {
  return token && isCallLike(token) && token.intrinsic === 'llvm.experimental.gc.statepoint'
    ? token
    : undefined;
}

/** The type of the function that a statepoint calls. */
function wrappedType({ details }: CallLike): FunctionType | undefined {
  const type = details.attributes.parameter(2).get('elementtype')?.type;
  return type?.kind === 'function' ? type : undefined;
}

/** Its arguments are an id, a size, a callee, a count, flags, the callee's arguments, 0 and 0. */
const statepointRule: Rule = (call, args) => {
  const type = wrappedType(call);
  if (!type) return 'needs elementtype with a function type on its callee';
  if (numberOf(args[1]) >= 2 ** 31) return 'cannot reserve a negative number of bytes';
  if (numberOf(args[4]) > 3) return 'has only the flags 1 and 2';
  const count = numberOf(args[3]);
  const { parameters, variadic, result } = type;
  if (variadic && result !== VOID) return 'can only call a variadic function that returns void';
  const countFits = variadic ? count >= parameters.length : count === parameters.length;
  if (!countFits || parameters.some((wanted, at) => args[5 + at]?.type !== wanted)) {
    return 'must be given the arguments that its callee takes';
  }
  const rest = args.slice(5 + count).map(numberOf);
  if (rest.length !== 2 || rest.some((number) => number !== 0)) {
    return "must end in 'i32 0, i32 0': other values go in bundles";
  }
  const isProjected = call.uses.every(({ user, index }) => {
    return index === 0 && /\.gc\.(result|relocate)$/.test(intrinsicOf(user) ?? '');
  });
  return (
    needsCollector(call) ??
    unless(isProjected, 'gives a token that only gc.result and gc.relocate may use')
  );
};

const relocateRule: Rule = ({ type }, [token, base, derived]) => {
  if (scalarType(type).kind !== 'pointer') return 'must give a pointer, or a vector of them';
  if (isUndefOrPoison(token) || token.kind === 'zero') return undefined;
  const source = is(token, 'landingpad') ? token.block.uniquePredecessor?.terminator : token;
  const statepoint = asStatepoint(source);
  if (!statepoint) return 'needs the token of a statepoint, or the landingpad of one';
  const live = findBundle(statepoint, 'gc-live');
  if (!live) return undefined;
  const pointer = live.at(numberOf(derived));
  if (!pointer || !live.at(numberOf(base))) return 'has an index past the "gc-live" bundle';
  const fits =
    scalarType(pointer.type) === scalarType(type) &&
    (pointer.type.kind === 'vector') === (type.kind === 'vector');
  return unless(fits, 'must give the kind of pointer that it relocates');
};

export const COLLECTOR_RULES: RuleRows = {
  'gcread gcwrite': needsCollector,
  gcroot: (call, [pointer, data]) => {
    const slot = basePointer(pointer);
    if (!is(slot, 'alloca') || !isConstant(data)) return 'needs an alloca and a constant';
    const isDescribed = slot.details.elementType.kind === 'pointer' || data.kind !== 'zero';
    return (
      unless(isDescribed, 'needs an alloca of a pointer, or data that is not null') ??
      needsCollector(call)
    );
  },
  'experimental.gc.statepoint': statepointRule,
  'experimental.gc.relocate': relocateRule,
  'experimental.gc.result': (call, [token]) => {
    if (isUndefOrPoison(token)) return needsCollector(call);
    const statepoint = asStatepoint(token);
    if (!statepoint) return 'needs the token of a statepoint';
    return unless(wrappedType(statepoint)?.result === call.type, "must give the callee's result");
  },
  'experimental.gc.get.pointer.base': ({ type }, [pointer]) =>
    unless(type === pointer.type, 'must give the type that it takes'),
};
