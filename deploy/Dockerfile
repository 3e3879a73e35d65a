# From the root of the repository: docker build -f deploy/Dockerfile -t podium .
FROM node:22-bookworm-slim AS libraries
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY . .
RUN node scripts/bundle.js

FROM golang:1.26-bookworm AS build
WORKDIR /source
COPY --from=libraries /source .
RUN CGO_ENABLED=0 go build -o /podium .

# One image serves and judges. A container that judges must be privileged.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates gcc g++ default-jdk-headless python3 pypy3 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /podium /usr/bin/podium
ENV PODIUM_DATA=/data PODIUM_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["podium"]
CMD ["serve"]
