#!/usr/bin/env node
import { TOOLS } from '../tools';
import { dispatch } from '../tools/dispatch';
import type { ToolTable } from '../tools/tool';
import { nodeHost } from './node-host';
import { withStreams } from './streams';

const tools: ToolTable = { ...TOOLS, serve: async () => (await import('./serve')).serve };
await withStreams(() => dispatch(tools, process.argv.slice(2), nodeHost));
