problem_format_version: 2025-09
type: pass-fail
name:
  en: Exact Fare
  zh: 正好的船票钱
uuid: 4f426dcb-b394-4b36-bb2d-420f0f88080b
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [dynamic programming, knapsack]
limits:
  time_limit: 1
  memory: 256
