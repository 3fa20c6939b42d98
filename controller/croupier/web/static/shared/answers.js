// The answers to a `choose` prompt. Their keys are those that the console's bar leaves free.

export const ANSWERS = {
  card: { text: "Carte", key: "1" },
  stand: { text: "Non", key: "0" },
  natural: { text: "Natural", key: "8" },
  "no-natural": { text: "No natural", key: "0" },
};
