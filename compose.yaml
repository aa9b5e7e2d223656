# A team's servers and a worker. docs/deployment.md lists the variables that go in .env.
name: gistmill

x-gistmill: &gistmill
  build:
    context: .
    target: team
  init: true
  restart: unless-stopped

x-s3: &s3
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_DEFAULT_REGION:
  AWS_ENDPOINT_URL:

x-health: &health
  interval: 5s
  start_period: 2m

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: gistmill
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    configs:
      - source: databases
        target: /docker-entrypoint-initdb.d/databases.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP, which opens only after the databases are made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gistmill]

  mlflow:
    <<: *gistmill
    command: [mlflow, server, --host, 0.0.0.0, --port, "5000", --workers, "2"]
    environment:
      <<: *s3
      MLFLOW_BACKEND_STORE_URI: postgresql+psycopg://gistmill:${DATABASE_PASSWORD:?}@postgres/mlflow
      MLFLOW_ARTIFACTS_DESTINATION: s3://${BUCKET:?}/mlflow
      MLFLOW_SERVER_ALLOWED_HOSTS: mlflow:5000,localhost:5000,127.0.0.1:5000,${MLFLOW_PUBLIC_HOST:-localhost}
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      MLFLOW_DISABLE_TELEMETRY: "true"
    ports:
      - 127.0.0.1:5000:5000
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:5000/health').raise_for_status()"]

  prefect:
    <<: *gistmill
    command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://gistmill:${DATABASE_PASSWORD:?}@postgres/prefect
      PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE: prefect.server.concurrency.lease_storage.filesystem
      # Without a password, any web page that you visit could run commands on the worker.
      PREFECT_SERVER_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING:?}
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /tmp/prefect-ui
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
    volumes:
      - prefect:/home/gistmill # the leases
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/health').raise_for_status()"]

  worker:
    <<: *gistmill
    command: [gistmill, worker]
    user: ${WORKSPACE_OWNER:?} # a workspace's state is its owner's alone
    working_dir: /workspace
    environment:
      <<: *s3
      HOME: /tmp
      USER: worker
      MLFLOW_TRACKING_URI: http://mlflow:5000
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING:?}
      GISTMILL_OPTUNA_STORAGE: postgresql+psycopg://gistmill:${DATABASE_PASSWORD:?}@postgres/optuna
    volumes:
      - type: bind
        source: ${WORKSPACE:?}
        target: /workspace
    depends_on:
      mlflow: { condition: service_healthy }
      prefect: { condition: service_healthy }

configs:
  databases:
    content: |
      CREATE DATABASE mlflow;
      CREATE DATABASE prefect;
      CREATE DATABASE optuna;

volumes:
  postgres:
  prefect:
