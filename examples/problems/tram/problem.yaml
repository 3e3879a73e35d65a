problem_format_version: 2025-09
type: pass-fail
name:
  en: One Free Ride
  zh: 一次免费乘车
uuid: 7cf20724-d953-4e26-9d87-cec31f7296ab
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [graphs, shortest paths]
limits:
  time_limit: 2
  memory: 256
