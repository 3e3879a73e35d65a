# English is its own key, so it lists only what changes with a count.
"%d entrants":
  one: "%d entrant"
  other: "%d entrants"
"%d new replies":
  one: "%d new reply"
  other: "%d new replies"
"%d pages":
  one: "%d page"
  other: "%d pages"
"%d problems":
  one: "%d problem"
  other: "%d problems"
"%d replies":
  one: "%d reply"
  other: "%d replies"
"%d secret tests are in no subtask, so they are worth nothing.":
  one: "%d secret test is in no subtask, so it is worth nothing."
  other: "%d secret tests are in no subtask, so they are worth nothing."
"%d solves":
  one: "%d solve"
  other: "%d solves"
"%d submissions in the last year":
  one: "%d submission in the last year"
  other: "%d submissions in the last year"
"%d tests":
  one: "%d test"
  other: "%d tests"
"%d things to mend":
  one: "%d thing to mend"
  other: "%d things to mend"
"%d tries":
  one: "%d try"
  other: "%d tries"
