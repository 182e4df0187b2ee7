import { integerValue, isAllOnes } from '../ir/constants';
import { isUnorderedAccess } from '../ir/effects';
import type { Instruction } from '../ir/instruction';
import { scalarWidth } from '../ir/types';
import { signedMin } from '../numeric/integer';
import { isDereferenceable } from './pointers';

const HARMLESS_FORMS = [
  'unary',
  'binary',
  'cast',
  'compare',
  'select',
  'getelementptr',
  'extractelement',
  'insertelement',
  'shufflevector',
  'extractvalue',
  'insertvalue',
];

/** These sanitizers would report a load that the program itself never made. */
const SANITIZERS = ['sanitize_address', 'sanitize_hwaddress', 'sanitize_thread'];

/**
 * Whether running it where it did not run before can do no harm: it has no effect and cannot be
 * undefined behaviour. Its result may be poison, which is harmless for as long as it is not used.
 */
export function isSafeToSpeculate(inst: Instruction): boolean {
  switch (inst.opcode) {
    case 'udiv':
    case 'urem':
      return (integerValue(inst.right) ?? 0n) !== 0n;
    case 'sdiv':
    case 'srem': {
      if ((integerValue(inst.right) ?? 0n) === 0n) return false;
      // The smallest value divided by -1 overflows.
      const smallest = signedMin(scalarWidth(inst.type));
      return !isAllOnes(inst.right) || (integerValue(inst.left) ?? smallest) !== smallest;
    }
    case 'load': {
      const { fn, pointer, type, details } = inst;
      if (!isUnorderedAccess(inst) || SANITIZERS.some((s) => fn.attributes.fn.has(s))) return false;
      return isDereferenceable(fn.module.layout, pointer, type, details.align);
    }
    case 'call':
      return inst.calledFunction?.attributes.fn.has('speculatable') ?? false;
    default:
      return HARMLESS_FORMS.includes(inst.info.form);
  }
}
