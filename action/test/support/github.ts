// A mock of the part of GitHub's REST API that the Action uses, on loopback.

import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";

export const TOKEN = "ghs_only-the-action-may-see-this";
export const REPOSITORY = "acme/agents";
export const PULL_REQUEST = 7;

const BOT = { login: "github-actions[bot]", type: "Bot" };
const ISSUES = `/repos/${REPOSITORY}/issues`;

interface Comment {
  id: number;
  body: string;
  user: { login: string; type: string };
}

export type Reply = [status: number, body: unknown, headers?: Record<string, string>];

export class GitHub {
  url = "";
  comments: Comment[] = [];
  requests: string[] = [];
  /** Who the token belongs to. */
  author = BOT;
  /** The answer to every write, in place of doing it. */
  refusal: Reply | undefined;

  static async start(t: TestContext): Promise<GitHub> {
    const github = new GitHub();
    const server = createServer(async (request, response) => {
      const [status, body, headers] = github.answer(request, await text(request));
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(JSON.stringify(body));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close());
    github.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return github;
  }

  add(body: string, user = { login: "reviewer", type: "User" }): Comment {
    const comment = { id: this.comments.length + 1, body, user };
    this.comments.push(comment);
    return comment;
  }

  /** The comments that were written with the token. */
  ours(): string[] {
    return this.comments.filter(({ user }) => user === this.author).map(({ body }) => body);
  }

  private answer({ method, url = "", headers }: IncomingMessage, payload: string): Reply {
    const { pathname, searchParams } = new URL(url, this.url);
    this.requests.push(`${method} ${url}`);
    if (!headers.authorization?.endsWith(` ${TOKEN}`)) {
      return [401, { message: "Bad credentials" }];
    }
    if (pathname === "/user") {
      return this.author === BOT ? [403, { message: "Not accessible" }] : [200, this.author];
    }
    if (method === "GET" && pathname === `${ISSUES}/${PULL_REQUEST}/comments`) {
      return this.page(pathname, searchParams);
    }
    return this.refusal ?? this.write(`${method} ${pathname}`, JSON.parse(payload).body);
  }

  private page(path: string, query: URLSearchParams): Reply {
    const size = Math.min(Number(query.get("per_page") ?? 30), 100);
    const page = Number(query.get("page") ?? 1);
    const next = { link: `<${this.url}${path}?per_page=${size}&page=${page + 1}>; rel="next"` };
    const comments = this.comments.slice((page - 1) * size, page * size);
    return [200, comments, page * size < this.comments.length ? next : {}];
  }

  private write(route: string, body: string): Reply {
    if (body.length > 65_536) {
      return [422, { message: "Body is too long" }];
    }
    if (route === `POST ${ISSUES}/${PULL_REQUEST}/comments`) {
      return [201, this.add(body, this.author)];
    }
    const comment = this.comments.find(({ id }) => route === `PATCH ${ISSUES}/comments/${id}`);
    return comment ? [200, Object.assign(comment, { body })] : [404, { message: "Not Found" }];
  }
}
