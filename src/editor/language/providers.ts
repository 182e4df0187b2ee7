/** Puts Monaco's questions to the language worker, and the answers into Monaco's terms. */
import { fenced } from '../../core/support/fenced';
import { notify } from '../../state/notices';
import type { Completion, ItemKind, OutlineItem } from '../../workers/language/protocol';
import { LANGUAGE, monaco } from '../monaco';
import { Session } from './session';

const { languages } = monaco;
const { CompletionItemKind, DocumentHighlightKind, SymbolKind } = languages;

/** Uses are highlighted on every move of the cursor, so only this many characters around it. */
const HIGHLIGHT_REACH = 20_000;

const ICONS: Readonly<
  Record<ItemKind, [monaco.languages.SymbolKind, monaco.languages.CompletionItemKind]>
> = {
  function: [SymbolKind.Function, CompletionItemKind.Function],
  global: [SymbolKind.Variable, CompletionItemKind.Field],
  type: [SymbolKind.Struct, CompletionItemKind.Struct],
  block: [SymbolKind.Namespace, CompletionItemKind.Module],
  value: [SymbolKind.Variable, CompletionItemKind.Variable],
  opcode: [SymbolKind.Operator, CompletionItemKind.Operator],
  keyword: [SymbolKind.Key, CompletionItemKind.Keyword],
};

/** In a list, Monaco draws `$(name)` as an icon. */
function plainLabel(text: string): string {
  return text.replace(/\$\([-\w~]+\)/g, '\\$&');
}

function navigationProviders(session: Session): monaco.IDisposable[] {
  const symbolOf = (item: OutlineItem): monaco.languages.DocumentSymbol => ({
    name: plainLabel(item.name),
    detail: '',
    kind: ICONS[item.kind][0],
    tags: [],
    range: session.range(item),
    selectionRange: session.range(item.nameSpan),
    children: item.children.map(symbolOf),
  });
  return [
    languages.registerDefinitionProvider(LANGUAGE, {
      async provideDefinition(model, position, token) {
        const offset = model.getOffsetAt(position);
        const span = await session.ask(model, token, (worker) => worker.definition(offset));
        return span && session.location(span);
      },
    }),
    languages.registerReferenceProvider(LANGUAGE, {
      async provideReferences(model, position, { includeDeclaration }, token) {
        const offset = model.getOffsetAt(position);
        const mentions = await session.ask(model, token, (worker) => worker.mentions(offset));
        return mentions
          ?.filter(({ isDefinition }) => includeDeclaration || !isDefinition)
          .map((mention) => session.location(mention));
      },
    }),
    languages.registerDocumentHighlightProvider(LANGUAGE, {
      async provideDocumentHighlights(model, position, token) {
        const offset = model.getOffsetAt(position);
        const mentions = await session.ask(model, token, (worker) =>
          worker.mentions(offset, HIGHLIGHT_REACH),
        );
        return mentions?.map((mention) => ({
          range: session.range(mention),
          kind: mention.isDefinition ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        }));
      },
    }),
    languages.registerDocumentSymbolProvider(LANGUAGE, {
      async provideDocumentSymbols(model, token) {
        return (await session.ask(model, token, (worker) => worker.outline()))?.map(symbolOf);
      },
    }),
    languages.registerFoldingRangeProvider(LANGUAGE, {
      async provideFoldingRanges(model, _context, token) {
        const folds = await session.ask(model, token, (worker) => worker.folds());
        const lineAt = (offset: number): number => model.getPositionAt(offset).lineNumber;
        return folds?.map(({ start, end }) => ({ start: lineAt(start), end: lineAt(end) }));
      },
    }),
    languages.registerHoverProvider(LANGUAGE, {
      async provideHover(model, position, token) {
        const offset = model.getOffsetAt(position);
        const hover = await session.ask(model, token, (worker) => worker.hover(offset));
        if (!hover) return undefined;
        const [code, evidence] = [hover.code, hover.evidence].map((lines) =>
          lines ? fenced(LANGUAGE, lines) : '',
        );
        const parts = [code, hover.notes.join('\n\n'), evidence];
        const contents = parts.filter((value) => value !== '').map((value) => ({ value }));
        return { range: session.range(hover), contents };
      },
    }),
  ];
}

function editingProviders(session: Session): monaco.IDisposable[] {
  return [
    languages.registerCompletionItemProvider(LANGUAGE, {
      triggerCharacters: ['%', '@'],
      async provideCompletionItems(model, position, _context, token) {
        const offset = model.getOffsetAt(position);
        let found: Completion | undefined;
        // While a word grows, Monaco waits for the answer about its start and does not ask again.
        for (let asked = 0; !token.isCancellationRequested && asked !== model.getVersionId();) {
          asked = model.getVersionId();
          found = await session.ask(model, token, (worker) => worker.complete(offset));
        }
        if (!found) return undefined;
        const range = session.range(found);
        const suggestions = found.suggestions.map(({ kind, text, detail, note }, index) => ({
          label: { label: plainLabel(text), description: detail },
          kind: ICONS[kind][1],
          insertText: text,
          filterText: text,
          sortText: String(index).padStart(7, '0'),
          documentation: note === undefined ? undefined : { value: note },
          range,
        }));
        return { suggestions };
      },
    }),
    languages.registerRenameProvider(LANGUAGE, {
      async resolveRenameLocation(model, position, token) {
        const offset = model.getOffsetAt(position);
        const name = await session.ask(model, token, (worker) => worker.prepareRename(offset));
        if (!name || !('refusal' in name)) return name && session.textEdit(name);
        const range = monaco.Range.fromPositions(position);
        return { range, text: '', rejectReason: name.refusal };
      },
      async provideRenameEdits(model, position, name, token) {
        const offset = model.getOffsetAt(position);
        const edits = await session.ask(model, token, (worker) => worker.rename(offset, name));
        if (!edits || !('refusal' in edits)) return session.workspaceEdit(edits ?? []);
        // Monaco would only write a `rejectReason` to the console.
        notify({ tone: 'error', message: `Not renamed. ${edits.refusal}` });
        return { edits: [] };
      },
    }),
    languages.registerDocumentFormattingEditProvider(LANGUAGE, {
      async provideDocumentFormattingEdits(model, _options, token) {
        const edits = await session.ask(model, token, (worker) => worker.format());
        if (!edits) return undefined;
        if ('refusal' in edits) notify({ tone: 'info', message: edits.refusal });
        else if (edits.length === 0) notify({ tone: 'info', message: 'Already formatted.' });
        else return edits.map((edit) => session.textEdit(edit));
        return undefined;
      },
    }),
    languages.registerCodeActionProvider(LANGUAGE, {
      async provideCodeActions(model, range, { trigger }, token) {
        // Monaco asks on every move of the cursor, but a text without errors needs no fixes.
        const isAsked = trigger === languages.CodeActionTriggerType.Invoke;
        if (!isAsked && monaco.editor.getModelMarkers({ resource: model.uri }).length === 0) return;
        const offset = model.getOffsetAt(range.getStartPosition());
        const fixes = await session.ask(model, token, (worker) => worker.fixes(offset));
        const actions = (fixes ?? []).map(({ title, edits }) => {
          return { title, kind: 'quickfix', edit: session.workspaceEdit(edits) };
        });
        return { actions, dispose: () => undefined };
      },
    }),
  ];
}

/** Gives Monaco its knowledge of the IR in `model`, until the parts are disposed of. */
export function addLanguage(model: monaco.editor.ITextModel): monaco.IDisposable[] {
  const session = new Session(model);
  return [session, ...navigationProviders(session), ...editingProviders(session)];
}
