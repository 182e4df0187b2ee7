/** Deltas that drop attributes, target features and operand bundles. */
import {
  AttributeList,
  stringAttribute,
  type Attribute,
  type AttributeSet,
} from '../../core/ir/attributes';
import { bundlesOf } from '../../core/ir/bundles';
import { CALLING_CONVENTIONS } from '../../core/ir/calling-conventions';
import { setDetails, setFunctionAttributes, setGlobalProperties } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { isCallLike, type CallLike, isMustTail } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Module } from '../../core/ir/module';
import { groupedBy } from '../../core/support/lists';
import { defineDelta } from '../language';
import { callsOf, isDeoptimization, isInTailCall } from './calls';
import { INTERRUPT_HANDLER } from './constraints';
import { editDelta, instructionsOf, withoutPlaces, type Edit } from './delta';
import { rebuildCall } from '../../core/transform/inline/bundles';

/** The verifier compares these with what the code does, so they cannot go alone. */
const BINDING = ['elementtype', 'strictfp'];

/** These can go from a function only while no call relies on them, and never from a call. */
const SHARED_WITH_CALLS = ['immarg', 'swifterror', 'preallocated'];

/** Both sides of a `musttail` call must agree on these. */
const PASSING = [
  'sret',
  'byval',
  'byref',
  'inreg',
  'alignstack',
  'swiftself',
  'swiftasync',
  'align',
  'inalloca',
];

/** Calling conventions that prescribe how arguments are passed. */
const STRICT_CONVENTIONS = ['amdgpu_cs_chain', 'amdgpu_cs_chain_preserve'].map((name) =>
  CALLING_CONVENTIONS.get(name),
);

/** The second cannot stay without the first. */
const NEEDED_BY = new Map([
  ['noinline', 'optnone'],
  ['"sign-return-address', '"sign-return-address-key'],
]);

interface Holder {
  get(): AttributeList;
  set(attributes: AttributeList): void;
}

export const attributes = editDelta('attributes', 'Drop attributes', function* (module) {
  for (const variable of module.variables) {
    for (const { name } of variable.properties.variableAttributes.all) {
      yield () => {
        const variableAttributes = variable.properties.variableAttributes.without(name);
        setGlobalProperties(variable, { variableAttributes });
      };
    }
  }
  const always = usesConvergenceTokens(module) ? [...BINDING, 'convergent'] : BINDING;
  for (const fn of module.functions) {
    // The attributes of a known intrinsic come back whenever it is read.
    if (!fn.intrinsic) yield* functionEdits(fn, always);
    for (const call of fn.instructions) if (isCallLike(call)) yield* callEdits(call, always);
  }
});

function usesConvergenceTokens(module: Module): boolean {
  return [...module.functions].some((fn) => {
    return fn.hasUses && fn.name.startsWith('llvm.experimental.convergence.');
  });
}

function functionEdits(fn: IRFunction, always: readonly string[]): Iterable<Edit> {
  const isStrict = STRICT_CONVENTIONS.includes(fn.properties.callingConvention) || isInTailCall(fn);
  const kept = [...always, ...(isStrict ? PASSING : [])];
  kept.push(...SHARED_WITH_CALLS.filter((name) => isStrict || isReliedOn(fn, name)));
  // A call may be speculatable only if its callee is.
  const calls = fn.users.filter(isCallLike);
  if (calls.some(({ details }) => details.attributes.fn.has('speculatable'))) {
    kept.push('speculatable');
  }
  const holder: Holder = { get: () => fn.attributes, set: (to) => setFunctionAttributes(fn, to) };
  const isHandler = fn.properties.callingConvention === INTERRUPT_HANDLER;
  const isFrame = (name: string, place: number): boolean =>
    isHandler && name === 'byval' && place === FIRST_PARAMETER;
  return dropping(holder, (name, place) => kept.includes(name) || isFrame(name, place));
}

function isReliedOn(fn: IRFunction, name: string): boolean {
  return fn.args.some((parameter) => {
    if (!parameter.attributes.has(name)) return false;
    const isSaid = ({ details }: CallLike): boolean =>
      details.attributes.parameter(parameter.index).has(name);
    const calls = callsOf(fn);
    if (name === 'immarg') return calls.some(isSaid);
    return !calls.every(isSaid) || parameter.users.some(isCallLike);
  });
}

function callEdits(call: CallLike, always: readonly string[]): Iterable<Edit> {
  const isStrict = isMustTail(call) || call.callee.name.startsWith('llvm.amdgcn.cs.chain');
  const kept = [...always, ...SHARED_WITH_CALLS, ...(isStrict ? PASSING : [])];
  if (call.callee.name.includes('.element.unordered.atomic')) kept.push('align');
  const set = (to: AttributeList): void => setDetails(call, { attributes: to });
  return dropping({ get: () => call.details.attributes, set }, (name) => kept.includes(name));
}

/** The sets of attributes are numbered: the function's, the result's, then each parameter's. */
const FIRST_PARAMETER = 2;

function* dropping(
  holder: Holder,
  isKept: (name: string, place: number) => boolean,
): Iterable<Edit> {
  const setsOf = ({ fn, result, parameters }: AttributeList): AttributeSet[] => {
    return [fn, result, ...parameters];
  };
  for (const [place, { all }] of setsOf(holder.get()).entries()) {
    for (const { name } of inOrderOfNeed(all)) {
      if (isKept(name, place)) continue;
      yield () => {
        const sets = setsOf(holder.get());
        const fewer = sets[place].without(name, NEEDED_BY.get(name) ?? name);
        const [fn, result, ...parameters] = sets.with(place, fewer);
        holder.set(new AttributeList(fn, result, parameters));
      };
    }
  }
}

/** What others need comes first, since the search tries the last targets first. */
function inOrderOfNeed(all: readonly Attribute[]): Attribute[] {
  return all.toSorted((a, b) => Number(NEEDED_BY.has(b.name)) - Number(NEEDED_BY.has(a.name)));
}

const FEATURES = 'target-features';

export const targetFeatures = defineDelta({
  name: 'target-features-attr',
  summary: 'Shorten the lists in "target-features"',
  find: (module: Module) =>
    [...module.functions].flatMap((fn) => featuresOf(fn).map((_, index) => ({ fn, index }))),
  change(chosen) {
    for (const [fn, targets] of groupedBy(chosen, (target) => target.fn)) {
      const kept = withoutPlaces(featuresOf(fn), targets);
      const attribute = stringAttribute(FEATURES, kept.join());
      const own = fn.attributes.fn;
      const set = kept.length > 0 ? own.with(attribute) : own.without(attribute.name);
      setFunctionAttributes(fn, fn.attributes.withFunction(set));
    }
  },
});

function featuresOf(fn: IRFunction): string[] {
  return fn.attributes.fn.string(FEATURES)?.split(',') ?? [];
}

export const operandBundles = defineDelta({
  name: 'operand-bundles',
  summary: 'Drop operand bundles from calls',
  find: (module: Module) =>
    instructionsOf(module)
      .filter(isCallLike)
      .flatMap((call) => call.details.bundles.map(({ tag }, index) => ({ call, tag, index })))
      .filter(({ call, tag }) => !needsBundle(call, tag)),
  change(chosen) {
    for (const [call, targets] of groupedBy(chosen, (target) => target.call)) {
      rebuildCall(call, { bundles: withoutPlaces(bundlesOf(call), targets) });
    }
  },
});

function needsBundle(call: CallLike, tag: string): boolean {
  if (tag === 'convergencectrl' || tag === 'preallocated') return true;
  if (tag === 'deopt') {
    return isDeoptimization(call) || call.intrinsic === 'llvm.experimental.guard';
  }
  // It tells which pad an exception of the invoke leaves.
  if (tag === 'funclet' && call.opcode === 'invoke') return true;
  return (tag === 'gc-live' || tag === 'funclet') && isReserved(call.callee);
}
