/** Gives Monaco the page's design tokens, so that colours are defined in one place. */
import { monaco } from './monaco';
import { TOKEN_KINDS } from './tokens';

/** A token's colour in the current scheme, as `#rrggbb`, the only form that Monaco takes. */
function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

export function applyTheme(isDark: boolean): void {
  const rules = TOKEN_KINDS.map((token) => ({ token, foreground: colourOf(`syntax-${token}`) }));
  monaco.editor.defineTheme('irlab', {
    base: isDark ? 'vs-dark' : 'vs',
    inherit: true,
    rules: [{ token: '', foreground: colourOf('text') }, ...rules],
    colors: {
      'editor.background': colourOf('surface'),
      'editor.foreground': colourOf('text'),
      'editor.lineHighlightBackground': colourOf('surface-raised'),
      'editor.lineHighlightBorder': colourOf('surface-raised'),
      'editor.placeholder.foreground': colourOf('text-muted'),
      'editor.selectionBackground': colourOf('selection'),
      'editorLineNumber.foreground': colourOf('text-muted'),
      'editorLineNumber.dimmedForeground': colourOf('text-muted'),
      'editorLineNumber.activeForeground': colourOf('text'),
      'editorError.foreground': colourOf('removed'),
      'editorWarning.foreground': colourOf('warning'),
      'editorHoverWidget.background': colourOf('surface'),
      'editorHoverWidget.border': colourOf('border-strong'),
      'editorWidget.background': colourOf('surface-raised'),
      'editorWidget.border': colourOf('border-strong'),
      'menu.background': colourOf('surface-raised'),
      'menu.foreground': colourOf('text'),
      'editorSuggestWidget.background': colourOf('surface'),
      'list.activeSelectionBackground': colourOf('selection'),
      'list.activeSelectionForeground': colourOf('text'),
      'list.highlightForeground': colourOf('accent'),
      'list.focusHighlightForeground': colourOf('accent'),
      'peekView.border': colourOf('accent'),
      'peekViewTitle.background': colourOf('surface-raised'),
      'peekViewEditor.background': colourOf('surface'),
      'peekViewResult.background': colourOf('surface-raised'),
      'peekViewEditor.matchHighlightBackground': colourOf('selection'),
      'peekViewResult.matchHighlightBackground': colourOf('selection'),
    },
  });
  monaco.editor.setTheme('irlab');
}
