/**
 * Lets the page run the builds of `irlab serve -opt=PROGRAM`. Any site that the user visits can send
 * requests to this machine, so each must come from our own page, hold the token, and name no path.
 */
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import * as v from 'valibot';
import { openBuilds } from '../tools/llvm/build';
import { ENDPOINT, type Programs, type ServedBuild } from '../tools/llvm/protocol';
import { ToolError } from '../tools/tool';
import { objectionTo } from './allowed-words';
import { readAll } from './files';
import { located, runProgram } from './programs';

const MAX_SECONDS = 600;

const JobSchema = v.strictObject({
  command: v.tupleWithRest([v.string()], v.string()),
  input: v.string(),
  seconds: v.pipe(v.number(), v.minValue(0.001)),
});

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Programs run in a folder of their own, so a file in an argument needs its whole path. */
const withWholePaths = (command: readonly string[]): string[] =>
  command.map((word) =>
    word.replace(/^(-[^=]*=)?(.*)/s, (_, flag = '', rest: string) => `${flag}${located(rest)}`),
  );

async function versionOf(programs: Programs): Promise<string | undefined> {
  const [opt] = await openBuilds(programs, { runProgram });
  return /version ([^\s,]+)/.exec(opt.version)?.[1];
}

export class Endpoint {
  readonly token = randomBytes(24).toString('hex');
  /** By the words that the page has for them. */
  private readonly commands = new Map<string, readonly string[]>();

  constructor(private readonly builds: readonly Programs[]) {
    for (const [index, { opt, llc }] of builds.entries()) {
      if (opt) this.commands.set(`opt-${index + 1}`, withWholePaths(opt));
      // The integrated assembler would follow `.include` and `.incbin` in a module's assembly.
      if (llc) this.commands.set(`llc-${index + 1}`, [...withWholePaths(llc), '-no-integrated-as']);
    }
  }

  /** Asks for their versions anew, since they may have been rebuilt. Throws {@link ToolError}. */
  async describe(): Promise<ServedBuild[]> {
    const versions = await Promise.all(this.builds.map(versionOf));
    const paths = this.builds.map(({ opt = [] }) => opt[0].split('/'));
    return this.builds.map(({ opt = [], llc, seconds }, index) => {
      // A patch and its base have one version, and are told apart by where their paths part.
      const place = paths[index].find((part, at) => paths.some((other) => other[at] !== part));
      const isAmbiguous = place !== undefined && new Set(versions).size === 1;
      return {
        label: `LLVM ${versions[index]}${isAmbiguous ? ` (${place})` : ''}`,
        programs: { opt: [`opt-${index + 1}`], llc: llc && [`llc-${index + 1}`], seconds },
        optArguments: opt.slice(1),
      };
    });
  }

  isFor({ url = '' }: IncomingMessage): boolean {
    return url.startsWith(`/${ENDPOINT}/`);
  }

  /** It never throws. */
  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const ended = new AbortController();
    response.on('close', () => ended.abort());
    const send = (status: number, body: unknown): void => {
      const headers = { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' };
      response.writeHead(status, headers).end(JSON.stringify(body));
    };
    try {
      this.admit(request);
      send(200, await this.route(request, ended.signal));
    } catch (error) {
      const status =
        error instanceof Refusal ? error.status : error instanceof ToolError ? 503 : 500;
      // Whatever is left of a body that was refused is not read.
      response.setHeader('Connection', 'close');
      send(status, { error: (error as Error).message });
    }
  }

  private admit({
    headers: { host = '', origin, authorization = '' },
    socket,
  }: IncomingMessage): void {
    const ownHosts = ['127.0.0.1', 'localhost'].map(
      (name) => new URL(`http://${name}:${socket.localPort}`).host,
    );
    if (!ownHosts.includes(host)) throw new Refusal(403, 'the request is for another host');
    if (origin !== undefined && origin !== `http://${host}`) {
      throw new Refusal(403, 'the request comes from another site');
    }
    if (!timingSafeEqual(digest(authorization), digest(`Bearer ${this.token}`))) {
      throw new Refusal(
        401,
        "the server does not know this page: open the address that 'irlab serve' printed",
      );
    }
  }

  private async route(request: IncomingMessage, signal: AbortSignal): Promise<unknown> {
    const route = `${request.method} ${request.url}`;
    if (route === `GET /${ENDPOINT}/builds`) return this.describe();
    if (route !== `POST /${ENDPOINT}/run`) throw new Refusal(404, 'there is no such request');
    const job = await jobIn(request);
    const [name, ...words] = job.command;
    const command = this.commands.get(name);
    if (!command) throw new Refusal(400, 'the server has no such program');
    const objection = objectionTo(words);
    if (objection) throw new Refusal(400, objection);
    const seconds = Math.min(job.seconds, MAX_SECONDS);
    return runProgram({ command: [...command, ...words], input: job.input, seconds }, { signal });
  }
}

async function jobIn(request: IncomingMessage): Promise<v.InferOutput<typeof JobSchema>> {
  try {
    return v.parse(JobSchema, JSON.parse(await readAll(request)));
  } catch (error) {
    throw new Refusal(400, `the request is no job: ${(error as Error).message}`);
  }
}
