/** What stays true of a load that reads from a new slot. */
import type { Load } from '../../../core/ir/instruction';
import { copyMetadata } from '../../../core/transform/merge-metadata';

const ABOUT_ANY_LOAD = ['invariant.load', 'nontemporal', 'noundef'];
const ABOUT_LOADED_TYPE = [
  'range',
  'nonnull',
  'align',
  'dereferenceable',
  'dereferenceable_or_null',
];

/** For a load of the same bytes. */
export function copyLoadMetadata(from: Load, to: Load): void {
  copyMetadata(to, from, ...ABOUT_ANY_LOAD);
  if (from.type === to.type) copyMetadata(to, from, ...ABOUT_LOADED_TYPE);
}
