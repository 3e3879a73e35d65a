// Calls to the API. A failure is an Error whose message can be shown as it is.

import { t } from "./text.js";

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server was not reached.
   * @param {{code?: string, go_on_with?: string, stored?: Record<string, unknown>} | null} problem The server's document.
   */
  constructor(message, status, problem) {
    super(message);
    this.status = status;
    this.problem = problem ?? {};
  }
}

/**
 * @typedef {object} Options
 * @property {Record<string, string>} [headers]
 * @property {(fraction: number) => void} [progress] Told how much of the body has been sent.
 */

/**
 * @param {string} method
 * @param {string} path Under /api/v1.
 * @param {unknown} [body] A Blob or a FormData is sent as it is, an object whose files are Files as a form, and
 *   anything else as JSON.
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export function call(method, path, body, { headers = {}, progress } = {}) {
  return new Promise((resolve, reject) => {
    // Unlike fetch, this reports the progress of an upload.
    const request = new XMLHttpRequest();
    request.open(method, `/api/v1${path}`);
    request.responseType = "json";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    if (progress) request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onloadend = () => {
      const { status, response } = request;
      if (status >= 200 && status < 300) return resolve(response);
      const message =
        response?.detail ?? t("The server cannot be reached. What you typed is still here; try again.");
      reject(new Refusal(message, status, response));
    };
    if (body === undefined || body instanceof Blob || body instanceof FormData) return request.send(body);
    if (hasFiles(body)) return request.send(formOf(body));
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}

/**
 * @param {any} body
 * @returns {body is {files: File[]}}
 */
function hasFiles(body) {
  return body?.files?.[0] instanceof File;
}

/**
 * Files go as bytes, straight from the disk, so that what is judged is exactly what was saved.
 *
 * @param {{files: File[]}} body
 */
function formOf({ files, ...fields }) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) form.append(name, String(value));
  for (const file of files) form.append("files", file);
  return form;
}
