services:
  web:
    build: .
    env_file: .env
    ports: ["8000:8000"]
  worker:
    build: .
    env_file: .env
    command: celery -A lockers.jobs worker --beat
  db:
    image: postgres:16
  queue:
    image: redis:7
