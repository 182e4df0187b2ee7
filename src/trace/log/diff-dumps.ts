/**
 * Reads what `-print-changed=diff` prints: the blocks of a function, each line after a `-`, a `+` or a
 * space. It leaves out the `define` line. After a module or SCC pass it has a section for every
 * function, and LLVM 22 titles them all with the unit, so they are told apart by their text.
 */
import type { Pair } from '../../diff/align';
import { withoutNumbers } from '../../diff/renumbering';
import { blocksIn, keyOfBlocks, textOfBlocks, type TextBlock } from './blocks';
import { partsOf, TextSnapshot, withoutModuleNumbers } from './dump-text';
import { functionNamed } from './units';

const SECTION = /^\*\*\* IR for function (.*) \*\*\*\n/m;

function sideOf(diff: string, mark: '-' | '+'): string {
  const lines = diff.split('\n').filter((line) => line[0] === mark || line[0] === ' ');
  return lines.map((line) => line.slice(1)).join('\n');
}

/** `irlab opt` and the passes of `llc` print whole functions in their diffs. */
export function hasBareBodies(diff: string): boolean {
  return partsOf(sideOf(diff, '+')).parts.length === 0;
}

/** A function as the diffs show it, with the lines above its body put aside. */
export function bareBodyOf(snapshot: TextSnapshot): TextSnapshot {
  const head = /^[^]*?^define .*/m.exec(snapshot.text)?.[0];
  if (head === undefined) return snapshot;
  const { name, text, definitionOf } = snapshot;
  return new TextSnapshot(name, textOfBlocks(blocksIn(text)), {
    isDefinition: true,
    head,
    definitionOf,
  });
}

const keyOf = (blocks: readonly TextBlock[]): string => keyOfBlocks(blocks, withoutNumbers);

export interface NamedPair extends Pair<TextSnapshot> {
  readonly name: string;
}

export class DiffReader {
  /** The name of each function, by its text before the first diff that is of it alone. */
  private readonly firstTexts = new Map<string, string>();
  private readonly foreseen = new Set<string>();
  private readonly keys = new WeakMap<TextSnapshot, string>();

  constructor(private readonly latest: ReadonlyMap<string, TextSnapshot>) {}

  /** Is to be given every diff of one function beforehand: the quiet form has no other names. */
  foresee(name: string, diff: string): void {
    if (this.foreseen.has(name) || SECTION.test(diff)) return;
    this.foreseen.add(name);
    this.firstTexts.set(keyOf(blocksIn(sideOf(diff, '-'))), name);
  }

  /** The functions that have a changed line. `names` are those of the unit, if it has any. */
  read(diff: string, names: readonly string[] = []): NamedPair[] {
    if (!hasBareBodies(diff)) {
      const [old, now] = (['-', '+'] as const).map((mark) => {
        return new Map(partsOf(sideOf(diff, mark)).parts.map((part) => [part.name, part]));
      });
      const all = new Set([...old.keys(), ...now.keys()]);
      return Array.from(all, (name) => ({ name, before: old.get(name), after: now.get(name) }));
    }
    const [first, ...rest] = diff.split(SECTION);
    if (rest.length === 0) return [this.pairOf(names.at(0) ?? unknownName(0), first)];

    const known = [...this.latest.values()].filter(({ isDefinition }) => isDefinition);
    const unclaimed = new Set(known);
    const pairs: NamedPair[] = [];
    for (let at = 0; at < rest.length; at += 2) {
      const [title, text] = [rest[at], rest[at + 1]];
      const [old, now] = (['-', '+'] as const).map((mark) => keyOf(blocksIn(sideOf(text, mark))));
      // The sections are in the order of the module, so the search is short.
      let twin: TextSnapshot | undefined;
      for (const own of unclaimed) if (this.keyOf(own) === old && (twin = own)) break;
      twin ??=
        known.length * 2 === rest.length && unclaimed.has(known[at / 2])
          ? known[at / 2]
          : undefined;
      if (twin) unclaimed.delete(twin);
      if (!/^[-+]/m.test(text)) continue;
      const titled = /^[[(]/.test(title) ? undefined : functionNamed(title);
      const name = titled ?? twin?.name ?? this.firstTexts.get(now) ?? unknownName(at / 2);
      pairs.push(this.pairOf(name, text));
    }
    return pairs;
  }

  private keyOf(snapshot: TextSnapshot): string {
    const key = this.keys.get(snapshot) ?? keyOf(blocksIn(snapshot.text));
    this.keys.set(snapshot, key);
    return key;
  }

  private pairOf(name: string, diff: string): NamedPair {
    const last = this.latest.get(name);
    const [old, now] = (['-', '+'] as const).map((mark) => blocksIn(sideOf(diff, mark)));
    const snapshotOf = (blocks: readonly TextBlock[]): TextSnapshot | undefined =>
      blocks.length === 0
        ? undefined
        : new TextSnapshot(name, textOfBlocks(blocks), {
            isDefinition: true,
            head: last?.head ?? '',
          });
    // The diff has the blocks in their new order, and only the last dump has the old one.
    const exact = (blocks: readonly TextBlock[]): string =>
      keyOfBlocks(blocks, withoutModuleNumbers);
    const isLast = last && exact(blocksIn(last.text)) === exact(old);
    return { name, before: isLast ? last : snapshotOf(old), after: snapshotOf(now) };
  }
}

function unknownName(index: number): string {
  return `@"function ${index + 1}, which the log does not name"`;
}
