# What a course's pages say instead.
words:
  比赛: 作业
  本场比赛: 本次作业
  这场比赛: 这次作业
  一场比赛: 一次作业
  整场比赛: 整次作业
  比赛或作业: 作业
  赛制: 规则
  赛题: 题目
  赛场: 考场
  赛前检查: 发布前检查
  开赛: 开始
  参赛: 参加
  参赛者: 学生
  选手: 学生
  裁判: 教师
  裁判组: 教学团队
  裁判台: 工作台
  主办方: 教师
  队伍: 小组
  支队伍: 个小组
  队名: 组名
  队长: 组长
  队员: 组员
  队友: 组员
  每队: 每组
  各队: 各组
  本队: 本组
  全队: 全组
  该队: 该组
  组队: 分组

phrases:
  # The top bar is the whole site's.
  "Contests": "比赛"

  # These speak of other contests too.
  "Others can read this once no contest is using the problem, and in homework once its grades are released.":
    "成绩发布且别处不再使用这道题后，学生即可阅读。"
  "The editorial is shown once no contest or homework is using the problem.": "这道题不再被使用后才会显示题解。"
  "Another contest is using this challenge. Until it ends, its hints stay shut here.": "别处正在使用这道题目。在其结束前，这里不能查看提示。"
  "There is already a contest called %s. Choose another slug.": "短名 %s 已被占用，请换一个。"

  "All contests": "首页"
  "Jury": "教学管理"
  "Only the contest's jury can do that.": "只有本课程的教学团队可以执行此操作。"
  "Enter the contest to submit.": "只有本课程的学生可以在此提交。"
  "You have not entered this contest. Enter it first.": "只有本课程的学生可以执行此操作。"
  "Only the jury can enter people, and it has entered nobody.": "课程还没有学生。请在课程的“成员”页添加。"
  "Nobody has entered yet.": "还没有学生。"
