# Redis, PostgreSQL and RabbitMQ for the engines on this machine: docker compose up --wait
# With two engines as well, given III_TOKEN: docker compose --profile engines up --build --wait
x-engine: &engine
  profiles: [engines]
  build: .
  environment:
    # From your shell. An engine does not start without it.
    III_TOKEN:
    REDIS_URL: redis://redis:6379
  volumes:
    - ./deploy/engine.yaml:/srv/iii/config.yaml:ro
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped
  # Longer than shutdown_timeout_ms, so that a drain is never cut short.
  stop_grace_period: 15s

services:
  engine-1:
    <<: *engine
    ports:
      - "127.0.0.1:49134:49134"
      - "127.0.0.1:3113:3113"

  engine-2:
    <<: *engine
    ports:
      - "127.0.0.1:49135:49134"

  redis:
    image: redis:7.4
    # A write is on disk before it is acknowledged, and a full server refuses writes and keeps its keys.
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    ports:
      - "127.0.0.1:6379:6379"
    volumes:
      - redis-data:/data
    restart: unless-stopped
    healthcheck:
      # redis-cli also exits with 0 while the server is still loading its data.
      test: redis-cli ping | grep -q PONG
      interval: 5s
      timeout: 5s
      retries: 12

  postgres:
    # By default a commit is on disk before it is acknowledged.
    image: postgres:17
    environment:
      POSTGRES_USER: iii
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-iii}
    ports:
      - "127.0.0.1:5432:5432"
    volumes:
      - postgres-data:/var/lib/postgresql/data
    restart: unless-stopped
    stop_grace_period: 1m
    healthcheck:
      # Over TCP, because the server that sets a new volume up listens only on its socket, and then stops.
      test: pg_isready --quiet --host 127.0.0.1 --username iii
      interval: 5s
      timeout: 5s
      retries: 12

  rabbitmq:
    image: rabbitmq:4.1
    # RabbitMQ files its data under the host's name, so a container with a new name would start empty.
    hostname: rabbitmq
    environment:
      # After a crash, the broker would otherwise hold some delayed jobs back for three minutes.
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: -rabbit dead_letter_worker_publisher_confirm_timeout 10000
    ports:
      - "127.0.0.1:5672:5672"
    volumes:
      - rabbitmq-data:/var/lib/rabbitmq
    restart: unless-stopped
    stop_grace_period: 1m
    healthcheck:
      # Run as root, an early check could create an Erlang cookie that the server cannot read.
      test: gosu rabbitmq rabbitmq-diagnostics -q check_port_connectivity
      interval: 10s
      timeout: 15s
      retries: 6
      start_period: 30s

volumes:
  redis-data:
  postgres-data:
  rabbitmq-data:
