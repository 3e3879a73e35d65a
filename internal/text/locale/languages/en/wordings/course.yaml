# What a course's pages say instead. Each word also stands for itself with a capital.
words:
  a contest: homework
  a contest's: the homework's
  a running contest: running homework
  contest: homework
  contests: homework
  contest or homework: homework
  contest time: working time
  an entrant: a student
  entrant: student
  entrants: students
  player: student
  players: students
  team: group
  teams: groups
  teammates: partners
  a jury: the staff
  jury: staff
  on the jury: among the staff
  organisers: teachers
  a judge: a teacher
  another judge: another teacher
  clarifications: questions

phrases:
  # The top bar is the whole site's.
  "Contests": "Contests"

  # These name what the API or a command takes.
  "%q is not a way to enter. Use open, code or jury.": "%q is not a way to enter. Use open, code or jury."
  "%q is not an audience. Use everyone, entrants or jury.": "%q is not an audience. Use everyone, entrants or jury."
  "There is no view named %q. Use public or jury.": "There is no view named %q. Use public or jury."

  # These speak of other contests too.
  "Others can read this once no contest is using the problem, and in homework once its grades are released.":
    "Students can read this once the grades are released and the problem is not in use elsewhere."
  "The editorial is shown once no contest or homework is using the problem.": "The editorial is shown once the problem is no longer in use."
  "Another contest is using this challenge. Until it ends, its hints stay shut here.":
    "This challenge is in use elsewhere. Until that ends, its hints stay shut here."
  "There is already a contest called %s. Choose another slug.": "The slug %s is taken. Choose another."

  "All contests": "Front page"
  "Ask the jury": "Ask the teachers"
  "From the jury": "From the teachers"
  "From the jury: %s": "From the teachers: %s"
  "The jury's answer": "The teachers' answer"
  "Judge": "Teacher"
  "Before the contest": "Before it opens"
  "Run the jury's solutions": "Run the reference solutions"
  "Only the contest's jury can do that.": "Only the course's staff can do that."
  "Enter the contest to submit.": "Only the course's students can hand in here."
  "You have not entered this contest. Enter it first.": "Only the course's students can do that."
  "Only the jury can enter people, and it has entered nobody.": "The course has no students yet. Add them on its Members page."
  "Nobody has entered yet.": "No students yet."
