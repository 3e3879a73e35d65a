// Fills a hidden field with the reader's time zone.

/** @param {HTMLInputElement} field */
export default function zone(field) {
  field.value = new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
