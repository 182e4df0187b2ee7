#!/usr/bin/env node
import { TOOLS } from '../tools';
import { dispatch } from '../tools/dispatch';
import type { ToolTable } from '../tools/tool';
import { nodeHost } from './node-host';

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const tools: ToolTable = { ...TOOLS, serve: async () => (await import('./serve')).serve };
process.exitCode = await dispatch(tools, process.argv.slice(2), nodeHost);
