import { LanguageClient, type Question } from '../../workers/client/language-client';
import type { Edit, Span } from '../../workers/language/protocol';
import { editOf, monaco } from '../monaco';

/** One model and its worker, which counts in offsets where Monaco counts in lines and columns. */
export class Session {
  private readonly client: LanguageClient;
  private readonly listener: monaco.IDisposable;

  constructor(readonly model: monaco.editor.ITextModel) {
    this.client = new LanguageClient(() => model.getValue());
    this.listener = model.onDidChangeContent(({ changes, isFlush, isEolChange }) => {
      for (const change of changes) this.client.noteChange(editOf(change));
      if (isFlush || isEolChange) this.client.noteChange();
    });
  }

  async ask<T>(
    model: monaco.editor.ITextModel,
    token: monaco.CancellationToken,
    question: Question<T>,
  ): Promise<T | undefined> {
    if (model !== this.model) return undefined;
    return this.client.ask(question, () => token.isCancellationRequested || model.isDisposed());
  }

  range({ start, end }: Span): monaco.Range {
    const { model } = this;
    return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
  }

  location(span: Span): monaco.languages.Location {
    return { uri: this.model.uri, range: this.range(span) };
  }

  textEdit(edit: Edit): monaco.languages.TextEdit {
    return { range: this.range(edit), text: edit.text };
  }

  workspaceEdit(edits: readonly Edit[]): monaco.languages.WorkspaceEdit {
    const [resource, versionId] = [this.model.uri, this.model.getVersionId()];
    return { edits: edits.map((edit) => ({ resource, versionId, textEdit: this.textEdit(edit) })) };
  }

  dispose(): void {
    this.listener.dispose();
    this.client.end();
  }
}
