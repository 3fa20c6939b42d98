import { counts, overview } from "../../pit/overview.js";
import { t } from "../../shared/words.js";
import { heading } from "../parts.js";

/** @returns {Promise<Dom.Child>} */
export async function pitPage() {
  return [heading(t("Pit overview"), null, counts), overview("/socket")];
}
