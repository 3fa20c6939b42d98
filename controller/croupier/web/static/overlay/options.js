// What the overlay's address asks for. A mistake is never passed over, as an overlay that ran
// without its delay would show each result ahead of the video.

import { ROAD_NAMES } from "../shared/roads.js";
import { list, t } from "../shared/words.js";

const DELAY_SECONDS_MAX = 600;
const ROADS = [...ROAD_NAMES, "none"];
const OPTIONS = ["delay", "road", "lang"];

/**
 * @param {URL} address
 * @returns {{ delayMs: number, road: string | null } | { complaint: string }}
 */
export function optionsOf({ searchParams, search, hash }) {
  const delay = searchParams.get("delay") ?? "0";
  const seconds = /^\d*[.,]?\d+$/.test(delay.trim()) ? Number(delay.replace(",", ".")) : Infinity;
  const mentions = (search + hash).match(/delay/gi)?.length ?? 0;
  const given = searchParams.has("delay");
  const misspelt = !given && [...searchParams.keys()].some((name) => !OPTIONS.includes(name));
  if (seconds > DELAY_SECONDS_MAX || mentions > Number(given) || misspelt) {
    const complaint = t("Give the delay once, in seconds from 0 to {most}, as in {example}", {
      most: DELAY_SECONDS_MAX,
      example: "?road=big_road&delay=2.5",
    });
    return { complaint };
  }
  const asked = searchParams.get("road") ?? "big_road";
  const road = asked.trim().toLowerCase().replace(/[- ]/g, "_");
  if (!ROADS.includes(road)) {
    const roads = list(ROADS, "disjunction");
    return {
      complaint: t("There is no road “{road}”. Use {roads}.", { road: asked.slice(0, 30), roads }),
    };
  }
  return { delayMs: seconds * 1000, road: road === "none" ? null : road };
}
