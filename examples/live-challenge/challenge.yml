name: Back Room
category: web
description: |
  This shop runs for your team alone, and has your own flag in it. Press **Start**, and then [look around]({{url}}).
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
# [TEAM_HASH] gives each team a flag of its own, and so an instance of its own.
flags:
  - podium{back_room_[TEAM_HASH]}
protocol: http
