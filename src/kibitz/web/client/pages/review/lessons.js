// Adding a review's words and mistakes to the study box.

import { jobIn } from "../../components/job.js";
import { addedText } from "../../components/study-box.js";
import { queryOf } from "../../lib/address.js";
import { el, fill } from "../../lib/dom.js";

/** @import { Added } from "../../components/study-box.js" */

const NOTHING = "There is no word to study here, and no mistake with one clear answer.";

/**
 * The work and its outcome are shown in `place`. It goes on to its end if that is emptied.
 * @param {HTMLElement} place
 * @param {string} id
 * @param {{ game?: number, seat?: number | null, player?: string }} whose
 */
export async function addToStudy(place, id, whose) {
  if (place.querySelector("k-job")) return;
  fill(place);
  const job = jobIn(place);
  try {
    /** @type {Added & { lexicon: string } | undefined} */
    const found = await job.run(`/reviews/${id}/study`, whose, "Making puzzles");
    if (!found || !job.isConnected) return;
    const link = el("a", { href: `/study${queryOf({ lexicon: found.lexicon })}` }, "Study");
    const told = found.added || found.already ? [addedText(found), " ", link] : NOTHING;
    place.append(el("p", { class: "note", role: "status" }, told));
  } finally {
    job.remove();
  }
}
