problem_format_version: 2025-09
type: pass-fail
name:
  en: Lighthouse Stairs
  zh: 灯塔的楼梯
uuid: d23f0824-128b-4f33-8c5c-7fd0a6a3a450
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [dynamic programming]
limits:
  time_limit: 1
  memory: 256
