problem_format_version: 2025-09
type: pass-fail
name:
  en: Boats for All
  zh: 人人有船
uuid: cbd21495-259a-4ac5-a4ea-3e9721dacdf5
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [warm-up, math]
limits:
  time_limit: 1
  memory: 256
