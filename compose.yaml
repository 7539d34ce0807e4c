# docs/hosting.md says how to use this.
name: spiderbot

services:
  bot:
    build: .
    env_file: .env
    restart: unless-stopped
    init: true
    stop_grace_period: 20s
    volumes:
      - games:/data
    # For the live table, behind a proxy on this machine:
    # ports: ["127.0.0.1:8080:8080"]
    logging:
      driver: local # which rotates its files; the default one fills the disk

volumes:
  games:
    # Named outright, so that the games are found again whatever this folder or project is called.
    name: spiderbot
