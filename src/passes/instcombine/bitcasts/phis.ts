/**
 * Phis that carry a value in another type than the one it is made and used in.
 *
 *   %i = bitcast double %x to i64
 *   %p = phi i64 [ %i, %a ], [ 0, %b ]      =>      %r = phi double [ %x, %a ], [ 0.0, %b ]
 *   %r = bitcast i64 %p to double
 */
import { Builder } from '../../../core/ir/builder';
import { poison } from '../../../core/ir/constants';
import { createLoad, createPhi } from '../../../core/ir/create';
import { addIncoming, erase, replaceAllUses, setOperand } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is, type Phi } from '../../../core/ir/instruction';
import { scalarWidth, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';

/** The phis that feed `first`, if all that goes into them and comes out could as well have this type. */
function webOf(first: Phi, type: Type): Set<Phi> | undefined {
  const web = new Set([first]);
  for (const phi of web) {
    spendFuel();
    for (const value of phi.operands) {
      if (is(value, 'phi')) web.add(value);
      else if (!canEnterAs(type, value)) return undefined;
    }
  }
  // In wider lanes, poison would spread to bits that are stored.
  const isStorable = scalarWidth(first.type) % scalarWidth(type) === 0;
  const canLeave = (user: Value): boolean => {
    if (is(user, 'phi')) return web.has(user);
    return is(user, 'store')
      ? isStorable && isSimpleAccess(user)
      : is(user, 'bitcast') && user.type === type;
  };
  return [...web].every((phi) => phi.users.every(canLeave)) ? web : undefined;
}

function canEnterAs(type: Type, value: Value): boolean {
  if (is(value, 'load'))
    return value.hasOneUse && isSimpleAccess(value) && !is(value.pointer, 'load');
  return isConstant(value) || (is(value, 'bitcast') && value.value.type === type);
}

function retyped(value: Value, type: Type, phi: Phi): Value {
  if (is(value, 'bitcast')) return value.value;
  if (is(value, 'load'))
    return new Builder(value).add(createLoad(type, value.pointer, value.details), value.name);
  return new Builder(phi).cast('bitcast', value, type);
}

function retypeWeb(web: ReadonlySet<Phi>, type: Type, cx: Combiner): void {
  const twins = new Map<Value, Phi>(
    [...web].map((phi) => [phi, new Builder(phi).add(createPhi(type))]),
  );
  for (const [phi, twin] of twins as Map<Phi, Phi>) {
    for (const { value, block } of phi.incoming)
      addIncoming(twin, twins.get(value) ?? retyped(value, type, phi), block);
  }
  for (const [phi, twin] of twins as Map<Phi, Phi>) {
    for (const user of phi.users) {
      if (is(user, 'store')) setOperand(user, 0, new Builder(user).cast('bitcast', twin, phi.type));
      if (!is(user, 'bitcast')) continue;
      cx.replaceUses(user, twin);
      erase(user);
    }
  }
  for (const phi of web) replaceAllUses(phi, poison(phi.type));
  for (const phi of web) erase(phi);
}

export const ROUND_PHIS = combine(['bitcast'], (cast, cx) => {
  const { value: phi, type } = cast;
  // A store takes the type of what was cast, which would undo this.
  if (!is(phi, 'phi') || cast.users.every((user) => is(user, 'store'))) return false;
  const web = type.kind !== 'x86_amx' && phi.type.kind !== 'x86_amx' && webOf(phi, type);
  return (
    web &&
    cx.rewrite(why`${phi} can carry its value in the type of ${cast}`, () =>
      retypeWeb(web, type, cx),
    )
  );
});
