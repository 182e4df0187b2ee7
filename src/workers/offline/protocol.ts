/** What the page and the service worker, in `service-worker/`, tell each other. */

export type PageMessage =
  /** The user has accepted the release that is waiting. */
  | { readonly kind: 'take-over' }
  /** Asks for the large parts, as {@link StoredPart}s on the message's port, at once or after fetching them. */
  | { readonly kind: 'list' | 'fetch' }
  /** The page has started, and fetched these addresses before the service worker could see it. */
  | { readonly kind: 'started'; readonly fetched: readonly string[] };

/** A large part was needed, is not in the cache, and could not be downloaded. */
export interface MissingPart {
  readonly name: string;
  readonly purpose: string;
}

export interface StoredPart extends MissingPart {
  readonly isStored: boolean;
}
