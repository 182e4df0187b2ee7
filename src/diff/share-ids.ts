/** Makes two modules that were read apart look like two versions of one. */
import { cloneWithIds } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import { alignLines, isChange } from './align';
import type { Line, Section } from './listing';
import { ModuleLister } from './module-listing';
import { replaceIds } from './piece';
import { GlobalSnapshot, snapshotsOf } from './snapshot';

interface Global {
  readonly snapshot: GlobalSnapshot;
  readonly section: Section;
}

function globalsOf(module: Module): Map<string, Global> {
  const snapshots = snapshotsOf(module);
  const lister = new ModuleLister(() => snapshots);
  const globals = snapshots.filter((snapshot) => snapshot instanceof GlobalSnapshot);
  return new Map(
    globals.map((own) => [own.name, { snapshot: own, section: lister.sectionOf(own) }]),
  );
}

function nodesIn({ text }: Line): number[] {
  const ids: number[] = [];
  replaceIds(text, (kind, id) => (kind === '!' ? ids.push(id) : id));
  return ids;
}

/** A copy of `after`, in which whatever lines up with something in `before` has that thing's id. */
export function withIdsOf(before: Module, after: Module): Module {
  const ids = new Map<number, number>();
  const taken = new Set<number>();
  const pair = (old: number | undefined, now: number | undefined): void => {
    if (old === undefined || now === undefined || ids.has(now) || taken.has(old)) return;
    ids.set(now, old);
    taken.add(old);
  };
  const olds = globalsOf(before);
  for (const [name, now] of globalsOf(after)) {
    const old = olds.get(name);
    if (!old) continue;
    const [oldPieces, newPieces] = [old.snapshot.pieces, now.snapshot.pieces];
    // The global, its arguments and its entry block, which may have no label.
    for (const at of [0, 1]) pair(oldPieces.at(at)?.id, newPieces.at(at)?.id);
    oldPieces[0].values.ids.forEach((id, at) => pair(id, newPieces[0].values.ids.at(at)));

    const [oldLines, newLines] = [old, now].map(({ snapshot }) => {
      return new Map(snapshot.lines.map((line) => [line.key, line]));
    });
    for (const line of alignLines({ before: old.section, after: now.section }, 'text')) {
      const [was, is] = [oldLines.get(line.before?.key ?? ''), newLines.get(line.after?.key ?? '')];
      // A blank line belongs to the block below it, but matches any other.
      if (!was?.text || !is?.text) continue;
      pair(was.ownerId, is.ownerId);
      const newNodes = isChange(line) ? [] : nodesIn(is);
      nodesIn(was).forEach((id, at) => pair(id, newNodes.at(at)));
    }
  }
  return cloneWithIds(after, ids);
}
