problem_format_version: 2025-09
type: pass-fail
name:
  en: Orchard Fence
  zh: 果园的篱笆
uuid: 9531985d-5d9d-49f8-9818-e811892f902b
source: Podium demo
license: permission
rights_owner: The Podium authors
keywords: [geometry]
limits:
  time_limit: 1
  memory: 256
