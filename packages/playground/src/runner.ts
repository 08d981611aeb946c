// Gives the worker the newest job, and stops one that has become both slow and out of date.

import type { Job, Outcome } from "./worker.js";

const PATIENCE_MILLISECONDS = 700;

export class Runner {
  #worker: Worker | undefined;
  #isBusy = false;
  #next: Job | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly show: (outcome: Outcome) => void) {}

  run(job: Job): void {
    this.#next = job;
    if (!this.#isBusy) return this.#startNext();
    this.#deadline ??= setTimeout(() => {
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#startNext();
    }, PATIENCE_MILLISECONDS);
  }

  #startNext(): void {
    clearTimeout(this.#deadline);
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
      this.#isBusy = false;
      if (this.#next) this.#startNext();
      else this.show(data);
    };
    this.#worker.postMessage(this.#next);
    [this.#isBusy, this.#next, this.#deadline] = [true, undefined, undefined];
  }
}
