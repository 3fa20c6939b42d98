// Asks the office's server.

import { sayRefusal } from "../shared/messages.js";
import { inLanguage, t } from "../shared/words.js";

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

// Longer than the office waits for a table.
const ANSWER_MS = 20_000;

/** Its message is for people. It has no `status` if the office gave no reason. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} [status]
   * @param {Wire.Refusal} [refusal]
   */
  constructor(message, status, refusal) {
    super(message);
    this.status = status;
    this.refusal = refusal;
  }
}

/** This page's own, without its language. */
export const parameters = Object.fromEntries(
  [...new URLSearchParams(location.search)].filter(([name]) => name !== "lang"),
);

/**
 * @param {string} path
 * @param {Parameters} [query] What is empty is left out.
 */
export function address(path, query = {}) {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) url.searchParams.set(name, String(value));
  }
  return url.href;
}

/**
 * The address of another page, in this one's language.
 * @param {string} path
 * @param {Parameters} [query]
 */
export function link(path, query) {
  return inLanguage(address(path, query));
}

/**
 * @param {string} path
 * @param {Parameters} [query]
 */
export async function get(path, query) {
  return request(address(path, query), {}, (response) => response.json());
}

/**
 * @param {string} path
 * @param {Parameters} query
 */
export async function getFile(path, query) {
  return request(address(path, query), {}, (response) => response.blob());
}

/**
 * @param {string} path
 * @param {object} fields
 */
export async function send(path, fields, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  const options = { method, headers, body: JSON.stringify(fields) };
  return request(path, options, (response) => response.json());
}

/**
 * @template Body
 * @param {string} url
 * @param {RequestInit} options
 * @param {(response: Response) => Promise<Body>} read
 */
async function request(url, options, read) {
  const signal = AbortSignal.timeout(ANSWER_MS);
  const response = await fetch(url, { ...options, signal }).catch(() => null);
  const body = response?.ok && (await read(response).catch(() => null));
  if (body) return body;
  if (response?.status === 401) {
    document.body.hidden = true;
    location.replace(link("/sign-in", { next: location.pathname + location.search }));
  }
  /** @type {Wire.Refusal | undefined} */
  const refusal = (await response?.json().catch(() => null))?.error;
  if (!refusal) throw new Failure(t("The office did not answer. Try again."));
  throw new Failure(sayRefusal(refusal), response?.status, refusal);
}

/**
 * Does it now, and again for as long as the page is open. Only the first failure is thrown.
 * @param {() => Promise<unknown>} work
 */
export async function keepDoing(work, restMs = 2000) {
  const again = async () => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    } finally {
      setTimeout(again, restMs);
    }
  };
  await work();
  setTimeout(again, restMs);
}
