import type { PluginOption } from 'vite';

/** What turns the bundle into a release. */
export const release: PluginOption[] = [];
