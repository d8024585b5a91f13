# A public world on one host: a container for each role, with NATS and PostgreSQL.
# docs/deploying.md says how to make .env and the folder secrets, which this file needs.
name: multiverse

x-settings: &settings
  MULTIVERSE_WORLDNAME: ${WORLD:-sampleworld}
  MULTIVERSE_DB_URL: jdbc:postgresql://postgres:5432/world
  MULTIVERSE_DB_USER: multiverse
  MULTIVERSE_DB_PASSWORD_FILE: /run/secrets/db_password
  MULTIVERSE_BUS_URL: nats://nats:4222
  MULTIVERSE_BUS_USER: multiverse
  MULTIVERSE_BUS_PASSWORD_FILE: /run/secrets/bus_password

x-public-settings: &public-settings
  <<: *settings
  MULTIVERSE_BOT_KEY_FILE: /run/secrets/bot_key
  MULTIVERSE_TLS_CERTIFICATE: /tls/fullchain.pem
  MULTIVERSE_TLS_KEY: /tls/privkey.pem
  MULTIVERSE_WEB_HOSTS: ${GAME_HOST:?set GAME_HOST in .env to the name in the certificate}
  MULTIVERSE_PUBLIC_WEBPORT: "443"
  MULTIVERSE_REGISTRATION: ${REGISTRATION:-closed}

x-world: &world ./config/${WORLD:-sampleworld}:/opt/multiverse/config/${WORLD:-sampleworld}:ro

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-role: &role
  <<: *service
  build: .
  environment: *settings
  secrets: [db_password, bus_password]
  volumes: [*world]
  depends_on:
    postgres:
      condition: service_healthy
    nats:
      condition: service_started
  # Longer than multiverse.drain_timeout and multiverse.shutdown_timeout together.
  stop_grace_period: 45s
  ulimits:
    nofile: 65536

services:
  login:
    <<: *role
    command: [login, --foreground, --name, login]
    environment:
      <<: *public-settings
      MULTIVERSE_CONSOLE_PORT: "5300"
      MULTIVERSE_CONSOLE_ADDRESS: 0.0.0.0
      MULTIVERSE_CONSOLE_PASSWORD_FILE: /run/secrets/console_password
    secrets: [db_password, bus_password, bot_key, console_password]
    # The whole folder is mounted, so that a renewed certificate is seen.
    volumes: [*world, "./secrets/tls:/tls:ro"]
    ports: ["443:5080", "5040:5040", "5040:5040/udp", "127.0.0.1:5300:5300"]

  proxy_1:
    <<: *role
    command: [proxy, --foreground, --name, proxy_1]
    environment: *public-settings
    secrets: [db_password, bus_password, bot_key]
    volumes: [*world, "./secrets/tls:/tls:ro"]
    ports: ["5081:5081", "5050:5050", "5050:5050/udp"]

  wmgr_1:
    <<: *role
    command: [wmgr, --foreground, --name, wmgr_1]

  mob_1:
    <<: *role
    command: [mob, --foreground, --name, mob_1]

  social_1:
    <<: *role
    command: [social, --foreground, --name, social_1]

  nats:
    <<: *service
    image: nats:2-alpine
    # The quotes keep NATS from reading a password that starts with digits as a number.
    command:
      - sh
      - -c
      - BUS_PASSWORD="'$$(cat /run/secrets/bus_password)'" exec nats-server --config /etc/nats/nats.conf
    secrets: [bus_password]
    volumes: ["./config/docker/nats.conf:/etc/nats/nats.conf:ro"]

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_DB: world
      POSTGRES_USER: multiverse
      POSTGRES_PASSWORD_FILE: /run/secrets/db_password
    secrets: [db_password]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, since during its first start the server listens only on its socket file.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, multiverse, --dbname, world]
      interval: 5s
      start_period: 60s

secrets:
  db_password:
    file: secrets/db_password
  bus_password:
    file: secrets/bus_password
  bot_key:
    file: secrets/bot_key
  console_password:
    file: secrets/console_password

volumes:
  database:
