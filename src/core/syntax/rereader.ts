/**
 * Reads more text into a module that has been read, with the types, attribute groups and metadata
 * numbers that its first text defined. So a change to one function costs that function alone.
 */
import { eraseBody, eraseGlobal, setGlobalName, setSourceOffset, supersede } from '../ir/edit';
import type { IRFunction } from '../ir/function';
import { isCallLike } from '../ir/instruction';
import { isReserved } from '../ir/intrinsics';
import { relinkUse } from '../ir/use';
import { isGlobal, type Value } from '../ir/values';
import { parseFunction } from './parse/globals';
import { declareForCall } from './parse/implicit-intrinsics';
import { parseEntities, resolveReferences } from './parse/module';
import { Parser } from './parse/state';
import { upgradeAliasTags } from './upgrade/alias-tags';

/** Where a definition is in its text. */
export interface Span {
  readonly start: number;
  /** The brace that opens its body. */
  readonly body: number;
  readonly end: number;
}

export class Rereader {
  /** Those of the first text, in its order. */
  readonly spans: ReadonlyMap<IRFunction, Span>;
  private parser: Parser;

  constructor(first: Parser) {
    this.spans = first.spans;
    this.parser = new Parser('', first.module, first);
  }

  /** Adds declarations, attribute groups and metadata. */
  add(text: string): void {
    const p = this.open(text, 0);
    parseEntities(p);
    resolveReferences(p);
  }

  /**
   * Reads a new definition of a named function from `start` on, and puts it in the place of the old
   * one if `accepts` agrees. Otherwise, and after a `SyntaxFailure`, the old one stays.
   */
  redefine(
    old: IRFunction,
    text: string,
    start: number,
    accepts: (fn: IRFunction, end: number) => boolean = () => true,
  ): IRFunction | undefined {
    const { name, module } = old;
    const { lastSuffix } = module.symbols;
    const defined = (): IRFunction | undefined => {
      const fn = module.symbols.get(name);
      return fn?.kind === 'function' ? fn : undefined;
    };
    let accepted: IRFunction | undefined;
    setGlobalName(old, '');
    try {
      const p = this.open(text, start);
      parseFunction(p);
      resolveReferences(p);
      upgradeAliasTags(module, p.aliasTags);
      const fn = defined();
      if (fn) upgradeOldCalls(fn);
      if (fn && accepts(fn, p.previousEnd)) accepted = fn;
    } finally {
      module.symbols.lastSuffix = lastSuffix;
      const refused = accepted ? undefined : defined();
      if (refused) eraseBody(refused);
      if (refused) eraseGlobal(refused);
      if (!accepted) setGlobalName(old, name);
    }
    if (!accepted) return undefined;
    setSourceOffset(accepted, old.sourceOffset);
    supersede(old, accepted);
    reverseForwardUses(accepted);
    return accepted;
  }

  private open(text: string, start: number): Parser {
    const p = (this.parser = new Parser(text, this.parser.module, this.parser));
    p.end = start;
    p.advance();
    return p;
  }
}

/** The first text declared these intrinsics in an old form, and still calls them so. */
function upgradeOldCalls(fn: IRFunction): void {
  for (const call of fn.instructions.filter(isCallLike)) {
    const { callee, sourceOffset } = call;
    if (callee.kind !== 'function' || call.calledFunction) continue;
    if (!isReserved(callee) || callee.sourceOffset >= 0) continue;
    const at = { key: callee.name, start: sourceOffset, end: sourceOffset + 1 };
    declareForCall(fn.module, { name: callee.name, at, call });
  }
}

/** In a text that is read whole, the uses of a global above its definition end up in reverse order. */
function reverseForwardUses(fn: IRFunction): void {
  const isBelow = (value: Value): boolean =>
    isGlobal(value) && value.sourceOffset > fn.sourceOffset;
  for (const use of fn.instructions.flatMap((inst) => inst.operandUses).reverse()) {
    if (isBelow(use.value)) relinkUse(use, use.value);
  }
}
