import type { Expression } from '../../core/analysis/scalar-evolution/expressions';
import { spell } from '../../core/analysis/scalar-evolution/spelling';
import type { Reason } from '../reason';

/** An expression of scalar evolution as part of a reason, without its flags. */
export function formula(expression: Expression): Reason {
  const mentions = spell(expression, false);
  return { words: Array.from({ length: mentions.length + 1 }, () => ''), mentions };
}
