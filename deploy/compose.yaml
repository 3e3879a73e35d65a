# Two nodes behind nginx, on PostgreSQL and Redis, at http://127.0.0.1:8080.
#
#   DB_PASSWORD=... docker compose up -d     the nodes' log has the link that creates the administrator
#   DB_PASSWORD=... WORKER_TOKEN=... docker compose --profile judge up -d     with a token from the Workers page
name: podium

x-podium: &podium
  image: podium
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped

x-node: &node
  <<: *podium
  depends_on: [database, redis]
  volumes: ["files:/files"]
  environment:
    PODIUM_SLOTS: "0"
    PODIUM_DB: postgres://podium:${DB_PASSWORD:?}@database/podium
    PODIUM_REDIS: redis://redis
    PODIUM_BLOBS: file:///files
    PODIUM_TRUSTED_PROXIES: 10.0.0.10

services:
  # The addresses are those in nginx.conf.
  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports: ["127.0.0.1:8080:80"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    networks: {default: {ipv4_address: 10.0.0.10}}
  node-1:
    <<: *node
    networks: {default: {ipv4_address: 10.0.0.11}}
  node-2:
    <<: *node
    networks: {default: {ipv4_address: 10.0.0.12}}
  worker:
    <<: *podium
    profiles: [judge]
    command: [worker]
    privileged: true
    environment: {PODIUM_SERVER: "http://nginx", PODIUM_TOKEN: "${WORKER_TOKEN:-}"}
  database:
    image: postgres:17
    restart: unless-stopped
    environment: {POSTGRES_USER: podium, POSTGRES_PASSWORD: "${DB_PASSWORD:?}"}
    volumes: ["database:/var/lib/postgresql/data"]
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

networks:
  default:
    ipam: {config: [{subnet: 10.0.0.0/24, ip_range: 10.0.0.128/25}]}

volumes:
  database:
  files:
