import { Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Banner } from './Banner';

interface Props {
  /** Starts the sentence "... cannot be shown". */
  readonly name: string;
  /** Shown while its code is on the way. */
  readonly placeholder?: ReactNode;
  /** After a failure, it is tried again when this changes. */
  readonly retryOn?: unknown;
  readonly children: ReactNode;
}

/** A part whose code does not arrive, or that chokes on an answer, must not take the page along. */
export function LazyPart({ name, placeholder, retryOn, children }: Props): ReactNode {
  const failure = ({ error }: { error: unknown }): ReactNode => (
    <Banner tone="error" details={[String(error)]}>
      {name} cannot be shown. Your text is safe, and reloading the page may help.
    </Banner>
  );
  return (
    <ErrorBoundary fallbackRender={failure} resetKeys={[retryOn]}>
      <Suspense fallback={placeholder}>{children}</Suspense>
    </ErrorBoundary>
  );
}
