// Loads a page again that the server could not give yet, such as a board that is still loading.

export default function retry() {
  setTimeout(() => location.reload(), 3000 * (1 + Math.random()));
}
