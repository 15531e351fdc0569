# The stack of `semtag up` in containers, on the same loopback ports, so that `semtag send`,
# `tail`, `status` and `model` find it with no settings. See docs/deploy.md.
name: semtag

x-settings: &settings
  SEMTAG_BROKERS: kafka:9092
  SEMTAG_MODEL: redis://redis:6379/0
  SEMTAG_MODEL_BUDGET:
  SEMTAG_MONITOR_PORT: "19100"

x-logging: &logging
  driver: local # rotates, where the default driver grows for ever

x-service: &service
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      LANGUAGES: ${SEMTAG_LANGUAGES:-en}
      TEACHER: ${SEMTAG_TRAINER_METHOD:-deep}
  environment: *settings
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:19100/ready')"]
    interval: 15s
    start_period: 2m
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  logging: *logging

services:
  trainer:
    <<: *service
    command: [run, trainer]

  tagger:
    <<: *service
    command: [run, tagger]

  web:
    <<: *service
    command: [run, web]
    profiles: [web]
    environment:
      <<: *settings
      SEMTAG_WEB_HOST: 0.0.0.0
      SEMTAG_WEB_TOKEN:
    ports: ["127.0.0.1:18080:18080"]

  feeds:
    <<: *service
    command: [run, feeds]
    profiles: [feeds]
    environment:
      <<: *settings
      SEMTAG_FEEDS:

  kafka:
    image: apache/kafka:4.1.2
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:9092,HOST://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:9092,HOST://127.0.0.1:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    ports: ["127.0.0.1:19092:19092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "echo > /dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:8
    command: [redis-server, /etc/redis.conf, --bind, 0.0.0.0, --protected-mode, "no"]
    ports: ["127.0.0.1:16379:6379"]
    volumes: ["redis:/data", "./deploy/redis.conf:/etc/redis.conf:ro"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    logging: *logging

volumes:
  kafka:
  redis:
