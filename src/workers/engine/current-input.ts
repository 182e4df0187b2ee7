/** The module of the editor's text. It is read again only as far as the text has changed. */
import { SourceText, type Diagnostic } from '../../core/support/diagnostic';
import { RevisableModule } from '../../core/verify/revisable';
import type { Pipeline } from '../../pipeline/tree';
import { Groundwork } from '../../trace/groundwork';
import { isLarge } from '../../trace/trace';
import { takesTurns } from '../../trace/turns/turn';
import { loadInput } from '../shared/input';
import { lineTableOf } from '../shared/line-table';

export interface Loaded {
  /** Absent if any diagnostic is an error. */
  readonly groundwork?: Groundwork;
  readonly diagnostics: readonly Diagnostic[];
}

export class CurrentInput {
  private open: { readonly module: RevisableModule; readonly groundwork: Groundwork } | undefined;

  /**
   * A module is revised in place, so only for pipelines that will replace the traces that use it.
   * They must also take turns: a module pass could tell from the order of uses what was read when.
   */
  follow(text: string, pipelines: readonly Pipeline[] | undefined): Loaded {
    const source = new SourceText(text);
    const { open } = this;
    const isAsRead = open?.module.text === text && open.groundwork.edited === undefined;
    if (open && (isAsRead || pipelines?.every(takesTurns))) {
      const revision = open.module.revise(source);
      if (revision?.fn) open.groundwork.replace(revision.fn);
      if (revision?.diagnostics.length) return { diagnostics: revision.diagnostics };
      if (revision) return { groundwork: open.groundwork, diagnostics: [] };
    }
    const { module, diagnostics, reopen } = loadInput(source);
    if (!module) return { diagnostics };
    const groundwork = new Groundwork(module);
    // What clang has made has a table of lines at its end, which changes with any function.
    const isWorthKeeping = reopen && isLarge(groundwork.snapshots) && !lineTableOf(text);
    this.open = isWorthKeeping
      ? { module: new RevisableModule(module, text, reopen()), groundwork }
      : undefined;
    return { groundwork, diagnostics };
  }
}
