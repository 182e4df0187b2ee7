/**
 * `noalias` on a parameter holds for one call. After inlining there is no call, so each such
 * parameter becomes a scope: accesses through it are `!alias.scope` it, and others `!noalias` it.
 */
import { isIdentifiedObject, underlyingObject } from '../../analysis/alias/objects';
import { mayBeCaptured } from '../../analysis/captures';
import { Builder } from '../../ir/builder';
import { isNullValue, isUndefOrPoison } from '../../ir/constants';
import { setMetadata, setOperand } from '../../ir/edit';
import { argumentAttribute, callEffects, mayTouchMemory } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { intrinsicOf, is, isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import { Access, effectsOn, type MemoryLocationKind } from '../../ir/memory-effects';
import { mdString, type MDNode, type MDOperand } from '../../ir/metadata';
import { isInstruction, type Value } from '../../ir/values';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import type { CopiedBody } from './copy-body';
import { selfNamingNode } from './identities';

const KINDS = ['alias.scope', 'noalias'];

export function keepAliasFacts(call: CallLike, callee: IRFunction, body: CopiedBody): void {
  renewScopes(body);
  describeParameters(call, callee, body);
  for (const [, copy] of body.pairs) {
    if (!copy.parent || !mayTouchMemory(copy)) continue;
    for (const kind of KINDS) addScopes(copy, kind, call.metadata(kind)?.operands ?? []);
  }
}

function addScopes(inst: Instruction, kind: string, scopes: readonly MDOperand[]): void {
  if (scopes.length === 0) return;
  const all = new Set([...(inst.metadata(kind)?.operands ?? []), ...scopes]);
  setMetadata(inst, kind, inst.fn.module.metadata.tuple([...all]));
}

const SCOPE_DECLARATION = 'llvm.experimental.noalias.scope.decl';

/** The callee's own scopes say nothing of two different calls, so each copy gets new ones. */
function renewScopes({ pairs, entry }: CopiedBody): void {
  const { metadata } = entry.fn.module;
  const fresh = new Map<MDNode, MDNode>();
  /** A scope is `{self, domain, name}`, and a domain `{self, name}`. */
  const renewed = (old: MDOperand, isScope: boolean): MDOperand => {
    if (old?.kind !== 'node') return old;
    const node =
      fresh.get(old) ??
      selfNamingNode(old.operands.slice(1).map((part) => (isScope ? renewed(part, false) : part)));
    fresh.set(old, node);
    return node;
  };
  const renewedList = ({ operands }: MDNode): MDNode =>
    metadata.tuple(operands.map((scope) => renewed(scope, true)));

  for (const [, copy] of pairs) {
    for (const kind of KINDS) {
      const list = copy.metadata(kind);
      if (list) setMetadata(copy, kind, renewedList(list));
    }
    const declared = intrinsicOf(copy) === SCOPE_DECLARATION ? copy.operand(0) : undefined;
    if (declared?.kind !== 'metadata' || declared.metadata.kind !== 'node') continue;
    setOperand(copy, 0, metadata.asValue(renewedList(declared.metadata)));
  }
}

function describeParameters(call: CallLike, callee: IRFunction, { pairs }: CopiedBody): void {
  const { module } = call.fn;
  const parameters = callee.args.filter((arg) => {
    return arg.hasUses && argumentAttribute(call, arg.index, 'noalias');
  });
  if (parameters.length === 0) return;
  const domain = selfNamingNode(callee.name === '' ? [] : [mdString(callee.name)]);
  const scopes = new Map<Value, MDNode>();
  for (const [index, parameter] of parameters.entries()) {
    const { name } = parameter;
    const label = `${callee.name}: ${name === '' ? `argument ${index}` : `%${name}`}`;
    const scope = selfNamingNode([domain, mdString(label)]);
    scopes.set(parameter, scope);
    const list = module.metadata.asValue(module.metadata.tuple([scope]));
    new Builder(call).call(declareIntrinsic(module, SCOPE_DECLARATION), [list]);
  }

  for (const [inst, copy] of pairs) {
    const reach = reachOf(inst);
    if (!reach) continue;
    const { objects, goesBeyond } = reach;
    const mayMeetEscaped = goesBeyond || objects.some(isFromElsewhere);
    const scopesWhere = (holds: (parameter: Value) => boolean): MDNode[] =>
      [...scopes].flatMap(([parameter, scope]) => (holds(parameter) ? [scope] : []));
    const isApart = (parameter: Value): boolean =>
      !objects.includes(parameter) && !(mayMeetEscaped && mayBeCaptured(parameter, inst));
    addScopes(copy, 'noalias', scopesWhere(isApart));
    if (goesBeyond || !objects.every((object) => scopes.has(object))) continue;
    addScopes(
      copy,
      'alias.scope',
      scopesWhere((parameter) => objects.includes(parameter)),
    );
  }
}

interface Reach {
  /** What its pointer operands are based on. */
  readonly objects: readonly Value[];
  /** Whether it may touch other memory too. */
  readonly goesBeyond: boolean;
}

/**
 * Nothing for an instruction that touches no memory of the program's, or whose reach is unclear.
 */
function reachOf(inst: Instruction): Reach | undefined {
  let pointers: Value[];
  let goesBeyond = false;
  if (isCallLike(inst)) {
    const beyond = (place: MemoryLocationKind): boolean =>
      (callEffects(inst) & ~effectsOn(place, Access.readwrite)) !== 0;
    if (!beyond('inaccessiblemem')) return undefined;
    goesBeyond = beyond('argmem');
    pointers = inst.args.filter(({ type }) => type.kind === 'pointer');
  } else if (
    mayTouchMemory(inst) &&
    inst.opcode !== 'fence' &&
    !inst.info.pad &&
    !inst.isTerminator
  ) {
    pointers = [inst.operand(is(inst, 'store') ? 1 : 0)];
  } else {
    return undefined;
  }
  const found = new Set(pointers.map(underlyingObject));
  const isChoice = (value: Value): boolean => is(value, 'phi') || is(value, 'select');
  for (const value of found) {
    if (!isInstruction(value) || !isChoice(value)) continue;
    for (const arm of value.operands.slice(is(value, 'phi') ? 0 : 1)) {
      found.add(underlyingObject(arm));
    }
  }
  const objects = [...found].filter((value) => {
    return !isChoice(value) && !isNullValue(value) && !isUndefOrPoison(value);
  });
  const isClear = (object: Value): boolean =>
    object.kind === 'argument' || isIdentifiedObject(object) || isFromElsewhere(object);
  return objects.every(isClear) ? { objects, goesBeyond } : undefined;
}

/** Such a pointer can be based on a parameter only if that has escaped before. */
function isFromElsewhere(object: Value): boolean {
  if (isCallLike(object)) return !object.intrinsic;
  return is(object, 'load') || is(object, 'inttoptr') || is(object, 'extractvalue');
}
