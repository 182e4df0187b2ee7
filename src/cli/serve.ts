import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { DEFAULT_PORT } from '../tools/link';
import {
  eachProgramsOf,
  LLC_PROGRAM_OPTIONS,
  OPT_PROGRAM_OPTIONS,
  TIMEOUT_OPTION,
} from '../tools/llvm/options';
import { Status, ToolError, type Tool } from '../tools/tool';

const LOOPBACK = '127.0.0.1';
const HIGHEST_PORT = 65535;
const MAX_BUILDS = 2;

export const serve: Tool = {
  name: 'serve',
  summary: `Serve the playground on ${LOOPBACK}`,
  usage: '[--port N] [-opt=PROGRAM [-llc=PROGRAM]]...',
  options: [
    { name: 'port', kind: 'number', summary: `The port (${DEFAULT_PORT}); 0 takes any free one` },
    ...OPT_PROGRAM_OPTIONS,
    ...LLC_PROGRAM_OPTIONS,
    TIMEOUT_OPTION,
  ],
  epilogue:
    'Each -opt adds a build to the engines of the page. Give two to compare a patch with its base.\n',

  async run(args, host) {
    const port = args.number('port') ?? DEFAULT_PORT;
    if (port < 0 || port > HIGHEST_PORT) throw new ToolError(`a port is from 0 to ${HIGHEST_PORT}`);
    // This file is built into dist/node, beside dist/site.
    const site = fileURLToPath(new URL(/* @vite-ignore */ '../site/', import.meta.url));
    if (!existsSync(site)) throw new ToolError("the site is not built: run 'npm run build'");

    const builds = eachProgramsOf(args);
    if (builds.length > MAX_BUILDS) throw new ToolError(`give -opt at most ${MAX_BUILDS} times`);
    const endpoint =
      builds.length > 0 ? new (await import('./endpoint')).Endpoint(builds) : undefined;
    for (const { label } of (await endpoint?.describe()) ?? [])
      host.stdout(`The page can run ${label}\n`);

    const { default: sirv } = await import('sirv');
    // With `dev` it looks for each file anew, so it outlives a new build, and a browser always asks.
    const serveFile = sirv(site, { etag: true, dev: true });
    const server = createServer((request, response) => {
      if (endpoint?.isFor(request)) return void endpoint.answer(request, response);
      // A server may ignore ranges. The site needs none, and sirv throws on one that runs backwards.
      delete request.headers.range;
      serveFile(request, response);
    }).listen(port, LOOPBACK);
    await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use' : error.message;
      throw new ToolError(`cannot listen on port ${port}: ${cause}. Choose another with --port`);
    });
    const address = server.address() as AddressInfo;
    try {
      // A fragment is sent to no server, and stays out of the `Referer`.
      const fragment = endpoint ? `#token=${endpoint.token}` : '';
      host.stdout(`irlab is at http://${LOOPBACK}:${address.port}/${fragment} (Ctrl-C stops it)\n`);
      await once(server, 'close');
    } finally {
      server.close();
    }
    return Status.success;
  },
};
