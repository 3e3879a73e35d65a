// Takes a sign-in to a provider of OpenID, OAuth, CAS or SAML, and finishes it on the page that the provider returns to.

const returnKey = "after sign-in";

/** @param {HTMLElement} form The one that begins has data-return, the page to end on. */
export default function signInElsewhere(form) {
  const destination = form.dataset.return;
  form.addEventListener("reply", (event) => {
    event.preventDefault();
    if (destination === undefined) return location.replace(sessionStorage.getItem(returnKey) ?? "/");
    sessionStorage.setItem(returnKey, destination);
    location.assign(/** @type {CustomEvent<{url: string}>} */ (event).detail.url);
  });
  if (destination === undefined) /** @type {HTMLFormElement} */ (form).requestSubmit();
}
