// The state of one board page in the browser: it applies the socket's messages, and never computes a
// score. It touches no DOM, so the server's tests run it too. Nothing is changed in place: a row, a cell
// or a task that did not change stays the same object, which tells a renderer what it can skip.

/**
 * @typedef {object} Task
 * @property {string} label
 * @property {string} [title]
 * @property {string} [category]
 * @property {string} [color]
 * @property {number} value
 * @property {number} solves
 * @property {boolean} [withdrawn]
 * @property {boolean} [unreleased]
 */

/**
 * @typedef {object} Cell
 * @property {string} task The task's label.
 * @property {boolean} [solved]
 * @property {number} [attempts]
 * @property {number} [pending]
 * @property {number} [minute]
 * @property {number} [blood]
 * @property {number} [score] Absent where it is the task's value; see cellScore.
 */

/**
 * @typedef {object} Progress
 * @property {number} solved
 * @property {number} penalty
 * @property {number} [first_bloods]
 * @property {string} [last_solve_at]
 */

/**
 * @typedef {object} Standing
 * @property {number} rank 0 for an unofficial entrant.
 * @property {number} entrant
 * @property {number} score
 * @property {string} name
 * @property {string} [organization]
 * @property {string} [organization_kind]
 * @property {string} [avatar]
 * @property {string} [country]
 * @property {string} [logo]
 * @property {string} [photo]
 * @property {boolean} [unofficial]
 * @property {boolean} [cheated]
 * @property {Cell[]} cells
 */

/** @typedef {Standing & Progress} Row */

/**
 * @typedef {object} Head
 * @property {number} total
 * @property {boolean} frozen
 * @property {boolean} final
 * @property {number} next_pull_after
 * @property {string} rules
 */

/** @typedef {Head & {version: number, tasks: Task[], rows: Row[]}} Page */

/** @typedef {Progress & {index: number, cells?: Cell[]}} RowChange */

/**
 * @typedef {object} Update
 * @property {"update"} type
 * @property {number} from
 * @property {number} version
 * @property {Head} [head]
 * @property {Task[]} [tasks]
 * @property {{index: number, value: number, solves: number}[]} [values]
 * @property {(Row | [number, number])[]} [order] Whole rows, and runs of old ones as [first, count].
 * @property {RowChange[]} [changes]
 * @property {number[]} [ranks]
 * @property {number[]} [scores]
 */

/** @typedef {{type: "reset", version: number, page: Page}} Reset */
/** @typedef {{type: "verdict", submission: number, task: string, verdict: string}} Verdict */
/** @typedef {{type: "notice", topic: string}} Notice */
/**
 * @typedef {object} Values
 * @property {"standing"} type
 * @property {boolean} frozen
 * @property {{label: string, value: number, solves: number}[]} tasks Those that have changed.
 * @property {{rank: number, score: number, solved: number}} [own]
 */

/** @typedef {Update | Reset | Values | Verdict | ((Notice | {type: "unfreeze"}) & {spread_ms?: number})} Message */

/**
 * Returns the page after a message. It is null if an update does not fit the page: the caller then
 * connects again, and gets a reset.
 *
 * @param {Page | null} page
 * @param {Message} message
 * @returns {Page | null}
 */
export function applyMessage(page, message) {
  if (message.type === "reset") return message.page;
  if (message.type !== "update") return page;
  if (page?.version !== message.from) return null;
  const tasks = [...(message.tasks ?? page.tasks)];
  for (const { index, value, solves } of message.values ?? []) {
    tasks[index] = { ...tasks[index], value, solves };
  }
  const rows = updateRows(page.rows, tasks, message);
  return { ...page, ...message.head, version: message.version, tasks, rows };
}

/**
 * @param {Cell} cell
 * @param {Task} task The cell's task.
 * @returns {number}
 */
export function cellScore(cell, task) {
  return cell.score ?? task.value;
}

/**
 * @param {Row[]} old
 * @param {Task[]} tasks
 * @param {Update} update
 * @returns {Row[]}
 */
function updateRows(old, tasks, update) {
  const rows = (update.order ?? old).flatMap((item) =>
    Array.isArray(item) ? old.slice(item[0], item[0] + item[1]) : [item],
  );
  for (const change of update.changes ?? []) {
    rows[change.index] = changeRow(rows[change.index], tasks, change);
  }
  return rows.map((row, index) => {
    const rank = update.ranks?.[index] ?? old[index].rank;
    const score = update.scores?.[index] ?? row.score;
    return rank === row.rank && score === row.score ? row : { ...row, rank, score };
  });
}

/**
 * @param {Row} row
 * @param {Task[]} tasks
 * @param {RowChange} change
 * @returns {Row}
 */
function changeRow(row, tasks, change) {
  const { index: _index, cells: changed = [], ...progress } = change;
  const { first_bloods: _bloods, last_solve_at: _lastSolve, ...kept } = row;
  const byTask = new Map([...row.cells, ...changed].map((cell) => [cell.task, cell]));
  return { ...kept, ...progress, cells: tasks.flatMap((task) => byTask.get(task.label) ?? []) };
}
