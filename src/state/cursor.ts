import { create } from 'zustand';

interface Place {
  readonly line: number;
  readonly column: number;
}

/** Where the editor was last asked to go. */
export const useCursor = create<{ wanted?: Place }>(() => ({}));

/** Moves the editor's cursor there, scrolls to it and gives the editor the focus. */
export function goToSource({ line, column }: Place): void {
  useCursor.setState({ wanted: { line, column } });
}

/** The line where the user last put the editor's cursor. Typing does not count. */
export const useChosenLine = create<{ line?: number }>(() => ({}));

/** Lines that the editor highlights and scrolls to, without taking the focus. */
export const useMarkedLines = create<{ range?: { first: number; last: number } }>(() => ({}));

/** The line of C that is pointed at, in the editor or through an instruction that came from it. */
export const usePointedLine = create<{ line?: number }>(() => ({}));
