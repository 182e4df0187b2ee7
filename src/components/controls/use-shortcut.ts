import { useEffect, useEffectEvent } from 'react';

/** Where a key is text, or has a meaning already. */
const TAKES_KEYS = 'input, textarea, select, .monaco-editor, [role=menu], [role=dialog]';

/** A key that works anywhere but in a field. */
export function useShortcut(key: string, action: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { target, ctrlKey, metaKey } = event;
    // Some keyboards need AltGr for the key, which Windows reports with Control.
    const isCommand = metaKey || (ctrlKey && !event.getModifierState('AltGraph'));
    if (event.key !== key || isCommand) return;
    if (target instanceof Element && target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
