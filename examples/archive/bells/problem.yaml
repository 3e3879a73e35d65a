problem_format_version: 2025-09
type: pass-fail
name:
  en: Two Bells
  zh: 两口钟
uuid: 82c23dda-adb9-4fa8-b8bb-8d1f6f9c5f5e
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [math, number theory]
limits:
  time_limit: 1
  memory: 256
