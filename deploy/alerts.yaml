# Rules for Prometheus. Scrape each node's /metrics as the job "podium", with an administrator's token:
#
#   - job_name: podium
#     authorization: {credentials_file: /etc/prometheus/podium-token}
#     static_configs: [{targets: ["10.0.0.11:8080", "10.0.0.12:8080"]}]
groups:
  - name: podium
    rules:
      - alert: PodiumNodeDown
        expr: up{job="podium"} == 0
        for: 1m
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: PodiumDatabaseAway
        expr: podium_db_away == 1
        for: 15s
        annotations: {summary: "{{ $labels.instance }} cannot reach the database, so it refuses submissions."}
      - alert: PodiumDiskLow
        expr: podium_disk_low == 1
        for: 1m
        annotations: {summary: "{{ $labels.instance }} has less than 1 GiB of disk left."}
      - alert: PodiumSubmissionsWait
        expr: max(podium_queue_age_seconds) > 120
        for: 1m
        annotations: {summary: "A submission has waited for more than two minutes. Look at the Workers page."}
      - alert: PodiumNothingIsJudged
        expr: max(podium_queue_depth) > 0 and sum(rate(podium_judgements_total[3m])) == 0
        for: 2m
        annotations: {summary: "Jobs wait, and no worker has finished one."}
      - alert: PodiumRefusesRequests
        expr: sum by (instance) (rate(podium_request_seconds_count{status="503"}[2m])) > 1
        for: 2m
        annotations: {summary: "{{ $labels.instance }} is overloaded, or its disk is full. Its log has the cause."}
      - alert: PodiumBoardBehind
        expr: min_over_time(podium_board_lag_entries[1m]) > 0
        annotations: {summary: "A board on {{ $labels.instance }} stays behind its ledger."}
