/** `musttail`: the callee takes over the caller's frame, so the two must be laid out alike. */
import { attributeKey, type AttributeSet } from '../ir/attributes';
import { callingConventionName } from '../ir/calling-conventions';
import { isUndefOrPoison } from '../ir/constants';
import { is, type CallLike, type Instruction } from '../ir/instruction';
import { firstComplaint, unless, type Complaint } from './report';

const MOVE_THE_ARGUMENT = ['inalloca', 'inreg', 'swifterror', 'preallocated', 'byref'];
const AFFECT_PASSING = [
  ...MOVE_THE_ARGUMENT,
  'sret',
  'byval',
  'alignstack',
  'swiftself',
  'swiftasync',
];

export function mustTailComplaint(call: CallLike): Complaint {
  if (call.callee.kind === 'asm') return 'inline assembly cannot be a musttail call';
  const difference = differenceFromCaller(call);
  if (difference) return `a musttail call must match its caller, but differs in ${difference}`;
  return returnComplaint(call) ?? tailConventionComplaint(call);
}

function isTailConvention({ details }: CallLike): boolean {
  return callingConventionName(details.callingConvention).endsWith('tailcc');
}

function differenceFromCaller(call: CallLike): string | undefined {
  const { fn, details } = call;
  const [caller, callee] = [fn.functionType, details.functionType];
  if (caller.variadic !== callee.variadic) return "having '...'";
  if (caller.result !== callee.result) return 'the type of its result';
  if (fn.properties.callingConvention !== details.callingConvention) return 'calling convention';
  if (isTailConvention(call)) return undefined;
  if (!call.calledFunction?.name.startsWith('llvm.') && caller !== callee) return 'its parameters';
  const index = fn.args.findIndex(({ attributes }, at) => {
    return passingKey(attributes) !== passingKey(details.attributes.parameter(at));
  });
  return index < 0 ? undefined : `the attributes that say how argument ${index + 1} is passed`;
}

function passingKey(set: AttributeSet): string {
  const isCopied = set.has('byval') || set.has('byref');
  return set.all
    .filter(({ name }) => AFFECT_PASSING.includes(name) || (isCopied && name === 'align'))
    .map(attributeKey)
    .join();
}

function returnComplaint(call: CallLike): Complaint {
  const cast = call.next;
  const result: Instruction = is(cast, 'bitcast') && cast.value === call ? cast : call;
  const ret = result.next;
  if (!is(ret, 'ret')) return 'a musttail call must be followed at once by ret';
  const value = ret.returnValue ?? result;
  const fits = value === result || isUndefOrPoison(value);
  return unless(fits, 'the ret after a musttail call must return the result of that call');
}

function tailConventionComplaint(call: CallLike): Complaint {
  if (!isTailConvention(call)) return undefined;
  const { attributes, functionType, callingConvention } = call.details;
  const what = `a musttail call in ${callingConventionName(callingConvention)}`;
  if (functionType.variadic) return `${what} cannot have '...'`;
  return firstComplaint([...call.fn.attributes.parameters, ...attributes.parameters], (set) => {
    const banned = MOVE_THE_ARGUMENT.find((name) => set.has(name));
    return banned && `${what} allows no ${banned} parameter, in the caller or the callee`;
  });
}
