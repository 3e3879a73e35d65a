// Tables that exist only in the page, as files that a spreadsheet opens.

/**
 * @param {(string | undefined)[][]} rows
 * @returns {Blob}
 */
export function csv(rows) {
  // The apostrophe keeps a spreadsheet from taking a name for a formula.
  const quoted = (cell = "") => `"${cell.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(quoted).join(",")}\r\n`)], { type: "text/csv" });
}
