# See docs/deployment.md. Both passwords come from a file .env beside this one.
name: floodloss

x-floodloss: &floodloss
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    FLOODLOSS_DATABASE_URL: postgresql://floodloss:${DATABASE_PASSWORD:?see docs/deployment.md}@database/floodloss
    FLOODLOSS_BROKER_URL: redis://:${BROKER_PASSWORD:?see docs/deployment.md}@broker:6379/0

x-after-migration: &after-migration
  migrate: {condition: service_completed_successfully}
  broker: {condition: service_healthy}

services:
  database:
    image: postgis/postgis:18-3.6  # On Debian 13, whose GEOS is 3.13.
    platform: linux/amd64  # It is built for no other, so ARM machines emulate it.
    restart: unless-stopped
    environment:
      POSTGRES_USER: floodloss
      POSTGRES_DB: floodloss
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?see docs/deployment.md}
    command:
      - postgres
      - --shared_buffers=1GB
      - --work_mem=32MB
      - --maintenance_work_mem=256MB
      - --max_wal_size=4GB
      - --max_connections=300
      - --random_page_cost=1.1
      # Failed statements and rows may hold survey addresses.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 1gb
    stop_grace_period: 1m
    ports: ["127.0.0.1:${DATABASE_PORT:-5432}:5432"]
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      # Over TCP: while the image sets itself up, only the socket answers.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, floodloss]
      interval: 5s
      start_period: 2m

  broker:
    image: redis:8
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${BROKER_PASSWORD:?see docs/deployment.md}
    # It only carries messages, so it saves nothing.
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  migrate:
    <<: *floodloss
    command: [migrate]
    depends_on:
      database: {condition: service_healthy}

  api:
    <<: *floodloss
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    restart: unless-stopped
    depends_on: *after-migration
    ports: ["127.0.0.1:${API_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 1m

  worker:
    <<: *floodloss
    command: [worker, --cores, "${WORKER_CORES:-2}"]
    restart: unless-stopped
    depends_on: *after-migration
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, floodloss, worker, --check]
      interval: 1m
      start_period: 1m

volumes:
  database:
