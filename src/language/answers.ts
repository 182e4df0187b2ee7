/** What the editor is told about a text. Places are offsets into it. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Edit extends Span {
  readonly text: string;
}

export interface Mention extends Span {
  readonly isDefinition: boolean;
}

export interface Refusal {
  readonly refusal: string;
}

export interface Hover extends Span {
  /** Lines of IR. Whatever comes from the user's text is here, to be shown as it is. */
  readonly code?: string;
  /** Paragraphs of Markdown, which never quote the user's text. */
  readonly notes: readonly string[];
  /** Lines of IR from which the last note follows. */
  readonly evidence?: string;
}

export type ItemKind = 'function' | 'global' | 'type' | 'block' | 'value' | 'opcode' | 'keyword';

export interface OutlineItem extends Span {
  readonly kind: ItemKind;
  readonly name: string;
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

export interface Suggestion {
  readonly kind: ItemKind;
  readonly text: string;
  readonly detail?: string;
  /** Markdown, which never quotes the user's text. */
  readonly note?: string;
}

/** The suggestions, likeliest first, for the word in this span. */
export interface Completion extends Span {
  readonly suggestions: readonly Suggestion[];
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}
