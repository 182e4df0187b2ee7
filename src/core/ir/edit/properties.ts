/** Changing the flags, details and metadata of an instruction. */
import type { Details, Instruction } from '../instruction';
import type { Attachment, MDNode } from '../metadata';
import { reportEdit } from '../listeners';
import { writable } from '../writable';

export function setFlags(inst: Instruction, flags: number): void {
  if (flags === inst.flags) return;
  writable(inst).flags = flags;
  reportEdit('changed', inst);
}

export function clearFlags(inst: Instruction, flags: number): void {
  setFlags(inst, inst.flags & ~flags);
}

/** `setDetails(load, { align: 4 })`. */
export function setDetails(inst: Instruction, changes: Partial<Details>): void {
  writable<{ details: Partial<Details> }>(inst).details = { ...inst.details, ...changes };
  reportEdit('changed', inst);
}

export function setDebugLocation(inst: Instruction, location: MDNode | undefined): void {
  if (location === inst.debugLocation) return;
  writable(inst).debugLocation = location;
  reportEdit('changed', inst);
}

/** Attaches `node` as `!kind`, or with `undefined` removes that attachment. */
export function setMetadata(inst: Instruction, kind: string, node: MDNode | undefined): void {
  if (kind === 'dbg') return setDebugLocation(inst, node);
  if (inst.metadata(kind) === node) return;
  if (node && inst.attachments.length === 0) return setAttachments(inst, [{ kind, node }]);
  const others = inst.attachments.filter((attachment) => attachment.kind !== kind);
  setAttachments(inst, node ? [...others, { kind, node }] : others);
}

export function setAttachments(inst: Instruction, attachments: readonly Attachment[]): void {
  if (attachments.length === 0 && inst.attachments.length === 0) return;
  writable(inst).attachments = attachments;
  reportEdit('changed', inst);
}

/** Records where something was read from, so that messages can point at it. */
export function setSourceOffset(subject: { readonly sourceOffset: number }, offset: number): void {
  writable(subject).sourceOffset = offset;
}
