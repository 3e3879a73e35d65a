problem_format_version: 2025-09
type: pass-fail
name:
  en: Two Piles
  zh: 两堆硬币
uuid: 6513270e-269e-4d37-b2a7-4de452e6b438
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [warm-up]
limits:
  time_limit: 1
  memory: 256
