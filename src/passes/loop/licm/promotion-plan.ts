/** Whether a variable may be loaded before its loop, and stored only after it. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { MustExecute } from '../../../core/analysis/must-execute';
import { isDereferenceable } from '../../../core/analysis/pointers';
import { isUnorderedAccess } from '../../../core/ir/effects';
import { is, type AccessDetails } from '../../../core/ir/instruction';
import { storeSize } from '../../../core/ir/type-layout';
import type { Type } from '../../../core/ir/types';
import { why, type Reason } from '../../reason';
import { mayRunEarly } from './safety';
import type { Site } from './site';
import { isPrivate, isUnseenAfterThrow, type Access, type Variable } from './variables';

export interface Plan {
  readonly type: Type;
  readonly details: AccessDetails;
  /** Why the stores stay in the loop, if only the loads can go. */
  readonly storesStay: Reason | undefined;
  readonly isLoadSure: boolean;
  readonly isStoreSure: boolean;
}

function typeOf(access: Access): Type {
  return is(access, 'load') ? access.type : access.value.type;
}

export function planFor(variable: Variable, site: Site, mustExecute: MustExecute): Plan | Reason {
  const { accesses } = variable;
  const [first] = accesses;
  const { layout } = first.fn.module;
  const type = typeOf(first);
  const { ordering } = first.details;
  if (!accesses.every(isUnorderedAccess)) return why`an access to it is volatile or ordered`;
  if (accesses.some((access) => typeOf(access) !== type || access.details.ordering !== ordering)) {
    return why`it is accessed in more than one way`;
  }

  const loads = accesses.filter((access) => is(access, 'load'));
  const sure = accesses.filter((access) => mustExecute.isSureToRun(access));
  const proofs = [...sure, ...loads.filter((load) => mayRunEarly(load, site, mustExecute))];
  const isReadable = ({ pointer, details }: Access): boolean =>
    isDereferenceable(layout, pointer, type, details.align);
  if (proofs.length === 0 && !accesses.some(isReadable)) {
    return why`the loop may never touch it, and a load before the loop might trap`;
  }
  const align = proofs.reduce((best, { details }) => Math.max(best, details.align), 1);
  if (ordering && align < storeSize(layout, type)) return why`it is atomic, and may be misaligned`;

  const isStoreSure = sure.some((access) => is(access, 'store'));
  const storesStay = obstacleToLateStore(variable, isStoreSure, site, mustExecute);
  if (storesStay && loads.length === 0) return storesStay;
  const isLoadSure = sure.some((access) => is(access, 'load'));
  return { type, details: { align, ordering, syncScope: '' }, storesStay, isLoadSure, isStoreSure };
}

function obstacleToLateStore(
  { accesses, otherReader }: Variable,
  isStoreSure: boolean,
  { loop }: Site,
  mustExecute: MustExecute,
): Reason | undefined {
  const [{ pointer, fn }] = accesses;
  if (otherReader) return why`${otherReader} may read it`;
  if (mustExecute.mayStopAnywhere && !isUnseenAfterThrow(pointer, loop)) {
    return why`the loop may be left by an exception, and the caller could then read it`;
  }
  const tree = dominatorTree(fn);
  const { exits } = loop;
  const precedesExits = (access: Access): boolean =>
    is(access, 'store') && exits.every((exit) => tree.dominates(access.block, exit));
  if (isStoreSure || accesses.some(precedesExits) || isPrivate(pointer, loop)) return undefined;
  return why`the loop may never store to it, and a new store could race with another thread`;
}
