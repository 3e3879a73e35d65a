# Laid over course.yaml.
words:
  a contest: an exam
  a contest's: an exam's
  a running contest: a running exam
  contest: exam
  contests: exams

phrases:
  "Delete this homework": "Delete this exam"
