// Tells a learning platform that its registration is done, so that it closes this page.

export default function registered() {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
