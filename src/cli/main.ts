#!/usr/bin/env node
import { TOOLS } from '../tools';
import { dispatch } from '../tools/dispatch';
import { nodeHost } from './node-host';
import { serve } from './serve';

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await dispatch([...TOOLS, serve], process.argv.slice(2), nodeHost);
