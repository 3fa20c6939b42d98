// Holds back all that a table's socket reports, the loss of it included, in one queue.

// Ten minutes of the fastest table are a fraction of this.
const WAITING_MAX = 5000;
const SHOWN = ["status", "state", "board", "heartbeat"];

/**
 * @param {import("../shared/table.js").Table} table
 * @param {number} delayMs
 */
export function delay({ socket }, delayMs) {
  const { heard, lost } = socket.hooks;
  /** @type {{ due: number, tell: () => void }[]} */
  let waiting = [];
  let timer = 0;

  const release = () => {
    clearTimeout(timer);
    while (waiting.length > 0 && waiting[0].due <= performance.now()) waiting.shift()?.tell();
    if (waiting.length > 0) timer = setTimeout(release, waiting[0].due - performance.now());
  };

  /** @param {() => void} tell */
  const hold = (tell) => {
    if (waiting.length < WAITING_MAX) {
      waiting.push({ due: performance.now() + delayMs, tell });
      release();
    } else {
      // Nothing may go early to make room, so it starts again as if reloaded.
      waiting = [];
      lost();
      socket.drop();
    }
  };

  socket.hooks = {
    heard: (frame) => SHOWN.includes(frame.topic) && hold(() => heard(frame)),
    lost: () => hold(lost),
  };
}
