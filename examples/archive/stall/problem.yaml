problem_format_version: 2025-09
type: pass-fail
name:
  en: The Best Stretch
  zh: 最好的一段日子
uuid: a8a01aa8-1a80-408b-9986-7068f970585f
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [dynamic programming]
limits:
  time_limit: 1
  memory: 256
