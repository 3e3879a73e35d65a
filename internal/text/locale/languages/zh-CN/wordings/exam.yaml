# Laid over course.yaml.
words:
  比赛: 考试
  本场比赛: 本场考试
  这场比赛: 这场考试
  一场比赛: 一场考试
  整场比赛: 整场考试
  赛前检查: 考前检查
  开赛: 开考

phrases:
  "Delete this homework": "删除这场考试"
