// The messages' types, as `Wire.State` and so on. `make check` generates them from the schemas.

import type { Messages, Prompt, ReplyRefused } from "../build/messages.js";

export * from "../build/messages.js";
export as namespace Wire;

type Named<Prefix extends string> = Messages[Extract<keyof Messages, `${Prefix}.${string}`>];
/** `Omit` for each member of a union. */
export type Without<Union, Key extends PropertyKey> = Union extends unknown
  ? Omit<Union, Key>
  : never;

export type Args = Prompt["args"];
/** Before it is given its id. */
export type Command = Without<Named<"command">, "id">;
export type Event = Named<"event">;
/** Whatever comes on a client's own topic. */
export type ClientMessage = Named<"reply"> | Named<"client">;

type Answer<Type> = `reply.${Type & string}` extends keyof Messages
  ? Messages[`reply.${Type & string}`]
  : { ok: true };
export type Reply<Type = unknown> =
  (Answer<Type> & { error?: undefined }) | Pick<ReplyRefused, "ok" | "error">;
