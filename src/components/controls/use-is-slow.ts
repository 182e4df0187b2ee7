import { useEffect, useState } from 'react';

/** Most runs end sooner than this, and showing progress for them would only flicker. */
const SLOW_MS = 400;

export function useIsSlow(isRunning: boolean): boolean {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(isRunning), isRunning ? SLOW_MS : 0);
    return () => clearTimeout(timer);
  }, [isRunning]);
  return isSlow && isRunning;
}
