// Saves the password links of a class as a table, for a mail merge. The server cannot show them again.

import { csv } from "./csv.js";
import { make } from "./dom.js";
import { t } from "./text.js";
import { toast } from "./toast.js";

/** @typedef {{name: string, display_name: string, email?: string, path: string}} Link */

/** @param {HTMLElement} form */
export default function passwordLinks(form) {
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    const { links, withheld } = /** @type {CustomEvent<{links: Link[], withheld?: string[]}>} */ (event)
      .detail;
    const rows = links.map((link) => [link.name, link.display_name, link.email, location.origin + link.path]);
    const href = URL.createObjectURL(csv([["username", "name", "email", "link"], ...rows]));
    make("a", { href, download: "password-links.csv" }).click();
    toast(t("Links saved: %d. Each works once, within a day.", links.length), "good");
    if (withheld) toast(t("Ask an administrator for the links of: %s", withheld.join(", ")), "bad");
  });
}
