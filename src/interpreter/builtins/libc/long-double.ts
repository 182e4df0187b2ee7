import { floatType, type FloatType } from '../../../core/ir/types';
import type { Machine } from '../../machine';

export function longDoubleType({ module: { triple } }: Machine): FloatType {
  if (/msvc|^arm64-apple|^(arm|thumb)(?!64)/.test(triple)) return floatType('double');
  return floatType(/^(x86|amd64|i\d86|$)/.test(triple) ? 'x86_fp80' : 'fp128');
}
