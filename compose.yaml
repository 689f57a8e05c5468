# Spile on Postgres. It needs two values, from the environment or from a file named .env:
#   SPILE_SECRET_KEY    openssl rand -base64 32
#   POSTGRES_PASSWORD   openssl rand -hex 16
services:
  spile:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    environment:
      SPILE_DATABASE_URL: postgres://spile:${POSTGRES_PASSWORD:?make one with openssl rand -hex 16}@postgres/spile
      SPILE_SECRET_KEY: ${SPILE_SECRET_KEY:?make one with openssl rand -base64 32}
      SPILE_PUBLIC_URL: ${SPILE_PUBLIC_URL:-http://localhost:8080}
    # Longer than the attempts in flight can take to finish.
    stop_grace_period: 1m
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: spile
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 16}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=spile]
      interval: 2s
      retries: 30

volumes:
  postgres:
