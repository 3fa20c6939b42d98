// Who is signed in, and what every page shows of the floor.

import { get } from "./server.js";

const RETRY_MS = 1000;

/** @returns {Promise<Office.Session>} */
async function fetchSession() {
  for (;;) {
    const found = await get("/api/session").catch(() => null);
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export const session = await fetchSession();
/** The server enforces this. A page only leaves out what would be refused. */
export const isManager = session.member.role === "manager";
