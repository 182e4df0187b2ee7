import { Module } from '../ir/module';
import { bytesOfText } from '../support/bytes';
import type { Diagnostic, SourceText } from '../support/diagnostic';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../support/limits';
import type { TargetOverride } from '../target/triple';
import { SyntaxFailure } from './parse/lexer';
import { parseTopLevel } from './parse/module';
import { Parser } from './parse/state';
import { upgradeAliasTags } from './upgrade/alias-tags';
import { upgradeDebugInfo } from './upgrade/debug-info';
import { upgradeGpuAnnotations } from './upgrade/gpu-annotations';
import { upgradeIntrinsics } from './upgrade/intrinsics';
import { upgradeModuleFlags } from './upgrade/module-flags';
import { upgradeSections } from './upgrade/sections';
import { Rereader } from './rereader';

export interface ParseResult {
  /** Absent if any diagnostic is an error. */
  readonly module?: Module;
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if one function's text has a say outside that function. Call it at most once. */
  readonly reopen?: () => Rereader;
}

/** Reads a module and upgrades what is old in it. It stops at the first error, as `opt` does. */
export function parseModule(
  source: SourceText,
  fileName: string,
  target?: TargetOverride,
): ParseResult {
  if (source.text.length > MAX_TEXT_LENGTH) {
    const message = `this text is larger than ${MAX_TEXT_MEGABYTES} MB, which is irlab's limit`;
    return { diagnostics: [{ severity: 'error', message, line: 1, column: 1, endColumn: 2 }] };
  }
  const module = new Module(fileName);
  module.sourceFileName = bytesOfText(fileName);
  const parser = new Parser(source.text, module);
  try {
    parseTopLevel(parser, target);
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
    return { diagnostics: [source.diagnostic('error', error.message, error.start, error.end)] };
  }
  upgradeAliasTags(module, parser.aliasTags);
  const problem = upgradeDebugInfo(module);
  upgradeIntrinsics(module);
  upgradeModuleFlags(module);
  upgradeGpuAnnotations(module);
  upgradeSections(module);
  const isTangled = parser.declaresByCalling || parser.whenUsesAreKnown.length > 0;
  const reopen = isTangled ? undefined : (): Rereader => new Rereader(parser);
  if (!problem) return { module, diagnostics: [], reopen };
  const { message, sourceOffset } = problem;
  return { module, diagnostics: [source.diagnostic('warning', message, sourceOffset)] };
}
