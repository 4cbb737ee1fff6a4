# In this folder, with lmassume.env filled in: docker compose up --build --detach
name: lmassume

x-replica: &replica
  build: { context: .., dockerfile: deploy/Dockerfile }
  env_file: lmassume.env
  restart: unless-stopped
  mem_limit: 2g

services:
  first: *replica
  second: *replica
  proxy:
    image: caddy:2
    env_file: lmassume.env
    environment:
      LMASSUME_REPLICAS: first:8501 second:8501
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [first, second]
    restart: unless-stopped

volumes:
  certificates:
