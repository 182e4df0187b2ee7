import type { Module } from '../core/ir/module';
import { firstErrorIn, SourceText } from '../core/support/diagnostic';
import { loadModule } from '../core/verify/load';
import { Mistake, type Body } from './format/lesson';

/** Throws a {@link Mistake} that names the line of the lesson. */
export function moduleIn({ text, line }: Body): Module {
  const { module, diagnostics } = loadModule(new SourceText(text), 'input.ll');
  if (module) return module;
  const error = firstErrorIn(diagnostics) ?? diagnostics[0];
  throw new Mistake(line + error.line - 1, error.message);
}
