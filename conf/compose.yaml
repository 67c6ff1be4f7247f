# Two Tally nodes on Redis and MongoDB. From the project's root, once:
#
#   (umask 077; printf 'TALLY_API_KEY=%s\nSTORE_PASSWORD=%s\n' \
#     "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" > conf/.env)
#   docker compose -f conf/compose.yaml up -d --build
name: tally

x-node: &node
  build: ..
  environment:
    TALLY_API_KEY: ${TALLY_API_KEY:?set it in conf/.env}
    TALLY_REDIS_URL: redis://:${STORE_PASSWORD:?set it in conf/.env}@redis:6379
    TALLY_MONGO_URL: mongodb://tally:${STORE_PASSWORD}@mongo:27017/tally?authSource=admin
  networks: [default, stores]
  depends_on:
    redis: {condition: service_healthy}
    mongo: {condition: service_healthy}
  mem_limit: 1g
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  restart: unless-stopped

services:
  tally-1:
    <<: *node
    ports: ["127.0.0.1:8080:8080"]

  tally-2:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]

  redis:
    image: docker.io/library/redis:8
    # Every acknowledged write is on disk, and a full Redis refuses writes instead of dropping marks.
    command: >-
      redis-server --requirepass ${STORE_PASSWORD}
      --appendonly yes --appendfsync always --save ""
      --maxmemory 1gb --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${STORE_PASSWORD}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s
      start_period: 60s
    volumes: ["redis:/data"]
    networks: [stores]
    restart: unless-stopped

  mongo:
    # A volume that MongoDB 8 has written needs mongo:8 here, since 7 cannot open it.
    image: docker.io/library/mongo:7
    command: mongod --wiredTigerCacheSizeGB 1
    environment:
      MONGO_INITDB_ROOT_USERNAME: tally
      MONGO_INITDB_ROOT_PASSWORD: ${STORE_PASSWORD}
    healthcheck:
      # By name: the temporary server that creates the user listens on loopback only.
      test: mongosh --quiet --host mongo --eval 'db.adminCommand("ping")'
      interval: 10s
      start_period: 60s
    volumes: ["mongo:/data/db"]
    networks: [stores]
    restart: unless-stopped

networks:
  stores: {internal: true}

volumes:
  redis:
  mongo:
