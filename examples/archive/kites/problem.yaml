problem_format_version: 2025-09
type: pass-fail
name:
  en: Rising Kites
  zh: 步步高的风筝
uuid: 9561d903-5ae2-4ca6-8e76-cee6effb7a50
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [dynamic programming, binary search]
limits:
  time_limit: 1
  memory: 256
