/**
 * @template Frame
 * @typedef {object} Hooks
 * @property {() => Promise<unknown>} [before] Runs ahead of each attempt, and may throw to put it off.
 * @property {(frame: Frame) => void} heard
 * @property {() => void} lost
 */

const RETRY_MS = 500;
// Heartbeats come each second. This is just short of the third that is missed.
export const SILENCE_MS = 2800;

/**
 * Keeps a WebSocket open for ever. A pulled cable closes nothing, so silence ends one too.
 * @template Frame
 */
export class Socket {
  /** @type {WebSocket | null} */
  #current = null;
  #watchdog = 0;

  /**
   * @param {string} path
   * @param {Hooks<Frame>} hooks
   */
  constructor(path, hooks) {
    this.url = new URL(path, location.href.replace(/^http/, "ws"));
    this.hooks = hooks;
  }

  async connect() {
    try {
      await this.hooks.before?.();
    } catch {
      this.#retry();
      return;
    }
    const socket = new WebSocket(this.url);
    this.#current = socket;
    this.#expectLife();
    socket.onclose = () => this.drop();
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.topic === "heartbeat") this.#expectLife();
      this.hooks.heard(frame);
    };
  }

  /** @param {object} message */
  send(message) {
    const open = this.#current?.readyState === WebSocket.OPEN;
    if (open) this.#current?.send(JSON.stringify(message));
    return open;
  }

  drop() {
    const socket = this.#current;
    if (!socket) return;
    this.#current = null;
    clearTimeout(this.#watchdog);
    Object.assign(socket, { onclose: null, onmessage: null }).close();
    this.#retry();
  }

  #retry() {
    setTimeout(() => this.connect(), RETRY_MS);
    this.hooks.lost();
  }

  #expectLife() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.drop(), SILENCE_MS);
  }
}
