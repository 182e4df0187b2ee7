/** When all the calls of a function are in sight, it need not be called as the ABI says. */
import { addressTakingUse, directCallsOf } from '../../../core/analysis/global-uses';
import { mustTailCallIn } from '../../../core/analysis/global-uses';
import { AttributeList } from '../../../core/ir/attributes';
import { CALLING_CONVENTIONS } from '../../../core/ir/calling-conventions';
import { setDetails, setFunctionAttributes, setGlobalProperties } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { removeUnreachableBlocks } from '../../scalar/simplifycfg/blocks/dead-blocks';
import { allocateOnStack } from './preallocated';
import { holderOf, markUnnamedAddress, usageOf } from './usage';
import { isMustTail } from '../../../core/ir/instruction';

const FAST = CALLING_CONVENTIONS.get('fastcc');
const ORDINARY = ['ccc', 'x86_thiscallcc'].map((name) => CALLING_CONVENTIONS.get(name));

export function improveFunction(fn: IRFunction, cx: PassContext<unknown>): void {
  if (!fn.isDeclaration) removeUnreachableBlocks(fn, cx);
  if (fn.intrinsic) return;
  markUnnamedAddress(fn, usageOf(fn), cx);
  if (!fn.hasLocalLinkage) return;
  const isOrdinary = ORDINARY.includes(fn.properties.callingConvention);
  const taker = addressTakingUse(fn)?.user;
  if (taker) {
    if (!isOrdinary) return;
    return cx.missed(why`${fn} keeps its calling convention: ${holderOf(taker)} takes its address`);
  }
  const calls = directCallsOf(fn);
  const isFree = !calls.some(isMustTail) && !mustTailCallIn(fn);
  if (isFree && !fn.functionType.variadic) dropFromParameters(fn, 'inalloca', cx);
  if (isFree && calls.every(({ opcode }) => opcode === 'call')) {
    dropFromParameters(fn, 'preallocated', cx, () => calls.forEach(allocateOnStack));
  }
  if (hasOnParameter(fn, 'preallocated')) return;
  if (isFree && isOrdinary && !fn.functionType.variadic) {
    cx.rewrite(why`Made ${fn} fastcc: all of its calls are known, and can change with it`, () => {
      setGlobalProperties(fn, { callingConvention: FAST });
      for (const call of directCallsOf(fn)) setDetails(call, { callingConvention: FAST });
    });
  }
  dropFromParameters(fn, 'nest', cx);
}

function hasOnParameter(fn: IRFunction, name: string): boolean {
  return fn.args.some(({ attributes }) => attributes.has(name));
}

function dropFromParameters(
  fn: IRFunction,
  name: string,
  cx: PassContext<unknown>,
  prepare?: () => void,
): void {
  if (!hasOnParameter(fn, name)) return;
  const plain = (list: AttributeList): AttributeList =>
    new AttributeList(
      list.fn,
      list.result,
      list.parameters.map((set) => set.without(name)),
    );
  cx.rewrite(why`Dropped ${name} from ${fn}: all of its calls can pass an ordinary pointer`, () => {
    prepare?.();
    setFunctionAttributes(fn, plain(fn.attributes));
    for (const call of directCallsOf(fn)) {
      setDetails(call, { attributes: plain(call.details.attributes) });
    }
  });
}
