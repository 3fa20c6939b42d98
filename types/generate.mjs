// Turns the AsyncAPI document on the standard input into the TypeScript types of its messages.

import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const { components } = await json(process.stdin);
const messages = Object.entries(components.messages).map(([name, { payload }]) => [name, payload]);
for (const [name, schema] of Object.entries(components.schemas)) {
  schema.title = name.replace(/(?:^|[._])(\w)/g, (_, letter) => letter.toUpperCase());
}
const all = {
  type: "object",
  properties: Object.fromEntries(messages),
  required: messages.map(([name]) => name),
  components: { schemas: components.schemas },
};
// A field that no schema names is then a mistake in a page.
process.stdout.write(await compile(all, "Messages", { additionalProperties: false }));
