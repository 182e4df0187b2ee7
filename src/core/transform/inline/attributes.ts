/** What the attributes of the call and of the callee say must stay true, and should stay known. */
import { underlyingObject } from '../../analysis/alias/objects';
import {
  stringAttribute,
  type Attribute,
  type AttributeList,
  type AttributeSet,
} from '../../ir/attributes';
import { setDetails, setFunctionAttributes } from '../../ir/edit';
import { alwaysContinues, argumentAttribute, callHas, resultAttribute } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type CallLike } from '../../ir/instruction';
import { scalarWidth } from '../../ir/types';
import { isConstant } from '../../ir/values';
import { IntegerRange } from '../../numeric/range';
import type { CopiedBody } from './copy-body';

/** Facts about the value of a parameter, which hold wherever that very value is passed on. */
const ABOUT_VALUE = [
  'dereferenceable',
  'dereferenceable_or_null',
  'nonnull',
  'align',
  'range',
  'nofpclass',
];
/** If these are false of a result, the behaviour is undefined. */
const BINDING = ['dereferenceable', 'dereferenceable_or_null', 'noalias', 'noundef'];
/** If these are false of a result, it is poison. */
const POISONING = ['nonnull', 'align', 'range'];

/** How far above a `ret` its call may be, to get the attributes of the result. */
const WINDOW = 4;

export function passOnAttributes(call: CallLike, { pairs }: CopiedBody): void {
  const siteKind = call.details.tail === 'notail' ? '' : (call.details.tail ?? '');
  for (const [inner, copy] of pairs) {
    if (!isCallLike(inner) || !isCallLike(copy)) continue;
    let { attributes, tail } = copy.details;
    if (inner.callee === copy.callee || !copy.intrinsic) {
      attributes = withParameterFacts(call, inner, copy);
      if (isReturnedAtOnce(inner)) attributes = attributes.withResult(resultFacts(call, inner));
    }
    const isSilenced =
      callHas(call, 'nounwind') && copy.intrinsic !== 'llvm.experimental.deoptimize';
    if (is(copy, 'call') && isSilenced && !callHas(copy, 'nounwind')) {
      attributes = attributes.withFunction(attributes.fn.with({ name: 'nounwind' }));
    }
    // The copy may be handed the caller's allocas, unless the call itself was known not to be.
    const isForwarding = tail === 'musttail' && call.argumentCount > inner.fn.args.length;
    if ((tail === 'tail' && siteKind === '') || (tail === 'musttail' && !isForwarding))
      tail = siteKind;
    setDetails(copy, { attributes, tail });
  }
}

/** Both attributes in one. Of two sizes or alignments, the greater says more. */
function conjunction(old: Attribute, fact: Attribute): Attribute {
  const [a = [], b = []] = [old.numbers, fact.numbers];
  if (old.name === 'nofpclass') return { ...old, numbers: [a[0] | b[0]] };
  if (old.name !== 'range' || !old.type) return b[0] > a[0] ? fact : old;
  const width = scalarWidth(old.type);
  const [first, second] = [a, b].map(([lower, upper]) =>
    IntegerRange.halfOpen(width, lower, upper),
  );
  const both = first.intersect(second);
  return both.isEmpty ? old : { ...old, numbers: [both.lower, both.upper] };
}

function strengthened(set: AttributeSet, facts: readonly (Attribute | undefined)[]): AttributeSet {
  const news = facts.flatMap((fact) => {
    const old = fact && set.get(fact.name);
    return old ? conjunction(old, fact) : (fact ?? []);
  });
  return news.length === 0 ? set : set.with(...news);
}

function withParameterFacts(call: CallLike, inner: CallLike, copy: CallLike): AttributeList {
  let { attributes } = copy.details;
  inner.args.forEach((value, index) => {
    const passed = copy.operand(index);
    if (argumentAttribute(copy, index, 'byval')) return;
    if (isConstant(passed) && passed.kind !== 'expression') return;
    const source = value.type.kind === 'pointer' ? underlyingObject(value) : value;
    if (source.kind !== 'argument') return;
    // What is said of access to the original says nothing of the callee's own copy.
    const access = argumentAttribute(call, source.index, 'byval') ? [] : ['readnone', 'readonly'];
    const names = source === value ? [...ABOUT_VALUE, ...access] : access;
    const facts = names.map((name) => argumentAttribute(call, source.index, name));
    let set = strengthened(attributes.parameter(index), facts);
    if (set === attributes.parameter(index)) return;
    if (set.has('readnone') || (set.has('readonly') && set.has('writeonly'))) {
      set = set.without('readonly', 'writeonly').with({ name: 'readnone' });
    }
    if (set.has('readnone') || set.has('readonly')) set = set.without('writable');
    attributes = attributes.withParameter(index, set);
  });
  return attributes;
}

function isReturnedAtOnce(inner: CallLike): boolean {
  const { terminator } = inner.block;
  if (!is(terminator, 'ret') || terminator.returnValue !== inner) return false;
  let between = 0;
  for (let inst = inner.next; inst && inst !== terminator; inst = inst.next) {
    if (++between >= WINDOW || !alwaysContinues(inst)) return false;
  }
  return true;
}

function resultFacts(call: CallLike, inner: CallLike): AttributeSet {
  // New poison must not reach another use, or a `noundef`, unless it was undefined behaviour
  // anyway.
  const mayPoison =
    resultAttribute(call, 'noundef') ?? (inner.hasOneUse && !resultAttribute(inner, 'noundef'));
  const names = mayPoison ? [...BINDING, ...POISONING] : BINDING;
  const facts = names.map((name) => resultAttribute(call, name));
  return strengthened(inner.details.attributes.result, facts);
}

/** Licences that hold for the caller only if the callee gives them too. */
const NEEDS_BOTH = [
  'less-precise-fpmad',
  'no-infs-fp-math',
  'no-nans-fp-math',
  'no-signed-zeros-fp-math',
];
/** Demands that the caller takes over. */
const NEEDS_EITHER = [
  'noimplicitfloat',
  'null_pointer_is_valid',
  'speculative_load_hardening',
  '"no-jump-tables',
  '"probe-stack',
];
/** From the strongest down. */
const STACK_PROTECTORS = ['sspreq', 'sspstrong', 'ssp'];
const PROBE_SIZE = 'stack-probe-size';
const VECTOR_WIDTH = 'min-legal-vector-width';

export function mergeFunctionAttributes(caller: IRFunction, callee: IRFunction): void {
  const theirs = callee.attributes.fn;
  let ours = caller.attributes.fn;
  for (const key of NEEDS_BOTH) {
    if (ours.string(key) !== 'true' || theirs.string(key) === 'true') continue;
    ours = ours.with(stringAttribute(key, 'false'));
  }
  if (!theirs.has('mustprogress')) ours = ours.without('mustprogress');
  for (const demand of NEEDS_EITHER.flatMap((name) => theirs.get(name) ?? [])) {
    const isMet = ours.has(demand.name) && ours.get(demand.name)?.text !== 'false';
    if (demand.text !== 'false' && !isMet) ours = ours.with(demand);
  }
  const probeSize = theirs.string(PROBE_SIZE);
  if (probeSize !== undefined && Number(probeSize) < Number(ours.string(PROBE_SIZE) ?? Infinity)) {
    ours = ours.with(stringAttribute(PROBE_SIZE, probeSize));
  }
  if (STACK_PROTECTORS.some((name) => ours.has(name))) {
    const name = STACK_PROTECTORS.find((level) => ours.has(level) || theirs.has(level));
    if (name) ours = ours.without(...STACK_PROTECTORS).with({ name });
  }
  const [width, needed] = [ours, theirs].map((set) => set.string(VECTOR_WIDTH));
  if (needed === undefined) ours = ours.without(`"${VECTOR_WIDTH}`);
  else if (Number(width) < Number(needed)) ours = ours.with(stringAttribute(VECTOR_WIDTH, needed));
  if (ours.key === caller.attributes.fn.key) return;
  setFunctionAttributes(caller, caller.attributes.withFunction(ours));
}
