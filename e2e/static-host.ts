import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';

const SITE = 'dist/site';
const SUB_PATH = '/course/irlab/';

/** Serves the built site under a sub-path. It can lose its network, and get a new release. */
export class StaticHost {
  isReachable = true;
  /** The next release is the same site with every asset under a new name, and the old ones gone. */
  hasNextRelease = false;
  private readonly files = sirv(SITE, { dev: true });

  private readonly server = createServer((request, response) => {
    if (!this.isReachable) return request.socket.destroy();
    const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
    if (pathname === '/course/') {
      response.setHeader('content-type', 'text/html');
      return response.end('<iframe src="irlab/" width="1300" height="800"></iframe>');
    }
    const path = pathname.slice(SUB_PATH.length) || 'index.html';
    const file = this.hasNextRelease ? path.replace(/^assets\/(next\/)?/, keepIfNext) : path;
    if (!pathname.startsWith(SUB_PATH) || !existsSync(`${SITE}/${file}`)) {
      return response.writeHead(404).end();
    }
    if (this.hasNextRelease && ['index.html', 'service-worker.js'].includes(file)) {
      response.setHeader('content-type', file.endsWith('.js') ? 'text/javascript' : 'text/html');
      return response.end(asNextRelease(readFileSync(`${SITE}/${file}`, 'utf8')));
    }
    return this.files(Object.assign(request, { url: `/${file}` }), response);
  });

  get address() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${SUB_PATH}`;
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

function keepIfNext(_: string, next?: string) {
  return next ? 'assets/' : 'gone/';
}

function asNextRelease(text: string) {
  return text
    .replace(/assets\/(?=[\w.-]+\.\w+")/g, 'assets/next/')
    .replaceAll('"revision":"', '$&2');
}
