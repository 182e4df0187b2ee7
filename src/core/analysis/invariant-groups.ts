/** Accesses through one pointer that are marked `!invariant.group` all see the same value. */
import { is, type Load, type Store } from '../ir/instruction';
import { isConstant, type Value } from '../ir/values';
import { dominatorTree } from './dominators';

/** The members of the load's group that always run before it, from the first to the last. */
export function earlierInGroup(load: Load): (Load | Store)[] {
  const { pointer } = load;
  if (!load.metadata('invariant.group') || isConstant(pointer)) return [];
  const tree = dominatorTree(load.fn);
  const isMember = (user: Value): user is Load | Store =>
    (is(user, 'load') || is(user, 'store')) &&
    user.pointer === pointer &&
    user.metadata('invariant.group') !== undefined;
  return pointer.users
    .filter(isMember)
    .filter((user) => user !== load && tree.isAvailableAt(user, load))
    .sort((a, b) => (tree.isAvailableAt(a, b) ? -1 : 1));
}
