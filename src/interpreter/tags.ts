/**
 * What metadata promises of accesses: that their types differ (`!tbaa`), that they are in separate
 * scopes (`!alias.scope` and `!noalias`), or that memory stays as it is (`!invariant.load`). Each
 * byte remembers the claims that have been made on it, and a new one must agree with them all.
 */
import { loopsOf } from '../core/analysis/loops';
import type { Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import type { MDNode } from '../core/ir/metadata';
import { ByteFlags } from './byte-flags';
import type { Frame } from './frame';
import type { Machine } from './machine';
import type { Place } from './memory';
import { refuse, type Touch } from './permissions';

/** Types may be nested or derived this deep, which also ends a walk round a cycle. */
const MAX_TYPE_DEPTH = 256;

const paths = new WeakMap<MDNode, readonly string[]>();

/** A tag's base type and offset, then those of each parent, up to the root. */
function pathOf(tag: MDNode): readonly string[] {
  const known = paths.get(tag);
  if (known) return known;
  const path: string[] = [];
  let offset = tag.integerAt(2) ?? 0n;
  for (let type = tag.nodeAt(0); type && path.length < MAX_TYPE_DEPTH;) {
    path.push(`${type.id}+${offset}`);
    // After the name come pairs of a field's type and its offset.
    let field = 1;
    while ((type.integerAt(field + 3) ?? offset + 1n) <= offset) field += 2;
    offset -= type.integerAt(field + 1) ?? 0n;
    type = type.nodeAt(field);
  }
  paths.set(tag, path);
  return path;
}

function typesDiffer(a: MDNode, b: MDNode): boolean {
  const [first, second] = [pathOf(a), pathOf(b)];
  const hasOneRoot = first.at(-1) === second.at(-1);
  return hasOneRoot && !first.includes(second[0]) && !second.includes(first[0]);
}

export function scopesIn(list: MDNode | undefined): MDNode[] {
  return list?.operands.filter((scope) => scope?.kind === 'node') ?? [];
}

/** The scopes of one domain that `member` is in and `other` is declared apart from, if any are. */
function separatingScopes(member: Instruction, other: Instruction): MDNode[] {
  const scopes = scopesIn(member.metadata('alias.scope'));
  const excluded = scopesIn(other.metadata('noalias'));
  return scopes.filter((scope) =>
    scopes.every((peer) => peer.nodeAt(1) !== scope.nodeAt(1) || excluded.includes(peer)),
  );
}

/** The claims on a byte, newest first. Bytes with one past share one list. */
export interface Claims<Claim> {
  readonly claim: Claim;
  readonly access: number;
  /** The step that made it. */
  readonly time: number;
  readonly older: Claims<Claim> | undefined;
}

/** Puts a claim on each byte, in place of any older one that is the same. `check` sees each past. */
function stake<Claim>(
  bytes: (Claims<Claim> | undefined)[],
  { offset, size, access }: Touch,
  { claim, time }: { claim: Claim; time: number },
  check: (past: Claims<Claim>) => void,
): void {
  const without = (list: Claims<Claim> | undefined): Claims<Claim> | undefined => {
    if (!list) return undefined;
    if (list.claim === claim && list.access === access) return list.older;
    const older = without(list.older);
    return older === list.older ? list : { ...list, older };
  };
  let before: Claims<Claim> | undefined;
  let after: Claims<Claim> | undefined;
  for (let at = offset; at < offset + size; at++) {
    if (!after || bytes[at] !== before) {
      before = bytes[at];
      for (let past = before; past; past = past.older) {
        if ((past.access | access) & Access.write) check(past);
      }
      after = { claim, access, time, older: without(before) };
    }
    bytes[at] = after;
  }
}

const KINDS = [
  'tbaa',
  'tbaa.struct',
  'alias.scope',
  'noalias',
  'invariant.load',
  'invariant.group',
];

/** These too promise something of an access, and whether it holds is not worked out. */
const UNFOLLOWED = ['llvm.access.group', 'noalias.addrspace'];

export function isTagged({ attachments }: Instruction): boolean {
  return attachments.some(({ kind }) => KINDS.includes(kind));
}

/** What has been said of an object's bytes, and done to them. */
const Byte = { invariant: 1, grouped: 2, written: 4 };

/** Whether any of the states that `ByteFlags.add` gives has all these bits. */
function anyHas(states: number, bits: number): boolean {
  for (let state = 0; states >> state; state++) {
    if ((states >> state) & 1 && (state & bits) === bits) return true;
  }
  return false;
}

/** Holds an access to its own metadata, and to that of the calls that it happens in. */
export function checkTags(machine: Machine, touch: Touch): void {
  const { object, offset, size, access } = touch;
  if (access & Access.write && (object.history || !object.isLocal)) {
    const states = (object.history ??= new ByteFlags()).add(offset, size, Byte.written);
    if (anyHas(states, Byte.invariant)) refuse(machine, touch, 'the promise that it is invariant');
    // Whether this breaks the promise depends on the value, and on how the pointer was laundered.
    if (anyHas(states, Byte.grouped)) machine.doubts.aboutAll('the promise of !invariant.group');
  }
  const { frame } = machine;
  if (frame.instruction.attachments.length > 0) checkMetadata(machine, touch, frame);
  for (let callee = frame.tagged; callee?.caller; callee = callee.caller.tagged) {
    // A call's metadata is about the memory that its caller can know of.
    if (object.isLocal && object.id >= callee.firstObjectId) return;
    machine.spend(size + 32);
    checkMetadata(machine, touch, callee.caller);
  }
}

function checkMetadata(machine: Machine, touch: Touch, frame: Frame): void {
  const inst = frame.instruction;
  if (inst.metadata('alias.scope') || inst.metadata('noalias')) checkScopes(machine, touch, frame);
  checkTypes(machine, touch, inst);
  const other = UNFOLLOWED.find((kind) => inst.metadata(kind));
  if (other) machine.doubts.aboutAll(`the promise of !${other}`);
  if (inst.metadata('invariant.group')) {
    (touch.object.history ??= new ByteFlags()).add(touch.offset, touch.size, Byte.grouped);
  }
}

/** `llvm.invariant.start` and `llvm.invariant.end`. */
export function setInvariant({ object, offset }: Place, size: number, isInvariant: boolean): void {
  const history = (object.history ??= new ByteFlags());
  if (isInvariant) history.add(offset, size, Byte.invariant);
  else history.remove(offset, size, Byte.invariant);
}

function checkTypes(machine: Machine, touch: Touch, inst: Instruction): void {
  const tag = inst.metadata('tbaa');
  if (inst.metadata('invariant.load') || (tag && isConstantTag(tag))) makeInvariant(machine, touch);
  if (tag) return checkType(machine, touch, tag);
  const fields = inst.metadata('tbaa.struct');
  for (let index = 0; fields && index < fields.operands.length; index += 3) {
    const [start, size] = [index, index + 1].map((at) => Number(fields.integerAt(at)));
    const fieldTag = fields.nodeAt(index + 2);
    if (!fieldTag || !(start + size <= touch.size)) continue;
    checkType(machine, { ...touch, offset: touch.offset + start, size }, fieldTag);
  }
}

/** In the sized format a type starts with its parent, where otherwise its name is. */
const isSized = (tag: MDNode): boolean => tag.nodeAt(1)?.nodeAt(0) !== undefined;
const isConstantTag = (tag: MDNode): boolean => tag.integerAt(isSized(tag) ? 4 : 3) === 1n;

function checkType(machine: Machine, touch: Touch, tag: MDNode): void {
  const claim = { claim: tag, time: machine.steps };
  stake((touch.object.typeClaims ??= []), touch, claim, (past) => {
    if (past.claim === tag) return;
    if (isSized(tag) || isSized(past.claim)) {
      machine.doubts.aboutAll('the promise of !tbaa in its sized format');
    } else if (typesDiffer(tag, past.claim)) {
      const [own, other] = [tag, past.claim].map(typeName);
      refuse(machine, touch, `!tbaa: it is accessed as "${other}" and as "${own}"`);
    }
  });
}

function typeName(tag: MDNode): string {
  const [base, access] = [0, 1].map((index) => tag.nodeAt(index)?.stringAt(0));
  return base === access ? `${base}` : `${access} in ${base}`;
}

function makeInvariant(machine: Machine, touch: Touch): void {
  const { object, offset, size, access } = touch;
  const states = (object.history ??= new ByteFlags()).add(offset, size, Byte.invariant);
  // LLVM moves such a read past any call, and so past one that frees the object.
  object.isPinned = true;
  if (object.isLocal || access & Access.write) {
    // It must have been written to hold anything, and LLVM may move the read above that.
    machine.contest(`${machine.nameOf(object)} is written, and is said to be invariant`);
  } else if (anyHas(states, Byte.written)) {
    refuse(machine, touch, 'the promise that it is invariant: it has been written');
  }
}

function checkScopes(machine: Machine, touch: Touch, frame: Frame): void {
  const inst = frame.instruction;
  const bytes = (frame.scopeClaims ??= new Map()).get(touch.object) ?? [];
  frame.scopeClaims.set(touch.object, bytes);
  stake<Instruction>(bytes, touch, { claim: inst, time: machine.steps }, ({ claim, time }) => {
    // The accesses of one call, or of one copy, are not said to be apart from each other.
    if (claim === inst && inst.info.form === 'call') return;
    const scopes = [...separatingScopes(inst, claim), ...separatingScopes(claim, inst)];
    const starts = scopes.map((scope) => frame.scopeStarts?.get(scope));
    // Each `llvm.experimental.noalias.scope.decl` begins its scope anew.
    if (starts.every((start) => start !== undefined && start > time)) return;
    const loop = loopsOf(inst.fn).commonLoop(inst.block, claim.block);
    // Loop versioning gives an inner loop scopes that hold for one turn of the outer loop.
    if (loop?.parent && starts.includes(undefined)) {
      return machine.contest('accesses in separate scopes overlap');
    }
    refuse(machine, touch, '!noalias: it is also accessed in a scope that is said to be apart');
  });
}
