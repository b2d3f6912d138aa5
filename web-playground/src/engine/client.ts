// The page's end of the worker.

import type { Analysis, Methods, Question, Reply } from "./protocol.js";

/** An analysis that is out of date gets this long to end, as a new worker is slower at first. */
const PATIENCE_MS = 1000;
const WORKER = "worker.js";

interface TrustedTypes {
  createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy;
}

interface ScriptPolicy {
  createScriptURL(url: string): string;
}

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

const onlyTheWorker: ScriptPolicy = { createScriptURL: () => WORKER };
const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
const scripts = trustedTypes?.createPolicy("engine", onlyTheWorker) ?? onlyTheWorker;

export class Engine {
  #worker: Worker | undefined;
  #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #running: Promise<unknown> = Promise.resolve();
  #hasAnswered = false;

  call<M extends keyof Methods>(
    method: M,
    argument: Parameters<Methods[M]>[0],
  ): Promise<Awaited<ReturnType<Methods[M]>>> {
    this.#worker ??= this.#start();
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, method, argument });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject } as Waiting));
  }

  /** Waits for the worker, then asks the question, unless it is out of date by then. */
  async analyse(ask: () => Question, signal: AbortSignal): Promise<Analysis> {
    // A worker that has never answered is still downloading the engine, which a restart would undo.
    const giveUp = (): void => void (this.#hasAnswered && this.#stop("it was restarted"));
    const timer = setTimeout(giveUp, PATIENCE_MS);
    await this.#running;
    clearTimeout(timer);
    signal.throwIfAborted();
    const analysis = this.call("analyse", ask());
    this.#running = analysis.catch(() => undefined);
    return analysis;
  }

  #start(): Worker {
    const worker = new Worker(scripts.createScriptURL(WORKER), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#settle(data);
    worker.onerror = () => this.#stop("its worker could not run. Reload the page to try again");
    return worker;
  }

  #settle(reply: Reply): void {
    const waiting = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    this.#hasAnswered = true;
    if ("error" in reply) {
      waiting?.reject(new Error(reply.error));
    } else {
      waiting?.resolve(reply.value);
    }
  }

  #stop(reason: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#hasAnswered = false;
    for (const { reject } of this.#waiting.values()) {
      reject(new Error(`the engine did not answer: ${reason}`));
    }
    this.#waiting.clear();
  }
}
