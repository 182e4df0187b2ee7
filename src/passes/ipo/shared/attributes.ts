import type { AttributeSet } from '../../../core/ir/attributes';

/** The attributes of a parameter or result, without those that make poison undefined behaviour. */
export function allowingPoison(attributes: AttributeSet): AttributeSet {
  return attributes.without('noundef', 'dereferenceable', 'dereferenceable_or_null');
}
