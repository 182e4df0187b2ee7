import { useCallback, useState, type RefCallback } from 'react';

/** Whether an element's size passes a test. Its pixels are its own, which presenting enlarges. */
export function useSizeTest(
  test: (size: DOMRectReadOnly) => boolean,
): [ref: RefCallback<HTMLElement>, passes: boolean] {
  const [passes, setPasses] = useState(false);
  const ref = useCallback(
    (element: HTMLElement) => {
      const observer = new ResizeObserver(([{ contentRect }]) => setPasses(test(contentRect)));
      observer.observe(element);
      return () => observer.disconnect();
    },
    [test],
  );
  return [ref, passes];
}

/** With fewer pixels than this, most lines of a diff would wrap if it were side by side. */
export function hasOneColumn({ width }: DOMRectReadOnly): boolean {
  return width < 660;
}
