import { useEffect, useRef, type ReactNode } from 'react';
import { mountInputEditor } from '../../editor/input-editor';
import { applyTheme } from '../../editor/theme';
import { useIsDark } from '../controls/use-media';

export default function Editor(): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const isDark = useIsDark();
  useEffect(() => applyTheme(isDark), [isDark]);
  useEffect(() => (container.current ? mountInputEditor(container.current) : undefined), []);
  return <div ref={container} className="editor" />;
}
