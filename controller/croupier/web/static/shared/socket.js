const RETRY_MS = 500;
// Heartbeats come each second. This is just short of the third that is missed.
export const SILENCE_MS = 2800;

/**
 * Keeps a WebSocket open for ever. A pulled cable closes nothing, so silence ends one too.
 * `before` runs ahead of each attempt, and may throw to put it off.
 */
export class Socket {
  #current = null;
  #watchdog = 0;

  constructor(path, { before, opened, heard, lost }) {
    this.url = new URL(path, location.href.replace(/^http/, "ws"));
    this.hooks = { before, opened, heard, lost };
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
    socket.onopen = () => this.hooks.opened?.();
    socket.onclose = () => this.drop();
    socket.onmessage = ({ data }) => {
      const { topic, payload } = JSON.parse(data);
      if (topic === "heartbeat") this.#expectLife();
      this.hooks.heard(topic, payload);
    };
  }

  send(message) {
    const open = this.#current?.readyState === WebSocket.OPEN;
    if (open) this.#current.send(JSON.stringify(message));
    return open;
  }

  drop() {
    const socket = this.#current;
    if (!socket) return;
    this.#current = null;
    clearTimeout(this.#watchdog);
    Object.assign(socket, { onopen: null, onclose: null, onmessage: null }).close();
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
