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
"You have %d minutes":
  one: "You have %d minute"
  other: "You have %d minutes"
"You have %d minutes from when you start your timer, up to the end.":
  one: "You have %d minute from when you start your timer, up to the end."
  other: "You have %d minutes from when you start your timer, up to the end."
"You can submit at most %d times a minute.":
  one: "You can submit at most %d time a minute."
  other: "You can submit at most %d times a minute."
"%s: %s The %d files before it were taken.":
  one: "%s: %s The %d file before it was taken."
  other: "%s: %s The %d files before it were taken."
"%d submissions were sent outside the new times. They will no longer count, unless their entrants have times of their own.":
  one: "%d submission was sent outside the new times. It will no longer count, unless its entrant has times of its own."
  other: "%d submissions were sent outside the new times. They will no longer count, unless their entrants have times of their own."
"Use these %d tests":
  one: "Use this %d test"
  other: "Use these %d tests"
"The suite has %d tests, worth %s points.":
  one: "The suite has %d test, worth %s points."
  other: "The suite has %d tests, worth %s points."
