/** What the banners of a log say of their passes and units. */
import { bytesOfText } from '../../core/support/bytes';
import { nameText } from '../../core/syntax/names';
import { PASS_OF_CLASS } from './llvm-classes.generated';

/** The name that a pass has in `-passes=`, where that is known. */
export function passNamed(title: string): string {
  // `-print-after-pass-number` puts a number in front.
  const className = title.replace(/^\d+-/, '');
  const analysis = /^(Require|Invalidate)AnalysisPass<(?:llvm::)?(\w+)/.exec(className);
  if (analysis) return `${analysis[1].toLowerCase()}<${analysis[2]}>`;
  // The passes of `llc` are written `Machine code sinking (machine-sink)`.
  return PASS_OF_CLASS.get(className) ?? / \(([\w-]+)\)$/.exec(className)?.[1] ?? className;
}

/** A banner has the bare name, where the IR may have quotes and escapes. */
export function functionNamed(name: string): string {
  return `@${nameText(bytesOfText(name))}`;
}

export interface LogUnit {
  readonly kind: 'module' | 'scc' | 'function' | 'loop' | 'unknown';
  /** Its functions, as far as the banner names them. */
  readonly names: readonly string[];
  /** The header of a loop, or empty if that has no name. */
  readonly loop?: string;
}

/** In older releases, the banner of a loop does not name its function. */
const LOOP =
  /^(?:loop (.*) in function (.*)|(?:Parallel )?Loop at depth \d+ containing: (%[^<,]*).*|(<unnamed loop>))$/;

export function unitOf(text: string): LogUnit {
  if (text === '') return { kind: 'unknown', names: [] };
  if (text === '[module]') return { kind: 'module', names: [] };
  const scc = /^\((.*)\)$/.exec(text);
  // Of a long SCC, the middle is left out.
  const members = scc?.[1].split(', ').filter((name) => name !== '...');
  if (members) return { kind: 'scc', names: members.map(functionNamed) };
  const loop = LOOP.exec(text);
  if (!loop) return { kind: 'function', names: [functionNamed(text)] };
  const header = loop[1] ?? loop[3] ?? loop[4];
  const names = loop[2] === undefined ? [] : [functionNamed(loop[2])];
  return { kind: 'loop', names, loop: header.includes('<unnamed loop>') ? '' : header };
}

/** A banner does not name a loop whose header is a number, but its dump may. */
export function headerIn(dump: string): string {
  const number = /^(?: \(loop: %(\d+)\)|; Loop:\n(\d+):)/m.exec(dump)?.slice(1).join('');
  return number === undefined ? '' : `%${number}`;
}
