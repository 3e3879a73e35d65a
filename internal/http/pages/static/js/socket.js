// A WebSocket that keeps coming back.

import { unsavedForms } from "./fields.js";

/**
 * @typedef {object} Listener
 * @property {() => string} path Under /api/v1. It is asked for at each attempt.
 * @property {(message: import("./board-state.js").Message) => void} message
 * @property {(again: boolean) => void} opened
 * @property {() => void} closed
 * @property {() => number} patience The least milliseconds between two attempts.
 */

const longestWait = 30_000;
const accessLost = 1008;

/** A form that is in use finds out what has happened when it is sent. */
function reloadUnlessInUse() {
  if (!document.querySelector("[aria-busy=true]") && unsavedForms(document).length === 0) location.reload();
}

/**
 * @param {Listener} listener
 * @returns {() => void} Drops the connection, which is then made again.
 */
export function keepConnected(listener) {
  let failures = 0;
  let again = false;
  /** @type {WebSocket} */
  let socket;
  const connect = () => {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1${listener.path()}`);
    socket.onopen = () => {
      failures = 0;
      listener.opened(again);
    };
    socket.onmessage = (event) => listener.message(JSON.parse(event.data));
    socket.onclose = (event) => {
      again = true;
      // The reader has signed out, entered or been moved, so the whole page is out of date.
      if (event.code === accessLost) setTimeout(reloadUnlessInUse, 1000);
      listener.closed();
      // The jitter keeps a whole hall from coming back in the same instant.
      const wait = Math.min(longestWait, listener.patience() * 2 ** failures++);
      setTimeout(connect, wait * (1 + Math.random()));
    };
  };
  connect();
  return () => socket.close();
}
